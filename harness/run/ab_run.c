#include "run/ab_run.h"

#include <math.h>
#include <string.h>

#include "model/settings.h"
#include "run/run.h"
#include "store/results.h"

/* Returns targets that measure each benchmark in one version and then at once in the other. */
static Targets alternate_versions(const Remeasurement *remeasurement, const Target versions[2],
                                  size_t first_version) {
    Strings names = {};
    for (size_t i = 0; i < remeasurement->count; i++)
        strings_add_distinct(remeasurement->arena, &names, remeasurement->items[i].result.problem->benchmark);
    Targets targets = {};
    for (size_t i = 0; i < 2 * names.count; i++)
        *ARENA_PUSH(remeasurement->arena, targets.items, targets.count) =
            (Target){.file = versions[(i + first_version) % 2].file, .benchmarks = {&names.items[i / 2], 1}};
    return targets;
}

/* Whether each value of `wanted`, and its local size, occurs in some trial with the same number of axes. */
static bool has_all_values(Arena *arena, Results trials, const TrialRecord *wanted) {
    Settings config = settings_from_json(arena, wanted->config);
    bool *has_value = ARENA_NEW(arena, bool, config.count + 1);
    for (const Result *row = trials.rows; row < trials.rows + trials.count; row++) {
        Settings own = settings_from_json(arena, row->trial.config);
        for (size_t i = 0; i < config.count && own.count == config.count; i++) {
            const Setting *setting = settings_find(own, config.items[i].name);
            has_value[i] |= setting && text_equal(setting->text, config.items[i].text);
        }
        has_value[config.count] |=
            own.count == config.count && text_equal(row->trial.local_size, wanted->local_size);
    }
    return !memchr(has_value, false, config.count + 1);
}

/* Adds the other version's winning configuration to the problem that `own` won. If the search left it out, it
 * is stored as skipped until a round measures it. */
static void add_other_winner(Remeasurement *remeasurement, const Result *own,
                             const TrialRecord *other_winner) {
    Store *store = remeasurement->spec->store;
    Results trials = store_results(store, remeasurement->arena, (ResultScope){.problem = own->problem->id});
    for (const Result *row = trials.rows; row < trials.rows + trials.count; row++) {
        if (!text_equal(row->trial.config, other_winner->config) ||
            !text_equal(row->trial.local_size, other_winner->local_size))
            continue;
        if (!row->trial.is_best && status_has_time(row->trial.status))
            remeasure_add(remeasurement, *row, false);
        return;
    }
    if (text_equal(own->problem->strategy, "exhaustive") ||
        !has_all_values(remeasurement->arena, trials, other_winner))
        return;
    Result result = *own;
    result.trial = (TrialRecord){.config = other_winner->config,
                                 .local_size = other_winner->local_size,
                                 .status = STATUS_SKIPPED,
                                 .message = "the other version's winner, which has no time here",
                                 .median_ns = NAN,
                                 .ci_low_ns = NAN,
                                 .ci_high_ns = NAN};
    store_put_trial(store, own->problem->id, &result.trial);
    remeasure_add(remeasurement, result, false);
}

/* Two versions that have one benchmark each may give it different names. */
static bool is_same_problem_in_other_version(const Result *one, const Result *other, bool has_one_benchmark) {
    return one->device == other->device && !text_equal(one->problem->suite, other->problem->suite) &&
           text_equal(one->problem->size, other->problem->size) &&
           (has_one_benchmark || text_equal(one->problem->benchmark, other->problem->benchmark));
}

static void add_winners(AbRun *ab_run, Arena *arena) {
    Results winners =
        store_results(ab_run->spec.store, arena, (ResultScope){.run = ab_run->run->id, .only_winners = true});
    Strings names = {};
    for (size_t i = 0; i < winners.count; i++)
        strings_add_distinct(
            arena, &names,
            arena_format(arena, "%s/%s", winners.rows[i].problem->suite, winners.rows[i].problem->benchmark));
    for (const Result *own = winners.rows; own && own < winners.rows + winners.count; own++) {
        remeasure_add(&ab_run->remeasurement, *own, false);
        for (const Result *other = winners.rows; other < winners.rows + winners.count; other++)
            if (is_same_problem_in_other_version(own, other, names.count == 2))
                add_other_winner(&ab_run->remeasurement, own, &other->trial);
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
    ab_run->remeasurement = (Remeasurement){&ab_run->spec, .arena = arena};
    add_winners(ab_run, arena);
    return ab_run;
}

void ab_run_add_rounds(AbRun *ab_run, size_t count, Ids problems) {
    Remeasurement *remeasurement = &ab_run->remeasurement;
    size_t last = ab_run->rounds_done + count;
    for (size_t at = 0; at < remeasurement->count; at++) {
        RemeasuredResult *item = &remeasurement->items[at];
        bool is_wanted = !problems.count;
        for (size_t i = 0; i < problems.count; i++)
            is_wanted |= problems.items[i] == item->result.problem->id;
        item->rounds_left = is_wanted && !status_is_fault(item->result.trial.status) ? count : 0;
    }
    while (remeasure_round(remeasurement,
                           alternate_versions(remeasurement, ab_run->versions, ab_run->rounds_done % 2)))
        if (ab_run->rounds_done++ < last && !ab_run->spec.is_quiet)
            note("measured both versions in a fresh worker (round %zu of %zu)", ab_run->rounds_done, last);
}

void ab_run_end(AbRun *ab_run) {
    run_complete(&ab_run->spec, ab_run->run);
}
