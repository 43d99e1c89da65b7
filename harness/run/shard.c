#include "run/shard.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/hash.h"
#include "run/run_selection.h"
#include "store/results.h"

/* A shard sends its close runners-up to the finals too, since they may win on another device or day. */
static constexpr size_t MOST_LEADERS = 3;
static constexpr double LEADER_RATIO = 1.10;

typedef struct {
    Results *leaders; /* of each shard */
    size_t count;
} Finals;

Shard shard_parse(const char *text) {
    static const char digits[] = "0123456789";
    const char *slash = text ? text + strspn(text, digits) : "";
    if (*slash != '/' || slash[1 + strspn(slash + 1, digits)])
        return (Shard){};
    Shard shard = {strtoul(text, nullptr, 10), strtoul(slash + 1, nullptr, 10)};
    return shard.number >= 1 && shard.number <= shard.count && shard.count <= SHARD_MOST ? shard : (Shard){};
}

Shard shard_of_run(Arena *arena, const RunRecord *run) {
    return shard_parse(run_selection_of(arena, run).shard);
}

static bool is_in_shard(void *context, const ProblemRecord *problem, Settings config) {
    const Shard *shard = context;
    uint64_t hash = hash_text(hash_text(hash_text(0, problem->suite), problem->benchmark), problem->size);
    for (size_t i = 0; i < config.count; i++)
        hash = hash_text(hash_text(hash, config.items[i].name), config.items[i].text);
    return hash % shard->count == shard->number - 1;
}

void shard_restrict_run(RunSpec *spec, Arena *arena, Shard shard) {
    Shard *copy = ARENA_NEW(arena, Shard, 1);
    *copy = shard;
    spec->is_in_shard = shard.count > 1 ? is_in_shard : nullptr;
    spec->context = copy;
}

char *shard_describe_device(Arena *arena, const DeviceRecord *device) {
    return arena_format(arena, "%s (%s, driver %s)", device->name, device->platform ? device->platform : "?",
                        device->driver ? device->driver : "?");
}

static int winner_then_fastest(const void *left, const void *right) {
    const TrialRecord *a = &((const Result *)left)->trial, *b = &((const Result *)right)->trial;
    if (a->is_best != b->is_best || status_has_time(a->status) != status_has_time(b->status))
        return a->is_best != b->is_best ? b->is_best - a->is_best
                                        : status_has_time(b->status) - status_has_time(a->status);
    return (a->median_ns > b->median_ns) - (a->median_ns < b->median_ns);
}

/* Adds one problem's leaders and its disputed rows. The first row is added even without a time, because it
 * shows that the problem was part of the run. */
static void add_leaders(Results *leaders, Arena *arena, Results problem) {
    qsort(problem.rows, problem.count, sizeof(Result), winner_then_fastest);
    for (size_t i = 0; i < problem.count && i < MOST_LEADERS; i++) {
        if (i && !(problem.rows[i].trial.median_ns < LEADER_RATIO * problem.rows->trial.median_ns))
            break;
        *ARENA_PUSH(arena, leaders->rows, leaders->count) = problem.rows[i];
    }
    for (size_t i = 0; i < problem.count; i++)
        if (problem.rows[i].trial.status == STATUS_DISPUTED)
            *ARENA_PUSH(arena, leaders->rows, leaders->count) = problem.rows[i];
}

static bool is_same_problem(const ProblemRecord *left, const ProblemRecord *right) {
    return text_equal(left->suite, right->suite) && text_equal(left->benchmark, right->benchmark) &&
           text_equal(left->size, right->size);
}

static bool is_same_kind(const Device *device, const DeviceRecord *record) {
    return text_equal(device->name, record->name) && text_equal(device->platform, record->platform) &&
           text_equal(device->driver, record->driver);
}

static void require_unchanged(const Result *leader, const ProblemRecord *problem) {
    if (!text_equal(leader->problem->source_hash, problem->source_hash) ||
        !text_equal(leader->problem->data_hash, problem->data_hash))
        fail(EXIT_USAGE,
             "%s/%s has changed since run %lld measured its shard, so no winner can be named. Restore its "
             "files, or run the shards again.",
             problem->suite, problem->benchmark, (long long)leader->run->id);
}

/* Returns one shard's leaders of the problem. If the shard ran on a device of the same kind as `device`, only
 * the leaders from that device count. */
static Results leaders_for_device(Arena *arena, Results leaders, const Device *device,
                                  const ProblemRecord *problem) {
    Results same_kind = {}, other_kinds = {};
    for (size_t i = 0; i < leaders.count; i++) {
        const Result *leader = &leaders.rows[i];
        if (!is_same_problem(leader->problem, problem))
            continue;
        Results *list = is_same_kind(device, leader->device) ? &same_kind : &other_kinds;
        *ARENA_PUSH(arena, list->rows, list->count) = *leader;
    }
    if (same_kind.count)
        require_unchanged(same_kind.rows, problem);
    return same_kind.count ? same_kind : other_kinds;
}

static ChosenConfigs choose_finalists(void *context, ProblemContext current) {
    const Finals *finals = context;
    TrialRecord *trials = nullptr;
    size_t count = 0;
    bool was_measured = false;
    const char *dispute = nullptr;
    for (size_t i = 0; i < finals->count; i++) {
        Results leaders =
            leaders_for_device(current.arena, finals->leaders[i], current.device, current.problem);
        was_measured |= leaders.count > 0;
        for (const Result *leader = leaders.rows; leader && leader < leaders.rows + leaders.count; leader++) {
            if (status_has_time(leader->trial.status))
                *ARENA_PUSH(current.arena, trials, count) = leader->trial;
            if (leader->trial.status == STATUS_DISPUTED)
                dispute = leader->trial.message;
        }
    }
    if (!was_measured)
        note("%s/%s: no shard measured the size %s that this device asks for, so it is left out",
             current.problem->suite, current.problem->benchmark, current.problem->size);
    return (ChosenConfigs){.trials = trials,
                           .count = count,
                           .skips_search = true,
                           .skips_baseline = !was_measured,
                           .dispute = dispute};
}

void shard_prepare_finals(RunSpec *spec, Arena *arena, const RunRecord *const *shards, size_t count) {
    Finals *finals = ARENA_NEW(arena, Finals, 1);
    *finals = (Finals){ARENA_NEW(arena, Results, count), count};
    Results *rows = ARENA_NEW(arena, Results, count);
    Strings racing_programs = {}; /* a program that raced in one shard is a leader in none */
    for (size_t i = 0; i < count; i++) {
        rows[i] = store_results(spec->store, arena, (ResultScope){.run = shards[i]->id});
        for (size_t j = 0; j < rows[i].count; j++)
            if (rows[i].rows[j].trial.is_race)
                *ARENA_PUSH(arena, racing_programs.items, racing_programs.count) =
                    rows[i].rows[j].trial.program_hash;
    }
    for (size_t i = 0; i < count; i++) {
        Results all = rows[i], problem;
        for (Result *row = all.rows; row && row < all.rows + all.count; row++)
            if (status_has_time(row->trial.status) && text_is_among(racing_programs, row->trial.program_hash))
                row->trial = (TrialRecord){.status = STATUS_WRONG, .median_ns = NAN};
        for (size_t first = 0; first < all.count; first += problem.count) {
            problem = results_of_problem(all, first);
            add_leaders(&finals->leaders[i], arena, problem);
        }
    }
    spec->choose_configs = choose_finalists;
    spec->context = finals;
}
