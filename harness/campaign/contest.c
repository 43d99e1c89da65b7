/* The search of one problem: its baseline, what the caller chose, and what the strategy asks for. */
#include "campaign/contest.h"

#include <math.h>

#include "base/files.h"
#include "base/hash.h"
#include "base/host.h"
#include "base/settings.h"
#include "report/summary/progress.h"
#include "store/resume.h"
#include "store/write.h"

const EffortRule effort_rules[3] = {
    [EFFORT_QUICK] = {128, 60, 15, 3, 2, 3, 0.1},
    [EFFORT_NORMAL] = {512, 250, 60, 5, 4, 8, 0.5},
    [EFFORT_FULL] = {4096, 1500, 600, 10, 8, 24, 3},
};

enum { MOST_BATCH = 256, MOST_EVALUATIONS = 1000000 };
static const double SEARCH_SHARE = 0.85; /* of a budget; the rest confirms */

typedef struct {
    Contest *contest;
    Space space;
    Search *search;
    Results stored; /* by an interrupted run */
    double end_s;
    bool is_confined; /* the space holds only what the campaign admits */

    Arena arena; /* of one batch */
    Entry **entries;
    Job *jobs;
    size_t count, job_count;
} Sweep;

static bool is_admitted(const Contest *contest, Settings config) {
    const Campaign *campaign = contest->campaign;
    return !campaign->admits || campaign->admits(campaign->context, &contest->problem, config);
}

static bool allows(void *context, uint64_t index) {
    const Sweep *sweep = context;
    Setting values[SPACE_MOST_AXES];
    space_values(&sweep->space, index, values);
    Settings config = {values, sweep->space.axis_count};
    return (!sweep->is_confined || is_admitted(sweep->contest, config)) &&
           suite_allows(sweep->contest->suite, entry_point(sweep->contest, config));
}

static uint64_t hash_data(uint64_t hash, const Data *data) {
    Mapping file = data->path ? file_map(data->path) : (Mapping){0};
    hash = file.bytes ? hash_bytes(hash, file.bytes, file.size_bytes) : hash;
    file_unmap(file);
    return hash;
}

static void describe_by_plan(Contest *contest, const Plan *plan) {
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

static bool is_same(const TrialRecord *left, const TrialRecord *right) {
    return text_equal(left->config, right->config) && text_equal(left->local_size, right->local_size);
}

static void tell(Sweep *sweep, const Entry *entry) {
    uint64_t index;
    if (sweep->search && space_find(&sweep->space, entry->config, &index))
        search_tell(sweep->search, index, entry->record.median_ns);
}

static void enter(Sweep *sweep, Entry *entry) {
    Contest *contest = sweep->contest;
    *ARENA_PUSH(&contest->arena, contest->entries, contest->entry_count) = entry;
    tell(sweep, entry);
}

/* What the interrupted run had measured stands. */
static bool take_stored(Sweep *sweep, Entry *entry) {
    Contest *contest = sweep->contest;
    for (size_t i = 0; i < sweep->stored.count; i++) {
        if (is_same(&sweep->stored.rows[i].trial, &entry->record)) {
            entry->record = sweep->stored.rows[i].trial;
            entry->metrics =
                store_measured_metrics(contest->campaign->store, &contest->arena, entry->record.metrics);
            enter(sweep, entry);
            return true;
        }
    }
    return false;
}

static void add_to_batch(Sweep *sweep, Settings config, bool is_baseline, bool is_given) {
    Contest *contest = sweep->contest;
    if (!is_admitted(contest, config))
        return;
    Job job;
    Entry *entry = entry_new(contest, &sweep->arena, config, &job);
    entry->record.is_baseline = is_baseline;
    entry->is_given = is_given;
    for (size_t i = 0; i < sweep->count; i++) {
        if (is_same(&sweep->entries[i]->record, &entry->record)) {
            sweep->entries[i]->is_given |= is_given;
            return;
        }
    }
    if (!take_stored(sweep, entry)) {
        *ARENA_PUSH(&sweep->arena, sweep->entries, sweep->count) = entry;
        *ARENA_PUSH(&sweep->arena, sweep->jobs, sweep->job_count) = job;
    }
}

/* Returns whether the budget allowed all of it. The first `required` are measured in any case. */
static bool measure_batch(Sweep *sweep, size_t required) {
    Contest *contest = sweep->contest;
    size_t i = 0, count = sweep->count;
    crew_build_ahead(contest->crew, sweep->jobs, host_now_s() < sweep->end_s ? count : required);
    for (; i < count && (i < required || host_now_s() < sweep->end_s); i++) {
        if (entry_measure(contest, sweep->entries[i], &sweep->jobs[i]))
            recheck_all(contest);
        enter(sweep, sweep->entries[i]);
        progress_within(sweep->search ? search_progress(sweep->search) : 0);
    }
    crew_drop_ahead(contest->crew);
    arena_free(&sweep->arena);
    sweep->count = sweep->job_count = 0;
    return i == count;
}

static Settings config_of(Contest *contest, Settings baseline, const TrialRecord *trial) {
    Settings stored = store_settings(contest->campaign->store, &contest->arena, trial->config);
    Settings config = {ARENA_NEW(&contest->arena, Setting, baseline.count), baseline.count};
    if (trial->local_size && *trial->local_size)
        stored = settings_with(&contest->arena, stored, (Setting){LOCAL_SIZE, trial->local_size, NAN, false});
    for (size_t i = 0; i < config.count; i++) {
        const Setting *setting = settings_find(stored, baseline.items[i].name);
        config.items[i] = setting ? *setting : baseline.items[i];
    }
    return config;
}

static void open_search(Sweep *sweep, double start_s) {
    const Campaign *campaign = sweep->contest->campaign;
    const EffortRule *effort = &effort_rules[campaign->effort];
    size_t most = campaign->most_evaluations ? campaign->most_evaluations
                  : campaign->budget_s > 0   ? MOST_EVALUATIONS
                                             : effort->most_evaluations;
    size_t small_space = campaign->most_evaluations ? campaign->most_evaluations : effort->small_space;
    SearchRule rule = {campaign->strategy, campaign->seed, small_space, most};
    sweep->search = search_open(&sweep->space, rule);
    /* The other strategies give every shard one list to pick from. This one follows the times that it sees.
     */
    if (campaign->admits && search_strategy(sweep->search) == STRATEGY_AUTO) {
        search_close(sweep->search);
        sweep->is_confined = true;
        sweep->search = search_open(&sweep->space, rule);
    }
    Strategy strategy = search_strategy(sweep->search);
    sweep->contest->problem.strategy = campaign->admits                  ? "shard"
                                       : strategy == STRATEGY_EXHAUSTIVE ? "exhaustive"
                                       : strategy == STRATEGY_AUTO       ? "auto"
                                                                         : "random";
    if (campaign->budget_s > 0)
        sweep->end_s = start_s + SEARCH_SHARE * campaign->budget_s;
    else if (strategy != STRATEGY_EXHAUSTIVE && !campaign->most_evaluations)
        sweep->end_s = start_s + effort->search_s;
}

/* A batch is built before any of it is measured, so under a budget it must leave time for that. */
static size_t batch_size(const Sweep *sweep, double start_s) {
    double now_s = host_now_s(), parallel = (double)crew_parallel(sweep->contest->crew),
           done = (double)sweep->contest->entry_count;
    if (isinf(sweep->end_s))
        return MOST_BATCH;
    double affordable = (sweep->end_s - now_s) / 2 / ((now_s - start_s) / fmax(done, 1));
    return (size_t)fmax(1, fmin(fmin(affordable, MOST_BATCH), parallel + done));
}

static size_t ask(Sweep *sweep, double start_s, const uint64_t *taken, size_t taken_count) {
    Contest *contest = sweep->contest;
    uint64_t indices[MOST_BATCH];
    size_t count =
        search_ask(sweep->search, indices, batch_size(sweep, start_s), crew_parallel(contest->crew));
    for (size_t i = 0; i < count; i++) {
        bool is_taken = false;
        for (size_t j = 0; j < taken_count; j++)
            is_taken |= taken[j] == indices[i];
        Settings config = {ARENA_NEW(&contest->arena, Setting, sweep->space.axis_count),
                           sweep->space.axis_count};
        space_values(&sweep->space, indices[i], config.items);
        if (!is_taken)
            add_to_batch(sweep, config, false, false);
    }
    return count;
}

static void search(Sweep *sweep, Settings baseline, Choice choice, double start_s) {
    Contest *contest = sweep->contest;
    uint64_t *taken = ARENA_NEW(&contest->arena, uint64_t, choice.count + 1);
    size_t taken_count = 0;
    for (size_t i = choice.skips_baseline && !contest->outline->skip; i <= choice.count; i++) {
        Settings config = i ? config_of(contest, baseline, &choice.trials[i - 1]) : baseline;
        if (i && (contest->outline->skip || !suite_allows(contest->suite, entry_point(contest, config))))
            continue;
        taken_count += space_find(&sweep->space, config, &taken[taken_count]);
        add_to_batch(sweep, config, i == 0, i > 0);
    }
    bool is_cut_short = false;
    for (size_t required = sweep->count, asked = 1; asked && !is_cut_short; required = 0) {
        asked = sweep->search ? ask(sweep, start_s, taken, taken_count) : 0;
        is_cut_short = !measure_batch(sweep, required);
    }
    if (sweep->search && search_strategy(sweep->search) == STRATEGY_EXHAUSTIVE && is_cut_short) {
        contest->problem.strategy = "partial";
        note("%s/%s: the budget ended after %zu configurations", contest->problem.suite,
             contest->problem.benchmark, contest->entry_count);
    }
}

/* Rows of the interrupted run that this search did not come to again still compete. */
static void take_rest_of_stored(Sweep *sweep, Settings baseline) {
    Contest *contest = sweep->contest;
    for (size_t i = 0; i < sweep->stored.count; i++) {
        const TrialRecord *trial = &sweep->stored.rows[i].trial;
        bool is_entered = false;
        for (size_t j = 0; j < contest->entry_count && !is_entered; j++)
            is_entered = contest->entries[j]->record.id == trial->id;
        Entry *entry = is_entered ? NULL : ARENA_NEW(&contest->arena, Entry, 1);
        if (entry) {
            *entry = (Entry){.config = config_of(contest, baseline, trial), .record = *trial};
            take_stored(sweep, entry);
        }
    }
}

static void compete(Sweep *sweep, Settings baseline, double start_s) {
    Contest *contest = sweep->contest;
    const Campaign *campaign = contest->campaign;
    Choice choice = campaign->choose ? campaign->choose(campaign->context, &contest->arena, contest->device,
                                                        &contest->problem)
                                     : (Choice){0};
    if (choice.skips_search && choice.skips_baseline && !choice.count)
        return;
    /* Even a new run may find rows: another process can resume it while it is alive. */
    if (store_resume_problem(campaign->store, &contest->arena, contest->device_row, &contest->problem,
                             &sweep->stored))
        return;
    contest->problem.strategy = "given";
    if (!choice.skips_search && !contest->outline->skip)
        open_search(sweep, start_s);
    store_put_problem(campaign->store, contest->device_row, &contest->problem);
    search(sweep, baseline, choice, start_s);
    take_rest_of_stored(sweep, baseline);
    recheck_across_workers(contest);
    ballot_count(contest);
    confirm_leaders(contest);
}

void contest_run(Contest *contest) {
    double start_s = host_now_s(), budget_s = contest->campaign->budget_s;
    Sweep sweep = {.contest = contest, .end_s = INFINITY};
    sweep.space = (Space){contest->outline->axes, contest->outline->axis_count, allows, &sweep};
    contest->deadline_s = budget_s > 0 ? start_s + budget_s : (double)INFINITY;
    contest->problem = suite_describe(contest->suite, &contest->arena, contest->benchmark, contest->size);
    contest->problem.is_featured |= contest->outline->is_resized;
    contest->problem.space_size = (double)space_size(&sweep.space);
    Settings baseline = baseline_config(contest, &sweep.space);
    describe_by_plan(contest, entry_job(contest, &contest->arena, &(Entry){.config = baseline}).plan);
    compete(&sweep, baseline, start_s);
    if (sweep.search)
        search_close(sweep.search);
    arena_free(&contest->arena);
}
