#include "run/cross_measure.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>

#include "model/settings.h"
#include "query/ranking.h"
#include "run/run.h"
#include "stats/winner.h"
#include "store/imported_results.h"
#include "store/results.h"
#include "store/samples.h"

static constexpr size_t MOST_CONTENDERS = 8;

/* The configurations to measure in one problem. Its winner comes first, so that the others' times and outputs
 * are compared with the winner's. */
typedef struct {
    const RankedProblem *ranked;
    TrialRecord *trials;
    size_t count;
} MissingConfigs;

typedef struct {
    const RunSpec *spec;
    Arena arena;
    MissingConfigs *items;
    size_t count;
    Devices devices; /* those on which something is missing */
} CrossMeasurePlan;

static const Device *find_device(Devices devices, const RankedProblem *ranked) {
    for (size_t i = 0; i < devices.count; i++)
        if (text_equal(devices.items[i].device_id, ranked->winner->device->device_id))
            return &devices.items[i];
    return nullptr;
}

static Suite *open_suite(const RunSpec *spec, const RankedProblem *ranked) {
    const Device *device = find_device(spec->devices, ranked);
    const ProblemRecord *problem = ranked->winner->problem;
    for (size_t i = 0; device && i < spec->targets.count; i++) {
        const Target *target = &spec->targets.items[i];
        if (!text_equal(target->file.name, problem->suite))
            continue;
        Suite *suite = suite_open(&target->file, device, spec->effort);
        const SuiteContents *contents = suite_contents(suite);
        if (target_includes(&(Target){.benchmarks = {contents->names, contents->count}}, problem->benchmark))
            return suite;
        suite_close(suite); /* a resumed run may hold a benchmark that has left the suite */
    }
    return nullptr;
}

/* Marks the unmeasured configurations that are not in this problem's space as unable to run there. Where
 * `suite` is nullptr, that is all of them. */
static void exclude_outside_space(const Ranking *ranking, size_t column, Suite *suite, Space space) {
    Arena arena = {};
    const ProblemRecord *problem = ranking->problems[column].winner->problem;
    Point point = {problem->benchmark, settings_from_json(&arena, problem->size), {}};
    for (size_t row = 0; row < ranking->table.row_count; row++) {
        size_t cell = row * ranking->problem_count + column;
        if (ranking->cells[cell])
            continue;
        const TrialRecord *trial = ranking->configs[row];
        uint64_t index;
        point.config = settings_with(&arena, settings_from_json(&arena, trial->config),
                                     (Setting){LOCAL_SIZE, trial->local_size, NAN, false});
        if (!suite || !space_find(&space, point.config, &index) || !suite_allows(suite, point))
            ranking->table.cells[cell] = 0;
    }
    arena_free(&arena);
}

static void exclude_outside_spaces(CrossMeasurePlan *plan, const Ranking *ranking) {
    for (size_t column = 0; column < ranking->problem_count;) {
        const Result *first = ranking->problems[column].winner;
        Suite *suite = open_suite(plan->spec, &ranking->problems[column]);
        BenchmarkDefinition definition =
            suite
                ? suite_benchmark_definition(suite, &plan->arena, first->problem->benchmark, plan->spec->sets)
                : (BenchmarkDefinition){};
        for (; column < ranking->problem_count && ranking->problems[column].winner->device == first->device;
             column++)
            exclude_outside_space(ranking, column, suite,
                                  (Space){.axes = definition.axes, .axis_count = definition.axis_count});
        if (suite)
            suite_close(suite);
    }
}

static void find_missing_configs(CrossMeasurePlan *plan, const Ranking *ranking) {
    size_t contenders[MOST_CONTENDERS], columns = ranking->problem_count;
    if (!common_config_contenders(ranking->table, contenders, MOST_CONTENDERS))
        return;
    exclude_outside_spaces(plan, ranking);
    size_t count = common_config_contenders(ranking->table, contenders, MOST_CONTENDERS);
    for (size_t column = 0; column < columns; column++) {
        MissingConfigs missing = {.ranked = &ranking->problems[column]};
        *ARENA_PUSH(&plan->arena, missing.trials, missing.count) = missing.ranked->winner->trial;
        for (size_t i = 0; i < count; i++)
            if (!ranking->cells[contenders[i] * columns + column])
                *ARENA_PUSH(&plan->arena, missing.trials, missing.count) = *ranking->configs[contenders[i]];
        if (missing.count == 1)
            continue;
        *ARENA_PUSH(&plan->arena, plan->items, plan->count) = missing;
        if (!find_device(plan->devices, missing.ranked))
            *ARENA_PUSH(&plan->arena, plan->devices.items, plan->devices.count) =
                *find_device(plan->spec->devices, missing.ranked);
    }
}

/* Returns nullptr where nothing is missing, or where the source has been edited since the sweep. */
static const MissingConfigs *missing_in_problem(const CrossMeasurePlan *plan, const char *device_id,
                                                const ProblemRecord *problem) {
    for (const MissingConfigs *missing = plan->items; missing < plan->items + plan->count; missing++) {
        const ProblemRecord *planned = missing->ranked->winner->problem;
        if (text_equal(missing->ranked->winner->device->device_id, device_id) &&
            text_equal(planned->size, problem->size) && text_equal(planned->benchmark, problem->benchmark) &&
            text_equal(planned->suite, problem->suite))
            return text_equal(planned->source_hash, problem->source_hash) ? missing : nullptr;
    }
    return nullptr;
}

static ChosenConfigs choose_missing(void *context, ProblemContext current) {
    const MissingConfigs *missing = missing_in_problem(context, current.device->device_id, current.problem);
    return (ChosenConfigs){.trials = missing ? missing->trials : nullptr,
                           .count = missing ? missing->count : 0,
                           .skips_search = true,
                           .skips_baseline = true};
}

/* Copies one problem's results from the scratch store, but for the first, which is the winner measured again.
 * The winner is then set among the old winner, the scratch run's winner and the ties of both. */
static void add_fresh_results(Store *store, Store *scratch, const RankedProblem *ranked, Results fresh) {
    int64_t problem = ranked->winner->problem->id;
    TrialRecord **leaders = memory_zeroed(ranked->trials.count + fresh.count, sizeof *leaders);
    size_t count = 0;
    for (Result *row = ranked->trials.rows; row < ranked->trials.rows + ranked->trials.count; row++)
        if (row->trial.is_best || row->trial.is_tie)
            leaders[count++] = &row->trial;
    for (Result *row = fresh.rows + 1; row < fresh.rows + fresh.count; row++) {
        TrialRecord *trial = &row->trial;
        int64_t scratch_id = trial->id;
        bool is_leader = trial->is_best || trial->is_tie;
        trial->is_best = trial->is_tie = false;
        if (store_upsert_trial(store, problem, trial) != TRIAL_ADDED)
            continue;
        store_copy_samples(scratch, scratch_id, store, trial->id);
        if (is_leader)
            leaders[count++] = trial;
    }
    winner_mark(leaders, count);
    for (size_t i = 0; i < count; i++)
        store_put_trial(store, problem, leaders[i]);
    free(leaders);
}

static void measure_missing(CrossMeasurePlan *plan) {
    Store *store = plan->spec->store;
    RunSpec scratch = run_spec_open_scratch(plan->spec, plan->devices, choose_missing, plan);
    run_execute(&scratch, &plan->arena);
    Results all = store_results(scratch.store, &plan->arena, (ResultScope){}), fresh;
    store_begin(store);
    for (size_t first = 0; first < all.count; first += fresh.count) {
        fresh = results_of_problem(all, first);
        const MissingConfigs *missing =
            missing_in_problem(plan, fresh.rows->device->device_id, fresh.rows->problem);
        assert(missing); /* only such problems were measured */
        add_fresh_results(store, scratch.store, missing->ranked, fresh);
    }
    store_commit(store);
    store_close(scratch.store);
}

void cross_measure(const RunSpec *spec, const RunRecord *run, bool is_requested) {
    if (spec->choose_configs || spec->is_in_shard)
        return;
    CrossMeasurePlan plan = {.spec = spec};
    Results all = store_results(spec->store, &plan.arena, (ResultScope){.run = run->id});
    Rankings rankings =
        is_requested || ranking_has_few_benchmarks(all) ? ranking_of(&plan.arena, all) : (Rankings){};
    for (size_t i = 0; i < rankings.count; i++)
        find_missing_configs(&plan, &rankings.items[i]);
    if (plan.count && !spec->is_quiet)
        note("measuring the best configurations on the devices and sizes whose search left them out");
    if (plan.count)
        measure_missing(&plan);
    arena_free(&plan.arena);
}
