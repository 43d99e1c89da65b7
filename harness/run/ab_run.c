#include "run/ab_run.h"

#include <math.h>
#include <string.h>

#include "model/settings.h"
#include "run/remeasure.h"
#include "store/write.h"

/* Each benchmark of one version, followed by its twin. */
static Targets taking_turns(const Rounds *rounds, const Target versions[2], size_t leader) {
    Strings names = {};
    for (size_t i = 0; i < rounds->count; i++)
        strings_add_distinct(rounds->arena, &names, rounds->items[i].result.problem->benchmark);
    Targets turns = {};
    for (size_t i = 0; i < 2 * names.count; i++)
        *ARENA_PUSH(rounds->arena, turns.items, turns.count) =
            (Target){.file = versions[(i + leader) % 2].file, .benchmarks = {&names.items[i / 2], 1}};
    return turns;
}

/* Whether the trials between them have each value of `wanted`, and no other axis. */
static bool offers(Arena *arena, Results trials, const TrialRecord *wanted) {
    Settings config = settings_from_json(arena, wanted->config);
    bool *is_seen = ARENA_NEW(arena, bool, config.count + 1);
    for (const Result *row = trials.rows; row < trials.rows + trials.count; row++) {
        Settings own = settings_from_json(arena, row->trial.config);
        for (size_t i = 0; i < config.count && own.count == config.count; i++) {
            const Setting *setting = settings_find(own, config.items[i].name);
            is_seen[i] |= setting && text_equal(setting->text, config.items[i].text);
        }
        is_seen[config.count] |=
            own.count == config.count && text_equal(row->trial.local_size, wanted->local_size);
    }
    return !memchr(is_seen, false, config.count + 1);
}

/* Enters the other side's winner in the problem of `own`. A search may have left it out. */
static void enter_rival(Rounds *rounds, const Result *own, const TrialRecord *rival) {
    Store *store = rounds->spec->store;
    Results trials = store_results(store, rounds->arena, (ResultScope){.problem = own->problem->id});
    for (const Result *row = trials.rows; row < trials.rows + trials.count; row++) {
        if (!text_equal(row->trial.config, rival->config) ||
            !text_equal(row->trial.local_size, rival->local_size))
            continue;
        if (!row->trial.is_best && status_has_time(row->trial.status))
            rounds_add(rounds, *row, false);
        return;
    }
    if (text_equal(own->problem->strategy, "exhaustive") || !offers(rounds->arena, trials, rival))
        return;
    Result result = *own;
    result.trial = (TrialRecord){.config = rival->config,
                                 .local_size = rival->local_size,
                                 .status = STATUS_SKIPPED,
                                 .message = "the other version's winner, which has no time here",
                                 .median_ns = NAN,
                                 .ci_low_ns = NAN,
                                 .ci_high_ns = NAN};
    store_put_trial(store, own->problem->id, &result.trial);
    rounds_add(rounds, result, false);
}

/* Versions that have one benchmark each may name it differently. */
static bool are_twins(const Result *one, const Result *other, bool has_one_benchmark) {
    return one->device == other->device && !text_equal(one->problem->suite, other->problem->suite) &&
           text_equal(one->problem->size, other->problem->size) &&
           (has_one_benchmark || text_equal(one->problem->benchmark, other->problem->benchmark));
}

static void enter_winners(AbRun *ab_run, Arena *arena) {
    Results winners =
        store_results(ab_run->spec.store, arena, (ResultScope){.run = ab_run->run->id, .only_winners = true});
    Strings names = {};
    for (size_t i = 0; i < winners.count; i++)
        strings_add_distinct(
            arena, &names,
            arena_format(arena, "%s/%s", winners.rows[i].problem->suite, winners.rows[i].problem->benchmark));
    for (const Result *own = winners.rows; own && own < winners.rows + winners.count; own++) {
        rounds_add(&ab_run->rounds, *own, false);
        for (const Result *other = winners.rows; other < winners.rows + winners.count; other++)
            if (are_twins(own, other, names.count == 2))
                enter_rival(&ab_run->rounds, own, &other->trial);
    }
}

AbRun *ab_run_begin(RunSpec spec, const Target versions[2], Arena *arena) {
    AbRun *ab_run = ARENA_NEW(arena, AbRun, 1);
    for (size_t i = 0; i < 2; i++) {
        ab_run->versions[i] = versions[i];
        ab_run->suites[i] = ab_run->versions[i].file.name =
            arena_format(arena, "%s@%c", versions[i].file.name, "AB"[i]);
    }
    ab_run->spec = spec;
    ab_run->spec.targets = (Targets){ab_run->versions, 2};
    ab_run->run = run_measure(&ab_run->spec, arena);
    ab_run->rounds = (Rounds){&ab_run->spec, .arena = arena};
    enter_winners(ab_run, arena);
    return ab_run;
}

void ab_run_add_rounds(AbRun *ab_run, size_t count, Ids problems) {
    Rounds *rounds = &ab_run->rounds;
    size_t last = ab_run->rounds_done + count;
    for (size_t at = 0; at < rounds->count; at++) {
        Repeat *repeat = &rounds->items[at];
        bool is_wanted = !problems.count;
        for (size_t i = 0; i < problems.count; i++)
            is_wanted |= problems.items[i] == repeat->result.problem->id;
        repeat->owed = is_wanted && !status_is_fault(repeat->result.trial.status) ? count : 0;
    }
    while (rounds_measure(rounds, taking_turns(rounds, ab_run->versions, ab_run->rounds_done % 2)))
        if (ab_run->rounds_done++ < last && !ab_run->spec.is_quiet)
            note("measured both in a fresh worker (%zu of %zu)", ab_run->rounds_done, last);
}

void ab_run_end(AbRun *ab_run) {
    run_complete(&ab_run->spec, ab_run->run);
}
