#include <math.h>
#include <sys/stat.h>

#include "base/files.h"
#include "base/hash.h"
#include "model/settings.h"
#include "run/sweep.h"
#include "suite/functions.h"

enum { MOST_INPUTS = 64 };

static uint64_t hash_data(uint64_t hash, const Data *data) {
    Mapping file = data->path ? file_map(data->path) : (Mapping){};
    hash = file.bytes ? hash_bytes(hash, file.bytes, file.size_bytes) : hash;
    file_unmap(file);
    return hash;
}

static void add_data(Text *text, Contest *contest, const Plan *plan, size_t index) {
    static const char *const words[] = {[DATA_RANDOM] = "random", [DATA_INTEGERS] = "integers"};
    const Data *data = &plan->args[index].initial;
    if (data->kind == DATA_CONSTANT)
        text_add(text, "all %.15g", data->low);
    else if (data->kind == DATA_NONZERO)
        text_add(text, "nonzero(%.15g) with seed %08x", data->high, (unsigned)data->seed);
    else if (data->path)
        text_add(text, "a file with hash %s", hash_hex(&contest->arena, hash_data(0, data)));
    else if (data->kind != DATA_FUNCTION)
        text_add(text, "%s(%.15g, %.15g) with seed %08x", words[data->kind], data->low, data->high,
                 (unsigned)data->seed);
    else if (contest->file
                 ->is_builtin) /* its tables may take seconds to prepare, and change only with clsweep */
        text_add(text, "computed");
    else
        text_add(text, "computed, with sample hash %s",
                 hash_hex(&contest->arena, functions_fingerprint(contest->suite, plan, index)));
}

/* As ProblemRecord has them. The suite's latest plan must be this one. */
static const char *inputs_of(Contest *contest, const Plan *plan) {
    Arena *arena = &contest->arena;
    Settings inputs = {};
    for (const Arg *arg = plan->args; arg < plan->args + plan->arg_count && inputs.count < MOST_INPUTS;
         arg++) {
        Text text = {};
        if (arg->role == ROLE_VALUE) {
            text_add(&text, "%s", arg->type.name);
            for (const Part *part = arg->type.parts; part < arg->type.parts + arg->type.part_count; part++)
                text_add(
                    &text, " %s",
                    scalar_text(arena, part->scalar,
                                scalar_load(part->scalar, (const char *)arg->value + part->offset_bytes)));
        } else if (arg->initial.kind != DATA_NONE) {
            text_add(&text, "%s[%llu], ", arg->type.name, (unsigned long long)arg->count);
            add_data(&text, contest, plan, (size_t)(arg - plan->args));
        }
        const char *words = text_finish(&text, arena);
        if (*words && !settings_find(inputs, arg->name))
            *ARENA_PUSH(arena, inputs.items, inputs.count) = (Setting){arg->name, words, NAN, false};
    }
    return settings_json(arena, inputs);
}

/* Changes when the file is written or replaced. */
static uint64_t stamp_of(const char *path) {
    struct stat facts = {};
    stat(path, &facts);
    const int64_t parts[] = {(int64_t)facts.st_ino, facts.st_size, facts.st_mtim.tv_sec,
                             facts.st_mtim.tv_nsec};
    return hash_bytes(0, parts, sizeof parts);
}

static void note_data_file(Contest *contest, const char *path) {
    if (path)
        *ARENA_PUSH(&contest->arena, contest->data_files, contest->data_file_count) =
            (DataFile){path, stamp_of(path)};
}

void identity_require_same_data(const Contest *contest) {
    for (size_t i = 0; i < contest->data_file_count; i++)
        if (stamp_of(contest->data_files[i].path) != contest->data_files[i].stamp)
            fail(EXIT_USAGE, "%s was changed during the run", contest->data_files[i].path);
}

void identity_describe(Contest *contest, const Plan *plan) {
    ProblemRecord *problem = &contest->problem;
    uint64_t data_hash = hash_text(plan->reference.source_hash, contest->file->text);
    if (contest->file->answer_flags)
        data_hash = hash_text(data_hash, contest->file->answer_flags);
    for (size_t i = 0; i < plan->arg_count && !plan->skip; i++) {
        note_data_file(contest, plan->args[i].initial.path);
        note_data_file(contest, plan->args[i].expected.path);
        data_hash = hash_data(hash_data(data_hash, &plan->args[i].initial), &plan->args[i].expected);
    }
    problem->data_hash = hash_hex(&contest->arena, data_hash);
    problem->source_hash =
        plan->routine.source_hash ? hash_hex(&contest->arena, plan->routine.source_hash) : nullptr;
    if (!plan->arg_count)
        return;
    problem->inputs = plan->skip ? nullptr : inputs_of(contest, plan);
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
