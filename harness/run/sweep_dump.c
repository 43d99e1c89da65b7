#include "run/sweep_dump.h"

#include <math.h>

#include "base/files.h"
#include "run/candidate.h"

/* The size and the device are part of the file names only where the run has several. */
static const char *path_prefix(Sweep *sweep) {
    Arena *arena = &sweep->arena;
    Text name = {};
    text_add(&name, "%s-%s-", sweep->problem.suite, sweep->problem.benchmark);
    for (size_t i = 0; i < sweep->size.count && sweep->definition->size_count > 1; i++)
        text_add(&name, "%s=%s-", sweep->size.items[i].name, sweep->size.items[i].text);
    if (sweep->spec->devices.count > 1)
        text_add(&name, "%lld.%lld-", (long long)sweep->device->platform_index,
                 (long long)sweep->device->device_index);
    return path_join(arena, sweep->spec->dump_folder, path_safe_name(arena, text_finish(&name, arena)));
}

void sweep_dump_outputs(Sweep *sweep, Candidate *winner) {
    Arena *arena = &sweep->arena;
    Candidate *candidate = winner;
    for (size_t i = 0; i < sweep->candidate_count && !candidate; i++)
        if (status_has_bad_output(sweep->candidates[i]->record.status))
            candidate = sweep->candidates[i];
    if (!candidate)
        return;
    Job job = candidate_job(sweep, arena, candidate);
    job.request.sampling.leader_ns = NAN;
    job.request.dump_prefix = path_prefix(sweep);
    candidate_run_job(sweep, arena, candidate, &job);
    note("the outputs of %s are in %s*.npy",
         winner ? "the winner"
                : arena_format(arena, "the first %s configuration", status_name(candidate->record.status)),
         job.request.dump_prefix);
}
