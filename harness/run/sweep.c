#include "run/sweep.h"

#include <math.h>

#include "base/hash.h"
#include "base/host.h"
#include "model/doubts.h"
#include "model/metrics.h"
#include "query/resume.h"
#include "run/agreement.h"
#include "run/baseline.h"
#include "run/candidate.h"
#include "run/confirm.h"
#include "run/dispute.h"
#include "run/effort.h"
#include "run/problem_inputs.h"
#include "run/sweep_dump.h"
#include "search/index_set.h"
#include "store/discard_times.h"
#include "store/results.h"

static constexpr size_t MOST_BATCH = 256;
static constexpr size_t MOST_EVALUATIONS = 1'000'000;
static constexpr int MOST_RECHECKS = 4;
/* The search gets this fraction of --budget, and the confirmation the rest. */
static constexpr double SEARCH_FRACTION = 0.85;

/* Candidates that are built together and then measured one by one. */
typedef struct {
    Arena arena;
    Candidate **candidates;
    Job *jobs; /* one for each candidate */
    size_t count, job_count;
} CandidateBatch;

/* The state of the first phase of a sweep, which ends before the confirmation. */
typedef struct {
    Sweep *sweep;
    Space space;
    Search *search; /* nullptr where only chosen configurations are measured */
    double start_s, end_s;
    bool space_is_shard; /* the space allows only this shard's configurations */

    IndexSet keys;     /* a hash of the database key of each of `known` */
    Candidate **known; /* every candidate, whether measured or still in the batch */
    size_t known_count;
    CandidateBatch batch;
} SearchPhase;

static bool is_in_shard(const Sweep *sweep, Settings config) {
    const RunSpec *spec = sweep->spec;
    return !spec->is_in_shard || spec->is_in_shard(spec->context, &sweep->problem, config);
}

static bool allows_config(void *context, uint64_t index) {
    const SearchPhase *phase = context;
    Setting values[SPACE_MOST_AXES];
    space_values(&phase->space, index, values);
    Settings config = {values, phase->space.axis_count};
    if ((phase->space_is_shard && !is_in_shard(phase->sweep, config)) ||
        !suite_allows(phase->sweep->suite, candidate_point(phase->sweep, config)))
        return false;
    allowed_values_add(phase->sweep->allowed_values, &phase->space, index);
    return true;
}

/* Returns the known candidate with the same key in the database. Where there is none, adds this one. */
static Candidate *find_or_add_known(SearchPhase *phase, Candidate *candidate) {
    uint64_t key = hash_text(hash_text(0, candidate->record.config), candidate->record.local_size);
    if (index_set_add(&phase->keys, key))
        *ARENA_PUSH(&phase->sweep->arena, phase->known, phase->known_count) = candidate;
    return phase->known[index_set_position(&phase->keys, key)];
}

/* Only the `auto` strategy is told the time. The others must ask for the same configurations in every shard
 * and after --resume. */
static void add_measured(SearchPhase *phase, Candidate *candidate) {
    Sweep *sweep = phase->sweep;
    uint64_t index;
    *ARENA_PUSH(&sweep->arena, sweep->candidates, sweep->candidate_count) = candidate;
    if (phase->search && search_strategy(phase->search) == STRATEGY_AUTO &&
        space_find(&phase->space, candidate->config, &index))
        search_tell(phase->search, index, candidate->record.median_ns);
}

/* Takes over the results of an interrupted run, so that they are not measured again. */
static void add_stored(SearchPhase *phase, Settings baseline, Results stored) {
    Sweep *sweep = phase->sweep;
    Agreement *agreement = &sweep->agreement;
    for (size_t i = 0; i < stored.count; i++) {
        const TrialRecord *trial = &stored.rows[i].trial;
        Candidate *candidate = ARENA_NEW(&sweep->arena, Candidate, 1);
        *candidate = (Candidate){.config = candidate_config_of_trial(sweep, baseline, trial),
                                 .record = *trial,
                                 .metrics = metrics_measured(&sweep->arena, &sweep->problem, trial->metrics)};
        add_measured(phase, find_or_add_known(phase, candidate));
        candidate_update_fastest(sweep, candidate);
        if (!agreement->peer_count && candidate_has_time(candidate) && text_equal(trial->checked, "compared"))
            agreement->peers[agreement->peer_count++] = candidate->config;
    }
}

/* Checks the candidates that have passed again, after the host has corrected the reference's answer. */
static void recheck_passed(Sweep *sweep) {
    bool was_corrected = true;
    for (int pass = 0; was_corrected && pass < MOST_RECHECKS; pass++) {
        was_corrected = false;
        for (size_t i = 0; i < sweep->candidate_count; i++) {
            Arena arena = {};
            Candidate *candidate = sweep->candidates[i];
            Job job = candidate_job(sweep, &arena, candidate);
            was_corrected |= candidate_has_time(candidate) && candidate_measure(sweep, candidate, &job);
            arena_free(&arena);
        }
    }
}

/* Where the configuration is already known, the known candidate only gains the flags of `wanted`. */
static void add_to_batch(SearchPhase *phase, Candidate wanted) {
    Sweep *sweep = phase->sweep;
    CandidateBatch *batch = &phase->batch;
    if (!is_in_shard(sweep, wanted.config))
        return;
    Candidate *candidate = ARENA_NEW(&sweep->arena, Candidate, 1);
    *candidate = wanted;
    Job job = candidate_init(sweep, &batch->arena, candidate);
    Candidate *known = find_or_add_known(phase, candidate);
    known->is_chosen |= wanted.is_chosen;
    known->record.is_baseline |= wanted.record.is_baseline;
    if (known == candidate) {
        *ARENA_PUSH(&batch->arena, batch->candidates, batch->count) = candidate;
        *ARENA_PUSH(&batch->arena, batch->jobs, batch->job_count) = job;
    }
}

/* Measures and empties the batch. Returns false if time ran out before its end. The first `required`
 * candidates are measured in any case. */
static bool measure_batch(SearchPhase *phase, size_t required) {
    Sweep *sweep = phase->sweep;
    CandidateBatch *batch = &phase->batch;
    size_t i = 0, count = batch->count;
    worker_pool_build_ahead(sweep->workers, batch->jobs, host_now_s() < phase->end_s ? count : required);
    for (; i < count && (i < required || host_now_s() < phase->end_s); i++) {
        if (candidate_measure(sweep, batch->candidates[i], &batch->jobs[i]))
            recheck_passed(sweep);
        add_measured(phase, batch->candidates[i]);
        run_spec_progress(sweep->spec)->update(phase->search ? search_progress(phase->search) : 0);
    }
    worker_pool_cancel_builds(sweep->workers);
    arena_free(&batch->arena);
    *batch = (CandidateBatch){};
    return i == count;
}

static void open_search(SearchPhase *phase) {
    const RunSpec *spec = phase->sweep->spec;
    const EffortLimits *limits = effort_limits(spec->effort);
    size_t most = spec->most_evaluations ? spec->most_evaluations
                  : spec->budget_s > 0   ? MOST_EVALUATIONS
                                         : limits->most_evaluations;
    size_t small_space = spec->most_evaluations ? spec->most_evaluations : limits->small_space;
    SearchRule rule = {spec->strategy, spec->seed, small_space, most};
    phase->search = search_open(&phase->space, rule);
    /* With the other strategies, all shards pick their configurations from the same list. `auto` follows the
     * times that it sees, so it must search within its own shard. */
    if (spec->is_in_shard && search_strategy(phase->search) == STRATEGY_AUTO) {
        search_close(phase->search);
        phase->space_is_shard = true;
        phase->search = search_open(&phase->space, rule);
    }
    Strategy strategy = search_strategy(phase->search);
    phase->sweep->problem.strategy = spec->is_in_shard                 ? "shard"
                                     : strategy == STRATEGY_EXHAUSTIVE ? "exhaustive"
                                     : strategy == STRATEGY_AUTO       ? "auto"
                                                                       : "random";
    if (spec->budget_s > 0)
        phase->end_s = phase->start_s + SEARCH_FRACTION * spec->budget_s;
    else if (strategy != STRATEGY_EXHAUSTIVE && !spec->most_evaluations)
        phase->end_s = phase->start_s + limits->search_s;
}

/* A whole batch is built before any of it is measured. Under a time limit, a batch may therefore use only
 * half of the time that is left, at the pace so far. */
static size_t next_batch_size(const SearchPhase *phase) {
    double now_s = host_now_s(), parallel = (double)worker_pool_size(phase->sweep->workers),
           done = (double)phase->sweep->candidate_count;
    if (isinf(phase->end_s))
        return MOST_BATCH;
    double affordable = (phase->end_s - now_s) / 2 / ((now_s - phase->start_s) / fmax(done, 1));
    return (size_t)fmax(1, fmin(fmin(affordable, MOST_BATCH), parallel + done));
}

/* Adds the search's next configurations to the batch. Returns how many it gave; 0 ends the search. */
static size_t add_next_from_search(SearchPhase *phase) {
    Sweep *sweep = phase->sweep;
    uint64_t indices[MOST_BATCH];
    size_t count =
        search_ask(phase->search, indices, next_batch_size(phase), worker_pool_size(sweep->workers));
    for (size_t i = 0; i < count; i++) {
        Settings config = {ARENA_NEW(&sweep->arena, Setting, phase->space.axis_count),
                           phase->space.axis_count};
        space_values(&phase->space, indices[i], config.items);
        add_to_batch(phase, (Candidate){.config = config});
    }
    return count;
}

/* The baseline is never forbidden: it is measured whatever `where` says, and so may be an earlier winner. */
static bool is_forbidden(const Sweep *sweep, Settings baseline, Settings config) {
    size_t same = 0;
    while (same < config.count && text_equal(config.items[same].text, baseline.items[same].text))
        same++;
    return same < config.count && !suite_allows(sweep->suite, candidate_point(sweep, config));
}

/* Adds the trusted configuration, the baseline and the caller's configurations to the batch. */
static void add_required(SearchPhase *phase, Settings baseline, ChosenConfigs chosen) {
    Sweep *sweep = phase->sweep;
    const Agreement *agreement = &sweep->agreement;
    uint64_t index;
    /* The trusted configuration comes first, so that its own failure is not blamed on the others. */
    if (agreement->has_trusted && phase->search && space_find(&phase->space, agreement->peers[0], &index) &&
        space_allows(&phase->space, index))
        add_to_batch(phase, (Candidate){.config = agreement->peers[0]});
    if (!chosen.skips_baseline || sweep->definition->skip)
        add_to_batch(phase, (Candidate){.config = baseline, .record.is_baseline = true});
    for (size_t i = 0; i < chosen.count && !sweep->definition->skip; i++) {
        Candidate candidate = {.config = candidate_config_of_trial(sweep, baseline, &chosen.trials[i]),
                               .is_chosen = true};
        if (is_forbidden(sweep, baseline, candidate.config))
            candidate.skip = "'where' forbids it on this device at this size";
        if (!candidate.skip || chosen.skips_search)
            add_to_batch(phase, candidate);
    }
}

static void measure_batches(SearchPhase *phase) {
    Sweep *sweep = phase->sweep;
    bool is_out_of_time = false;
    for (size_t required = phase->batch.count, asked = 1; asked && !is_out_of_time; required = 0) {
        asked = phase->search ? add_next_from_search(phase) : 0;
        is_out_of_time = !measure_batch(phase, required);
    }
    if (phase->search && search_strategy(phase->search) == STRATEGY_EXHAUSTIVE && is_out_of_time) {
        sweep->problem.strategy = "partial";
        note("%s/%s: the budget ended after %zu configurations", sweep->problem.suite,
             sweep->problem.benchmark, sweep->candidate_count);
    }
}

static void doubt_uncompared_outputs(Sweep *sweep) {
    for (size_t i = 0; i < sweep->candidate_count; i++) {
        Candidate *candidate = sweep->candidates[i];
        if (candidate_has_time(candidate) &&
            doubt_add(&sweep->arena, &candidate->record, "not compared",
                      "the configurations' arrays differ in length or in data, so not all of their outputs "
                      "were compared with each other"))
            candidate_store(sweep, candidate);
    }
}

/* Where every candidate was skipped, and some for a feature that the device lacks, returns that feature. */
static const char *missing_feature(const Sweep *sweep) {
    const char *feature = nullptr;
    for (size_t i = 0; i < sweep->candidate_count; i++) {
        const Candidate *candidate = sweep->candidates[i];
        if (candidate->record.status != STATUS_SKIPPED)
            return nullptr;
        feature = candidate->lacks_feature ? candidate->record.message : feature;
    }
    return feature;
}

/* Sets the winner and marks the problem as finished, in one transaction. Returns the winner, or nullptr. */
static Candidate *finish_problem(Sweep *sweep) {
    Store *store = sweep->spec->store;
    store_begin(store);
    if (sweep->agreement.dispute)
        dispute_mark_candidates(sweep);
    else if (agreement_count_groups_with_output(&sweep->agreement) > 1)
        doubt_uncompared_outputs(sweep);
    Candidate *winner = confirm_set_winner(sweep);
    sweep->problem.lacks = missing_feature(sweep);
    sweep->problem.is_finished = true;
    store_put_problem(store, sweep->device_row, &sweep->problem);
    store_discard_raced_times(store, sweep->run);
    store_commit(store);
    return winner;
}

static void measure_problem(SearchPhase *phase, Settings baseline) {
    Sweep *sweep = phase->sweep;
    const RunSpec *spec = sweep->spec;
    Agreement *agreement = &sweep->agreement;
    ProblemContext current = {&sweep->arena, sweep->device, &sweep->problem, sweep->definition};
    ChosenConfigs chosen =
        spec->choose_configs ? spec->choose_configs(spec->context, current) : (ChosenConfigs){};
    if (chosen.skips_search && chosen.skips_baseline && !chosen.count)
        return;
    Results stored;
    /* Even a new run may find rows, because another process can resume it while it is still running. */
    if (resume_prepare_problem(spec->store, &sweep->arena, sweep->device_row, &sweep->problem, &stored))
        return;
    sweep->problem.strategy = "given";
    if (!chosen.skips_search && !sweep->definition->skip)
        open_search(phase);
    store_put_problem(spec->store, sweep->device_row, &sweep->problem);
    agreement->dispute = chosen.dispute;
    agreement->has_trusted = sweep->definition->trust.count && !sweep->definition->skip;
    if (agreement->has_trusted)
        agreement->peers[agreement->peer_count++] = baseline_trusted_config(sweep, &phase->space);
    add_stored(phase, baseline, stored);
    add_required(phase, baseline, chosen);
    measure_batches(phase);
    confirm_leaders(sweep);
    Candidate *winner = finish_problem(sweep);
    if (spec->dump_folder)
        sweep_dump_outputs(sweep, winner);
}

void sweep_run(Sweep *sweep) {
    double budget_s = sweep->spec->budget_s;
    SearchPhase phase = {.sweep = sweep, .start_s = host_now_s(), .end_s = INFINITY};
    phase.space = (Space){sweep->definition->axes, sweep->definition->axis_count, allows_config, &phase};
    sweep->deadline_s = budget_s > 0 ? phase.start_s + budget_s : (double)INFINITY;
    sweep->problem = suite_describe_problem(sweep->suite, &sweep->arena, sweep->benchmark, sweep->size);
    sweep->problem.is_featured |= sweep->definition->is_resized;
    sweep->problem.space_size = (double)space_size(&phase.space);
    Settings baseline = baseline_config(sweep, &phase.space);
    problem_inputs_describe(sweep,
                            candidate_job(sweep, &sweep->arena, &(Candidate){.config = baseline}).plan);
    measure_problem(&phase, baseline);
    sweep->allowed_values->is_partial |= !text_equal(sweep->problem.strategy, "exhaustive");
    if (phase.search)
        search_close(phase.search);
    index_set_free(&phase.keys);
    arena_free(&sweep->arena);
}
