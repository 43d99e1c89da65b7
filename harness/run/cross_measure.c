#include "run/cross_measure.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "model/settings.h"
#include "query/ranking.h"
#include "stats/winner.h"
#include "store/repeats.h"
#include "store/upsert.h"
#include "store/write.h"

enum { MOST_HOPEFULS = 8 };

/* What one problem still has to measure. Its winner comes first, as the yardstick for speed and output. */
typedef struct {
    const RankedProblem *race;
    TrialRecord *trials;
    size_t count;
} Gap;

typedef struct {
    const RunSpec *spec;
    Arena arena;
    Gap *items;
    size_t count;
    Devices devices; /* that have one */
} Gaps;

static const Device *device_of(Devices devices, const RankedProblem *race) {
    for (size_t i = 0; i < devices.count; i++)
        if (text_equal(devices.items[i].device_id, race->winner->device->device_id))
            return &devices.items[i];
    return nullptr;
}

static Suite *open_suite(const RunSpec *spec, const RankedProblem *race) {
    const Device *device = device_of(spec->devices, race);
    const ProblemRecord *problem = race->winner->problem;
    for (size_t i = 0; device && i < spec->targets.count; i++) {
        const Target *target = &spec->targets.items[i];
        if (!text_equal(target->file.name, problem->suite))
            continue;
        Suite *suite = suite_open(&target->file, device, spec->effort);
        const SuiteContents *contents = suite_contents(suite);
        if (target_includes(&(Target){.benchmarks = {contents->names, contents->count}}, problem->benchmark))
            return suite;
        suite_close(suite); /* a resumed run may hold a benchmark that is gone */
    }
    return nullptr;
}

/* A configuration that a problem's own space does not hold is no gap there. `suite` may be nullptr. */
static void rule_out_at(const Ranking *ranking, size_t column, Suite *suite, Space space) {
    Arena arena = {};
    const ProblemRecord *problem = ranking->races[column].winner->problem;
    Point point = {problem->benchmark, settings_from_json(&arena, problem->size), {}};
    for (size_t row = 0; row < ranking->table.row_count; row++) {
        size_t cell = row * ranking->race_count + column;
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

static void rule_out_strangers(Gaps *gaps, const Ranking *ranking) {
    for (size_t column = 0; column < ranking->race_count;) {
        const Result *first = ranking->races[column].winner;
        Suite *suite = open_suite(gaps->spec, &ranking->races[column]);
        Outline outline =
            suite ? suite_outline(suite, &gaps->arena, first->problem->benchmark, gaps->spec->sets)
                  : (Outline){};
        for (; column < ranking->race_count && ranking->races[column].winner->device == first->device;
             column++)
            rule_out_at(ranking, column, suite,
                        (Space){.axes = outline.axes, .axis_count = outline.axis_count});
        if (suite)
            suite_close(suite);
    }
}

static void find_gaps(Gaps *gaps, const Ranking *ranking) {
    size_t hopefuls[MOST_HOPEFULS], columns = ranking->race_count;
    if (!compromise_hopefuls(ranking->table, hopefuls, MOST_HOPEFULS))
        return;
    rule_out_strangers(gaps, ranking);
    size_t count = compromise_hopefuls(ranking->table, hopefuls, MOST_HOPEFULS);
    for (size_t column = 0; column < columns; column++) {
        Gap gap = {.race = &ranking->races[column]};
        *ARENA_PUSH(&gaps->arena, gap.trials, gap.count) = gap.race->winner->trial;
        for (size_t i = 0; i < count; i++)
            if (!ranking->cells[hopefuls[i] * columns + column])
                *ARENA_PUSH(&gaps->arena, gap.trials, gap.count) = *ranking->configs[hopefuls[i]];
        if (gap.count == 1)
            continue;
        *ARENA_PUSH(&gaps->arena, gaps->items, gaps->count) = gap;
        if (!device_of(gaps->devices, gap.race))
            *ARENA_PUSH(&gaps->arena, gaps->devices.items, gaps->devices.count) =
                *device_of(gaps->spec->devices, gap.race);
    }
}

/* None where the source was edited meanwhile. */
static const Gap *gap_at(const Gaps *gaps, const char *device_id, const ProblemRecord *problem) {
    for (const Gap *gap = gaps->items; gap < gaps->items + gaps->count; gap++) {
        const ProblemRecord *own = gap->race->winner->problem;
        if (text_equal(gap->race->winner->device->device_id, device_id) &&
            text_equal(own->size, problem->size) && text_equal(own->benchmark, problem->benchmark) &&
            text_equal(own->suite, problem->suite))
            return text_equal(own->source_hash, problem->source_hash) ? gap : nullptr;
    }
    return nullptr;
}

static Shortlist choose_missing(void *context, Occasion at) {
    const Gap *gap = gap_at(context, at.device->device_id, at.problem);
    return (Shortlist){gap ? gap->trials : nullptr, gap ? gap->count : 0, true, true, nullptr};
}

/* `fresh` is one problem of the scratch store; its first row is the yardstick. */
static void take_in(Store *store, Store *scratch, const RankedProblem *race, Results fresh) {
    int64_t problem = race->winner->problem->id;
    TrialRecord **leaders = memory_zeroed(race->trials.count + fresh.count, sizeof *leaders);
    size_t count = 0;
    for (Result *row = race->trials.rows; row < race->trials.rows + race->trials.count; row++)
        if (row->trial.is_best || row->trial.is_tie)
            leaders[count++] = &row->trial;
    for (Result *row = fresh.rows + 1; row < fresh.rows + fresh.count; row++) {
        TrialRecord *trial = &row->trial;
        int64_t scratch_id = trial->id;
        bool is_leader = trial->is_best || trial->is_tie;
        trial->is_best = trial->is_tie = false;
        if (store_upsert_trial(store, problem, trial) != TRIAL_ADDED)
            continue;
        repeats_copy_worker(scratch, scratch_id, store, trial->id);
        if (is_leader)
            leaders[count++] = trial;
    }
    winner_mark(leaders, count);
    for (size_t i = 0; i < count; i++)
        store_put_trial(store, problem, leaders[i]);
    free(leaders);
}

static void measure_gaps(Gaps *gaps) {
    Store *store = gaps->spec->store;
    RunSpec extra = *gaps->spec;
    extra.store = store_open(":memory:", STORE_WRITE);
    extra.devices = gaps->devices;
    extra.selection = extra.dump_folder = nullptr;
    extra.resumed = nullptr;
    extra.is_quiet = true;
    extra.choose = choose_missing;
    extra.context = gaps;
    run_execute(&extra, &gaps->arena);
    Results all = store_results(extra.store, &gaps->arena, (ResultScope){});
    store_begin(store);
    for (size_t first = 0, end = 0; first < all.count; first = end) {
        const Result *row = &all.rows[first];
        while (end < all.count && all.rows[end].problem == row->problem)
            end++;
        take_in(store, extra.store, gap_at(gaps, row->device->device_id, row->problem)->race,
                (Results){all.rows + first, end - first});
    }
    store_commit(store);
    store_close(extra.store);
}

void cross_measure(const RunSpec *spec, const RunRecord *run, bool is_asked_for) {
    if (spec->choose || spec->admits)
        return;
    Gaps gaps = {.spec = spec};
    Results all = store_results(spec->store, &gaps.arena, (ResultScope){.run = run->id});
    Rankings list = is_asked_for || ranking_are_few(all) ? ranking_of(&gaps.arena, all) : (Rankings){};
    for (size_t i = 0; i < list.count; i++)
        find_gaps(&gaps, &list.items[i]);
    if (gaps.count && !spec->is_quiet)
        note("measuring the best configurations on the devices and sizes whose search left them out");
    if (gaps.count)
        measure_gaps(&gaps);
    arena_free(&gaps.arena);
}
