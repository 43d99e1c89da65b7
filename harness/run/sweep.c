/* The search of one problem: its baseline, what the caller chose, and what the strategy asks for. */
#include "run/sweep.h"

#include <math.h>

#include "base/hash.h"
#include "base/host.h"
#include "model/metrics.h"
#include "model/settings.h"
#include "report/summary/progress.h"
#include "search/index_set.h"
#include "store/resume.h"
#include "store/write.h"

const EffortRule effort_rules[3] = {
    [EFFORT_QUICK] = {128, 60, 15, 3, 2, 3, 0.1},
    [EFFORT_NORMAL] = {512, 250, 60, 5, 4, 8, 0.5},
    [EFFORT_FULL] = {4096, 1500, 600, 10, 8, 24, 3},
};

enum { MOST_BATCH = 256, MOST_EVALUATIONS = 1000000, MOST_RECHECKS = 4 };
static constexpr double SEARCH_SHARE = 0.85; /* of a budget; the rest confirms */

typedef struct {
    Contest *contest;
    Space space;
    Search *search;
    double end_s;
    bool is_confined; /* the space holds only what the campaign admits */

    IndexSet names; /* a hash for each of `named` */
    Entry **named;  /* every entry, measured or about to be */
    size_t named_count;

    Arena arena; /* of one batch */
    Entry **entries;
    Job *jobs;
    size_t count, job_count;
} Sweep;

static bool is_admitted(const Contest *contest, Settings config) {
    const RunSpec *spec = contest->spec;
    return !spec->admits || spec->admits(spec->context, &contest->problem, config);
}

static bool allows(void *context, uint64_t index) {
    const Sweep *sweep = context;
    Setting values[SPACE_MOST_AXES];
    space_values(&sweep->space, index, values);
    Settings config = {values, sweep->space.axis_count};
    if ((sweep->is_confined && !is_admitted(sweep->contest, config)) ||
        !suite_allows(sweep->contest->suite, entry_point(sweep->contest, config)))
        return false;
    usage_allow(sweep->contest->usage, &sweep->space, index);
    return true;
}

/* The entry that the database holds under this one's name: an earlier one, else itself. */
static Entry *claim_name(Sweep *sweep, Entry *entry) {
    uint64_t name = hash_text(hash_text(0, entry->record.config), entry->record.local_size);
    if (index_set_add(&sweep->names, name))
        *ARENA_PUSH(&sweep->contest->arena, sweep->named, sweep->named_count) = entry;
    return sweep->named[index_set_position(&sweep->names, name)];
}

/* Only `auto` hears of times, so that the other strategies keep to one list, in every shard and after
 * --resume. */
static void enter(Sweep *sweep, Entry *entry) {
    Contest *contest = sweep->contest;
    uint64_t index;
    *ARENA_PUSH(&contest->arena, contest->entries, contest->entry_count) = entry;
    if (sweep->search && search_strategy(sweep->search) == STRATEGY_AUTO &&
        space_find(&sweep->space, entry->config, &index))
        search_tell(sweep->search, index, entry->record.median_ns);
}

/* What the interrupted run had measured stands. */
static void take_stored(Sweep *sweep, Settings baseline, Results stored) {
    Contest *contest = sweep->contest;
    for (size_t i = 0; i < stored.count; i++) {
        const TrialRecord *trial = &stored.rows[i].trial;
        Entry *entry = ARENA_NEW(&contest->arena, Entry, 1);
        *entry = (Entry){.config = entry_config_of(contest, baseline, trial),
                         .record = *trial,
                         .metrics = metrics_measured(&contest->arena, &contest->problem, trial->metrics)};
        enter(sweep, claim_name(sweep, entry));
        entry_rank(contest, entry);
        if (!contest->agreement.count && entry_has_time(entry) && text_equal(trial->checked, "compared"))
            contest->agreement.peers[contest->agreement.count++] = entry->config;
    }
}

/* The host has overruled a number of the reference's answer, by which the entries passed. */
static void recheck_all(Contest *contest) {
    bool is_revoked = true;
    for (int pass = 0; is_revoked && pass < MOST_RECHECKS; pass++) {
        is_revoked = false;
        for (size_t i = 0; i < contest->entry_count; i++) {
            Arena arena = {};
            Job job = entry_job(contest, &arena, contest->entries[i]);
            is_revoked |=
                entry_has_time(contest->entries[i]) && entry_measure(contest, contest->entries[i], &job);
            arena_free(&arena);
        }
    }
}

static void add_to_batch(Sweep *sweep, Entry wanted) {
    Contest *contest = sweep->contest;
    if (!is_admitted(contest, wanted.config))
        return;
    Entry *entry = ARENA_NEW(&contest->arena, Entry, 1);
    *entry = wanted;
    Job job = entry_name(contest, &sweep->arena, entry);
    Entry *holder = claim_name(sweep, entry);
    holder->is_given |= wanted.is_given;
    holder->record.is_baseline |= wanted.record.is_baseline;
    if (holder == entry) {
        *ARENA_PUSH(&sweep->arena, sweep->entries, sweep->count) = entry;
        *ARENA_PUSH(&sweep->arena, sweep->jobs, sweep->job_count) = job;
    }
}

/* Returns whether the budget allowed all of it. The first `required` are measured in any case. */
static bool measure_batch(Sweep *sweep, size_t required) {
    Contest *contest = sweep->contest;
    size_t i = 0, count = sweep->count;
    worker_pool_build_ahead(contest->workers, sweep->jobs, host_now_s() < sweep->end_s ? count : required);
    for (; i < count && (i < required || host_now_s() < sweep->end_s); i++) {
        if (entry_measure(contest, sweep->entries[i], &sweep->jobs[i]))
            recheck_all(contest);
        enter(sweep, sweep->entries[i]);
        progress_within(sweep->search ? search_progress(sweep->search) : 0);
    }
    worker_pool_drop_ahead(contest->workers);
    arena_free(&sweep->arena);
    sweep->count = sweep->job_count = 0;
    return i == count;
}

static void open_search(Sweep *sweep, double start_s) {
    const RunSpec *spec = sweep->contest->spec;
    const EffortRule *effort = &effort_rules[spec->effort];
    size_t most = spec->most_evaluations ? spec->most_evaluations
                  : spec->budget_s > 0   ? MOST_EVALUATIONS
                                         : effort->most_evaluations;
    size_t small_space = spec->most_evaluations ? spec->most_evaluations : effort->small_space;
    SearchRule rule = {spec->strategy, spec->seed, small_space, most};
    sweep->search = search_open(&sweep->space, rule);
    /* The other strategies give every shard one list to pick from. This one follows the times that it sees.
     */
    if (spec->admits && search_strategy(sweep->search) == STRATEGY_AUTO) {
        search_close(sweep->search);
        sweep->is_confined = true;
        sweep->search = search_open(&sweep->space, rule);
    }
    Strategy strategy = search_strategy(sweep->search);
    sweep->contest->problem.strategy = spec->admits                      ? "shard"
                                       : strategy == STRATEGY_EXHAUSTIVE ? "exhaustive"
                                       : strategy == STRATEGY_AUTO       ? "auto"
                                                                         : "random";
    if (spec->budget_s > 0)
        sweep->end_s = start_s + SEARCH_SHARE * spec->budget_s;
    else if (strategy != STRATEGY_EXHAUSTIVE && !spec->most_evaluations)
        sweep->end_s = start_s + effort->search_s;
}

/* A batch is built before any of it is measured, so under a budget it must leave time for that. */
static size_t batch_size(const Sweep *sweep, double start_s) {
    double now_s = host_now_s(), parallel = (double)worker_pool_parallel(sweep->contest->workers),
           done = (double)sweep->contest->entry_count;
    if (isinf(sweep->end_s))
        return MOST_BATCH;
    double affordable = (sweep->end_s - now_s) / 2 / ((now_s - start_s) / fmax(done, 1));
    return (size_t)fmax(1, fmin(fmin(affordable, MOST_BATCH), parallel + done));
}

static size_t ask(Sweep *sweep, double start_s) {
    Contest *contest = sweep->contest;
    uint64_t indices[MOST_BATCH];
    size_t count = search_ask(sweep->search, indices, batch_size(sweep, start_s),
                              worker_pool_parallel(contest->workers));
    for (size_t i = 0; i < count; i++) {
        Settings config = {ARENA_NEW(&contest->arena, Setting, sweep->space.axis_count),
                           sweep->space.axis_count};
        space_values(&sweep->space, indices[i], config.items);
        add_to_batch(sweep, (Entry){.config = config});
    }
    return count;
}

/* The baseline is measured whatever `where` says, and so may have won. */
static bool is_forbidden(const Contest *contest, Settings baseline, Settings config) {
    size_t same = 0;
    while (same < config.count && text_equal(config.items[same].text, baseline.items[same].text))
        same++;
    return same < config.count && !suite_allows(contest->suite, entry_point(contest, config));
}

static void add_chosen(Sweep *sweep, Settings baseline, Shortlist shortlist) {
    Contest *contest = sweep->contest;
    const Agreement *agreement = &contest->agreement;
    uint64_t index;
    /* It comes first, so that a fault of its own is not taken for the others'. */
    if (agreement->is_trusted && sweep->search && space_find(&sweep->space, agreement->peers[0], &index) &&
        space_allows(&sweep->space, index))
        add_to_batch(sweep, (Entry){.config = agreement->peers[0]});
    if (!shortlist.skips_baseline || contest->outline->skip)
        add_to_batch(sweep, (Entry){.config = baseline, .record.is_baseline = true});
    for (size_t i = 0; i < shortlist.count && !contest->outline->skip; i++) {
        Entry given = {.config = entry_config_of(contest, baseline, &shortlist.trials[i]), .is_given = true};
        given.skip = is_forbidden(contest, baseline, given.config)
                         ? "'where' forbids it on this device at this size"
                         : nullptr;
        if (!given.skip || shortlist.skips_search)
            add_to_batch(sweep, given);
    }
}

static void search(Sweep *sweep, double start_s) {
    Contest *contest = sweep->contest;
    bool is_cut_short = false;
    for (size_t required = sweep->count, asked = 1; asked && !is_cut_short; required = 0) {
        asked = sweep->search ? ask(sweep, start_s) : 0;
        is_cut_short = !measure_batch(sweep, required);
    }
    if (sweep->search && search_strategy(sweep->search) == STRATEGY_EXHAUSTIVE && is_cut_short) {
        contest->problem.strategy = "partial";
        note("%s/%s: the budget ended after %zu configurations", contest->problem.suite,
             contest->problem.benchmark, contest->entry_count);
    }
}

static void compete(Sweep *sweep, Settings baseline, double start_s) {
    Contest *contest = sweep->contest;
    const RunSpec *spec = contest->spec;
    Shortlist shortlist = spec->choose
                              ? spec->choose(spec->context, (Occasion){&contest->arena, contest->device,
                                                                       &contest->problem, contest->outline})
                              : (Shortlist){};
    if (shortlist.skips_search && shortlist.skips_baseline && !shortlist.count)
        return;
    Results stored;
    /* Even a new run may find rows: another process can resume it while it is alive. */
    if (store_resume_problem(spec->store, &contest->arena, contest->device_row, &contest->problem, &stored))
        return;
    contest->problem.strategy = "given";
    if (!shortlist.skips_search && !contest->outline->skip)
        open_search(sweep, start_s);
    store_put_problem(spec->store, contest->device_row, &contest->problem);
    contest->agreement.dispute = shortlist.dispute;
    contest->agreement.is_trusted = contest->outline->trust.count && !contest->outline->skip;
    if (contest->agreement.is_trusted)
        contest->agreement.peers[contest->agreement.count++] = baseline_trusted(contest, &sweep->space);
    take_stored(sweep, baseline, stored);
    add_chosen(sweep, baseline, shortlist);
    search(sweep, start_s);
    confirm_leaders(contest);
}

void contest_run(Contest *contest) {
    double start_s = host_now_s(), budget_s = contest->spec->budget_s;
    Sweep sweep = {.contest = contest, .end_s = INFINITY};
    sweep.space = (Space){contest->outline->axes, contest->outline->axis_count, allows, &sweep};
    contest->deadline_s = budget_s > 0 ? start_s + budget_s : (double)INFINITY;
    contest->problem = suite_describe(contest->suite, &contest->arena, contest->benchmark, contest->size);
    contest->problem.is_featured |= contest->outline->is_resized;
    contest->problem.space_size = (double)space_size(&sweep.space);
    Settings baseline = baseline_config(contest, &sweep.space);
    identity_describe(contest, entry_job(contest, &contest->arena, &(Entry){.config = baseline}).plan);
    compete(&sweep, baseline, start_s);
    contest->usage->is_partial |= !text_equal(contest->problem.strategy, "exhaustive");
    if (sweep.search)
        search_close(sweep.search);
    index_set_free(&sweep.names);
    arena_free(&contest->arena);
}
