#include "run/problem_inputs.h"

#include <math.h>
#include <sys/stat.h>

#include "base/files.h"
#include "base/hash.h"
#include "model/settings.h"
#include "suite/callbacks.h"

static constexpr size_t MOST_INPUTS = 64;

static uint64_t hash_data_file(uint64_t hash, const DataSource *data) {
    Mapping file = data->path ? file_map(data->path) : (Mapping){};
    hash = file.bytes ? hash_bytes(hash, file.bytes, file.size_bytes) : hash;
    file_unmap(file);
    return hash;
}

/* A built-in suite's computed data is not hashed, because its tables may take seconds to prepare, and they
 * change only with clsweep. */
static void describe_data(Text *text, Sweep *sweep, const Plan *plan, size_t index) {
    static const char *const kind_names[] = {[DATA_RANDOM] = "random", [DATA_INTEGERS] = "integers"};
    const DataSource *data = &plan->args[index].initial;
    if (data->kind == DATA_CONSTANT)
        text_add(text, "all %.15g", data->low);
    else if (data->kind == DATA_NONZERO)
        text_add(text, "nonzero(%.15g) with seed %08x", data->high, (unsigned)data->seed);
    else if (data->path)
        text_add(text, "a file with hash %s", hash_hex(&sweep->arena, hash_data_file(0, data)));
    else if (data->kind != DATA_FUNCTION)
        text_add(text, "%s(%.15g, %.15g) with seed %08x", kind_names[data->kind], data->low, data->high,
                 (unsigned)data->seed);
    else if (sweep->file->is_builtin)
        text_add(text, "computed");
    else
        text_add(text, "computed, with sample hash %s",
                 hash_hex(&sweep->arena, callbacks_fingerprint_input(sweep->suite, plan, index)));
}

/* Returns the `inputs` of a ProblemRecord. `plan` must be the suite's latest. */
static const char *describe_inputs(Sweep *sweep, const Plan *plan) {
    Arena *arena = &sweep->arena;
    Settings inputs = {};
    for (const Arg *arg = plan->args; arg < plan->args + plan->arg_count && inputs.count < MOST_INPUTS;
         arg++) {
        Text text = {};
        if (arg->role == ROLE_VALUE) {
            text_add(&text, "%s", arg->type.name);
            for (const ElementPart *part = arg->type.parts; part < arg->type.parts + arg->type.part_count;
                 part++)
                text_add(
                    &text, " %s",
                    scalar_text(arena, part->scalar,
                                scalar_load(part->scalar, (const char *)arg->value + part->offset_bytes)));
        } else if (arg->initial.kind != DATA_NONE) {
            text_add(&text, "%s[%llu], ", arg->type.name, (unsigned long long)arg->count);
            describe_data(&text, sweep, plan, (size_t)(arg - plan->args));
        }
        const char *description = text_finish(&text, arena);
        if (*description && !settings_find(inputs, arg->name))
            *ARENA_PUSH(arena, inputs.items, inputs.count) = (Setting){arg->name, description, NAN, false};
    }
    return settings_json(arena, inputs);
}

/* The stamp changes when the file is written or replaced. */
static uint64_t file_stamp(const char *path) {
    struct stat status = {};
    stat(path, &status);
    const int64_t parts[] = {(int64_t)status.st_ino, status.st_size, status.st_mtim.tv_sec,
                             status.st_mtim.tv_nsec};
    return hash_bytes(0, parts, sizeof parts);
}

static void add_data_file(Sweep *sweep, const char *path) {
    if (path)
        *ARENA_PUSH(&sweep->arena, sweep->data_files, sweep->data_file_count) =
            (DataFile){path, file_stamp(path)};
}

void problem_inputs_require_unchanged(const Sweep *sweep) {
    for (size_t i = 0; i < sweep->data_file_count; i++)
        if (file_stamp(sweep->data_files[i].path) != sweep->data_files[i].stamp)
            fail(EXIT_USAGE, "%s was changed during the run", sweep->data_files[i].path);
}

void problem_inputs_describe(Sweep *sweep, const Plan *plan) {
    ProblemRecord *problem = &sweep->problem;
    uint64_t data_hash = hash_text(plan->reference.source_hash, sweep->file->text);
    if (sweep->file->answer_flags)
        data_hash = hash_text(data_hash, sweep->file->answer_flags);
    for (size_t i = 0; i < plan->arg_count && !plan->skip; i++) {
        add_data_file(sweep, plan->args[i].initial.path);
        add_data_file(sweep, plan->args[i].expected.path);
        data_hash =
            hash_data_file(hash_data_file(data_hash, &plan->args[i].initial), &plan->args[i].expected);
    }
    problem->data_hash = hash_hex(&sweep->arena, data_hash);
    problem->source_hash =
        plan->routine.source_hash ? hash_hex(&sweep->arena, plan->routine.source_hash) : nullptr;
    if (!plan->arg_count)
        return;
    problem->inputs = plan->skip ? nullptr : describe_inputs(sweep, plan);
    double cache_bytes = (double)sweep->device->last_cache_bytes;
    /* Where the size of the last cache is assumed and not reported, it already includes a margin. */
    double margin = sweep->device->last_cache_bytes > sweep->device->cache_bytes ? 4 : 8;
    problem->footprint_bytes = (double)plan_footprint_bytes(plan);
    bool exceeds = problem->footprint_bytes >=
                   fmax(2 * cache_bytes, fmin(margin * cache_bytes, (double)sweep->device->uncached_bytes));
    problem->cache = exceeds                                                          ? "exceeds"
                     : problem->footprint_bytes <= (double)sweep->device->cache_bytes ? "fits"
                                                                                      : "partly";
}
