#include "run/shard.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/hash.h"
#include "store/old_json.h"

/* A shard's runner-up may well win on another device, or on another day. */
enum { LEADERS_OF_A_SHARD = 3 };
static constexpr double NEAR = 1.10;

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

Shard shard_of_run(Store *store, Arena *arena, const RunRecord *run) {
    return shard_parse(run->selection ? old_json_text(old_json_parse(store, arena, run->selection), "shard")
                                      : nullptr);
}

static bool admits(void *context, const ProblemRecord *problem, Settings config) {
    const Shard *shard = context;
    uint64_t hash = hash_text(hash_text(hash_text(0, problem->suite), problem->benchmark), problem->size);
    for (size_t i = 0; i < config.count; i++)
        hash = hash_text(hash_text(hash, config.items[i].name), config.items[i].text);
    return hash % shard->count == shard->number - 1;
}

void shard_confine(RunSpec *spec, Arena *arena, Shard shard) {
    Shard *own = ARENA_NEW(arena, Shard, 1);
    *own = shard;
    spec->admits = shard.count > 1 ? admits : nullptr;
    spec->context = own;
}

char *shard_device_kind(Arena *arena, const DeviceRecord *device) {
    return arena_format(arena, "%s (%s, driver %s)", device->name, device->platform ? device->platform : "?",
                        device->driver ? device->driver : "?");
}

static int fastest_first(const void *left, const void *right) {
    const TrialRecord *a = &((const Result *)left)->trial, *b = &((const Result *)right)->trial;
    if (a->is_best != b->is_best || status_has_time(a->status) != status_has_time(b->status))
        return a->is_best != b->is_best ? b->is_best - a->is_best
                                        : status_has_time(b->status) - status_has_time(a->status);
    return (a->median_ns > b->median_ns) - (a->median_ns < b->median_ns);
}

/* The first row is kept even without a time, since it shows that the problem was part of the run. */
static void add_leaders(Results *leaders, Arena *arena, Results problem) {
    qsort(problem.rows, problem.count, sizeof(Result), fastest_first);
    for (size_t i = 0; i < problem.count && i < LEADERS_OF_A_SHARD; i++) {
        if (i && !(problem.rows[i].trial.median_ns < NEAR * problem.rows->trial.median_ns))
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

static bool is_alike(const Device *device, const DeviceRecord *record) {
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

/* A shard that had a device like this one speaks through that device alone. */
static Results leaders_for(Arena *arena, Results leaders, const Device *device,
                           const ProblemRecord *problem) {
    Results alike = {}, unlike = {};
    for (size_t i = 0; i < leaders.count; i++) {
        const Result *leader = &leaders.rows[i];
        if (!is_same_problem(leader->problem, problem))
            continue;
        Results *list = is_alike(device, leader->device) ? &alike : &unlike;
        *ARENA_PUSH(arena, list->rows, list->count) = *leader;
    }
    if (alike.count)
        require_unchanged(alike.rows, problem);
    return alike.count ? alike : unlike;
}

static Shortlist choose_finalists(void *context, Occasion at) {
    const Finals *finals = context;
    TrialRecord *trials = nullptr;
    size_t count = 0;
    bool was_measured = false;
    const char *dispute = nullptr;
    for (size_t i = 0; i < finals->count; i++) {
        Results leaders = leaders_for(at.arena, finals->leaders[i], at.device, at.problem);
        was_measured |= leaders.count > 0;
        for (const Result *leader = leaders.rows; leader && leader < leaders.rows + leaders.count; leader++) {
            if (status_has_time(leader->trial.status))
                *ARENA_PUSH(at.arena, trials, count) = leader->trial;
            if (leader->trial.status == STATUS_DISPUTED)
                dispute = leader->trial.message;
        }
    }
    if (!was_measured)
        note("%s/%s: no shard measured the size %s that this device asks for, so it is left out",
             at.problem->suite, at.problem->benchmark, at.problem->size);
    return (Shortlist){.trials = trials,
                       .count = count,
                       .skips_search = true,
                       .skips_baseline = !was_measured,
                       .dispute = dispute};
}

void shard_hold_finals(RunSpec *spec, Arena *arena, const RunRecord *const *shards, size_t count) {
    Finals *finals = ARENA_NEW(arena, Finals, 1);
    *finals = (Finals){ARENA_NEW(arena, Results, count), count};
    Results *rows = ARENA_NEW(arena, Results, count);
    Strings races = {}; /* a program that raced in one shard leads in none */
    for (size_t i = 0; i < count; i++) {
        rows[i] = store_results(spec->store, arena, (ResultScope){.run = shards[i]->id});
        for (size_t j = 0; j < rows[i].count; j++)
            if (rows[i].rows[j].trial.is_race)
                *ARENA_PUSH(arena, races.items, races.count) = rows[i].rows[j].trial.program_hash;
    }
    for (size_t i = 0; i < count; i++) {
        Results all = rows[i];
        for (Result *row = all.rows; row && row < all.rows + all.count; row++)
            if (status_has_time(row->trial.status) && text_is_among(races, row->trial.program_hash))
                row->trial = (TrialRecord){.status = STATUS_WRONG, .median_ns = NAN};
        for (size_t first = 0, end = 0; first < all.count; first = end) {
            while (end < all.count && all.rows[end].problem == all.rows[first].problem)
                end++;
            add_leaders(&finals->leaders[i], arena, (Results){all.rows + first, end - first});
        }
    }
    spec->choose = choose_finalists;
    spec->context = finals;
}
