#include <math.h>

#include "base/files.h"
#include "base/hash.h"
#include "campaign/contest.h"

static uint64_t hash_data(uint64_t hash, const Data *data) {
    Mapping file = data->path ? file_map(data->path) : (Mapping){0};
    hash = file.bytes ? hash_bytes(hash, file.bytes, file.size_bytes) : hash;
    file_unmap(file);
    return hash;
}

void identity_describe(Contest *contest, const Plan *plan) {
    ProblemRecord *problem = &contest->problem;
    uint64_t data_hash = hash_text(plan->reference.source_hash, contest->file->text);
    for (size_t i = 0; i < plan->arg_count && !plan->skip; i++)
        data_hash = hash_data(hash_data(data_hash, &plan->args[i].initial), &plan->args[i].expected);
    problem->data_hash = hash_hex(&contest->arena, data_hash);
    problem->source_hash =
        plan->routine.source_hash ? hash_hex(&contest->arena, plan->routine.source_hash) : NULL;
    if (!plan->arg_count)
        return;
    double cache_bytes = (double)contest->device->last_cache_bytes;
    /* An assumed size has a margin of its own. */
    double margin = contest->device->last_cache_bytes > contest->device->cache_bytes ? 4 : 8;
    problem->footprint_bytes = (double)plan_footprint_bytes(plan);
    bool exceeds = problem->footprint_bytes >=
                   fmax(2 * cache_bytes, fmin(margin * cache_bytes, (double)contest->device->uncached_bytes));
    problem->cache = exceeds                                                            ? "exceeds"
                     : problem->footprint_bytes <= (double)contest->device->cache_bytes ? "fits"
                                                                                        : "partly";
}
