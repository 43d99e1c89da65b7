#include "campaign/gaps.h"

#include <math.h>
#include <string.h>

#include "base/settings.h"
#include "report/choice/standings.h"
#include "store/adopt.h"
#include "store/repeats.h"
#include "store/write.h"

enum { MOST_HOPEFULS = 8 };

/* What one problem still has to measure. Its winner comes first, as the yardstick for speed and output. */
typedef struct {
    const Race *race;
    TrialRecord *trials;
    size_t count;
} Gap;

typedef struct {
    const Campaign *campaign;
    Arena arena;
    Gap *items;
    size_t count;
    Devices devices; /* that have one */
} Gaps;

static const Device *device_of(Devices devices, const Race *race) {
    for (size_t i = 0; i < devices.count; i++)
        if (text_equal(devices.items[i].device_id, race->winner->device->device_id))
            return &devices.items[i];
    return nullptr;
}

static Suite *open_suite(const Campaign *campaign, const Race *race) {
    const Device *device = device_of(campaign->devices, race);
    const ProblemRecord *problem = race->winner->problem;
    for (size_t i = 0; device && i < campaign->targets.count; i++) {
        const Target *target = &campaign->targets.items[i];
        if (!text_equal(target->file.name, problem->suite))
            continue;
        Suite *suite = suite_open(&target->file, device, campaign->effort);
        const SuiteContents *contents = suite_contents(suite);
        if (target_includes(&(Target){.benchmarks = {contents->names, contents->count}}, problem->benchmark))
            return suite;
        suite_close(suite); /* a resumed run may hold a benchmark that is gone */
    }
    return nullptr;
}

/* A configuration that a problem's own space does not hold is no gap there. `suite` may be nullptr. */
static void rule_out_at(Gaps *gaps, const Standings *standings, size_t column, Suite *suite, Space space) {
    Arena arena = {};
    Store *store = gaps->campaign->store;
    const ProblemRecord *problem = standings->races[column].winner->problem;
    Point point = {problem->benchmark, store_settings(store, &arena, problem->size), {}};
    for (size_t row = 0; row < standings->table.row_count; row++) {
        size_t cell = row * standings->race_count + column;
        if (standings->cells[cell])
            continue;
        const TrialRecord *trial = standings->configs[row];
        uint64_t index;
        point.config = settings_with(&arena, store_settings(store, &arena, trial->config),
                                     (Setting){LOCAL_SIZE, trial->local_size, NAN, false});
        if (!suite || !space_find(&space, point.config, &index) || !suite_allows(suite, point))
            standings->table.cells[cell] = 0;
    }
    arena_free(&arena);
}

static void rule_out_strangers(Gaps *gaps, const Standings *standings) {
    for (size_t column = 0; column < standings->race_count;) {
        const Result *first = standings->races[column].winner;
        Suite *suite = open_suite(gaps->campaign, &standings->races[column]);
        Outline outline =
            suite ? suite_outline(suite, &gaps->arena, first->problem->benchmark, gaps->campaign->sets)
                  : (Outline){};
        for (; column < standings->race_count && standings->races[column].winner->device == first->device;
             column++)
            rule_out_at(gaps, standings, column, suite,
                        (Space){.axes = outline.axes, .axis_count = outline.axis_count});
        if (suite)
            suite_close(suite);
    }
}

static void find_gaps(Gaps *gaps, const Standings *standings) {
    size_t hopefuls[MOST_HOPEFULS], columns = standings->race_count;
    if (!compromise_hopefuls(standings->table, hopefuls, MOST_HOPEFULS))
        return;
    rule_out_strangers(gaps, standings);
    size_t count = compromise_hopefuls(standings->table, hopefuls, MOST_HOPEFULS);
    for (size_t column = 0; column < columns; column++) {
        Gap gap = {.race = &standings->races[column]};
        *ARENA_PUSH(&gaps->arena, gap.trials, gap.count) = gap.race->winner->trial;
        for (size_t i = 0; i < count; i++)
            if (!standings->cells[hopefuls[i] * columns + column])
                *ARENA_PUSH(&gaps->arena, gap.trials, gap.count) = *standings->configs[hopefuls[i]];
        if (gap.count == 1)
            continue;
        *ARENA_PUSH(&gaps->arena, gaps->items, gaps->count) = gap;
        if (!device_of(gaps->devices, gap.race))
            *ARENA_PUSH(&gaps->arena, gaps->devices.items, gaps->devices.count) =
                *device_of(gaps->campaign->devices, gap.race);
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

static void crown(Store *store, const Race *race, TrialRecord *winner) {
    for (Result *row = race->trials.rows; row < race->trials.rows + race->trials.count; row++) {
        if (!row->trial.is_best && !row->trial.is_tie)
            continue;
        row->trial.is_best = false;
        row->trial.is_tie = row->trial.ci_low_ns <= winner->ci_high_ns;
        store_put_trial(store, row->problem->id, &row->trial);
    }
    winner->is_best = true;
    winner->is_tie = false;
    store_put_trial(store, race->winner->problem->id, winner);
}

/* `fresh` is one problem of the scratch store; its first row is the yardstick. */
static void take_in(Store *store, Store *scratch, const Race *race, Results fresh) {
    const TrialRecord *held = &race->winner->trial;
    TrialRecord challenger = {};
    for (const Result *row = fresh.rows + 1; row < fresh.rows + fresh.count; row++) {
        TrialRecord trial = row->trial;
        bool has_won = (trial.is_best || trial.is_tie) &&
                       trial.median_ns < (challenger.id ? challenger.median_ns : held->median_ns);
        trial.is_tie = (trial.is_tie || trial.is_best) && trial.ci_low_ns <= held->ci_high_ns;
        trial.is_best = false;
        if (store_adopt_trial(store, race->winner->problem->id, &trial) != TRIAL_ADDED)
            continue;
        repeats_copy_worker(scratch, row->trial.id, store, trial.id);
        challenger = has_won ? trial : challenger;
    }
    if (challenger.id)
        crown(store, race, &challenger);
}

static void measure_gaps(Gaps *gaps) {
    Store *store = gaps->campaign->store;
    Campaign extra = *gaps->campaign;
    extra.store = store_open(":memory:", STORE_WRITE);
    extra.devices = gaps->devices;
    extra.selection = extra.dump_folder = nullptr;
    extra.resumed = nullptr;
    extra.is_quiet = true;
    extra.choose = choose_missing;
    extra.context = gaps;
    campaign_run(&extra, &gaps->arena);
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

void gaps_fill(const Campaign *campaign, const RunRecord *run, bool is_asked_for) {
    if (campaign->choose || campaign->admits)
        return;
    Gaps gaps = {.campaign = campaign};
    Results all = store_results(campaign->store, &gaps.arena, (ResultScope){.run = run->id});
    StandingsList list =
        is_asked_for || standings_are_few(all) ? standings_of(&gaps.arena, all) : (StandingsList){};
    for (size_t i = 0; i < list.count; i++)
        find_gaps(&gaps, &list.items[i]);
    if (gaps.count && !campaign->is_quiet)
        note("measuring the best configurations on the devices and sizes whose search left them out");
    if (gaps.count)
        measure_gaps(&gaps);
    arena_free(&gaps.arena);
}
