#include "run/confirm.h"

#include <math.h>
#include <stdlib.h>

#include "base/host.h"
#include "model/metrics.h"
#include "model/settings.h"
#include "run/candidate.h"
#include "run/effort.h"
#include "stats/winner.h"

/* A pass confirms one set of leaders, in rounds that measure each of them once. */
static constexpr size_t FEWEST_ROUNDS = 2;
static constexpr size_t MOST_PASSES = 6;
/* A candidate is a leader if its time is within this ratio of the fastest. The baseline gets a wider one. */
static constexpr double LEADER_RATIO = 1.10;
static constexpr double BASELINE_RATIO = 1.5;
/* In each round, a leader is sampled for about this long; a slow one is sampled only twice. */
static constexpr double ROUND_NS = 5e6;
static constexpr double SLOW_LAUNCH_NS = 300e6;
/* An interval this narrow, as a fraction of the median, needs no more rounds. */
static constexpr double TARGET_INTERVAL_WIDTH = 0.004;

typedef struct {
    Candidate *candidate;
    Job job;
    double *times_ns;
    size_t time_count;
    bool is_dropped; /* it failed, or is clearly slower than the best */
    /* It is measured to the end even if it loses, because its time is reported: it was chosen by the caller,
     * is the baseline, or is the best with some value of a `contrast` axis. */
    bool is_kept;
} Leader;

typedef struct {
    Leader *items;
    size_t count;
} Leaders;

/* Orders by time, and then as measured. Candidates without a time come last. */
static int fastest_first(const void *left, const void *right) {
    const Candidate *a = *(Candidate *const *)left, *b = *(Candidate *const *)right;
    double a_ns = candidate_has_time(a) ? a->record.median_ns : (double)INFINITY,
           b_ns = candidate_has_time(b) ? b->record.median_ns : (double)INFINITY;
    return a_ns != b_ns ? (a_ns > b_ns) - (a_ns < b_ns)
                        : (a->record.id > b->record.id) - (a->record.id < b->record.id);
}

/* Whether the candidate is the fastest with its value of some `contrast` axis. Needs sorted candidates. */
static bool is_best_of_contrast_value(const Sweep *sweep, size_t index) {
    for (size_t i = 0; i < sweep->definition->contrast.count; i++) {
        const char *axis = sweep->definition->contrast.items[i];
        size_t first = 0;
        while (!text_equal(settings_find(sweep->candidates[first]->config, axis)->text,
                           settings_find(sweep->candidates[index]->config, axis)->text))
            first++;
        if (first == index)
            return true;
    }
    return false;
}

/* After the first pass, only candidates that now look faster than every confirmed one are chosen. */
static Leaders choose_leaders(Sweep *sweep, size_t pass) {
    qsort(sweep->candidates, sweep->candidate_count, sizeof(Candidate *), fastest_first);
    size_t most = effort_limits(sweep->spec->effort)->most_leaders;
    Leaders leaders = {};
    for (size_t i = 0; i < sweep->candidate_count && candidate_has_time(sweep->candidates[i]); i++) {
        Candidate *candidate = sweep->candidates[i];
        if (candidate->is_confirmed)
            break;
        double ratio = candidate->record.median_ns / sweep->candidates[0]->record.median_ns;
        bool is_kept = pass == 0 && (candidate->is_chosen || is_best_of_contrast_value(sweep, i) ||
                                     (candidate->record.is_baseline && ratio < BASELINE_RATIO));
        if (is_kept || (i < most && ratio < LEADER_RATIO))
            *ARENA_PUSH(&sweep->arena, leaders.items, leaders.count) =
                (Leader){candidate, candidate_job(sweep, &sweep->arena, candidate), .is_kept = is_kept};
    }
    return leaders;
}

/* Builds each leader's program outside any bundle. Returns the seconds that this took. */
static double build_leaders(Sweep *sweep, Leaders leaders) {
    double start_s = host_now_s();
    Job *jobs = ARENA_NEW(&sweep->arena, Job, leaders.count);
    for (size_t i = 0; i < leaders.count; i++) {
        leaders.items[i].job.request.has_passed = true;
        jobs[i] = leaders.items[i].job;
    }
    worker_pool_build_unbundled(sweep->workers, jobs, leaders.count);
    return host_now_s() - start_s;
}

/* Takes one round's samples. Only the first round repeats the full check. */
static void sample_leader(Sweep *sweep, Leader *leader) {
    Arena *arena = &sweep->arena;
    Candidate *candidate = leader->candidate;
    double time_ns = candidate->record.median_ns;
    size_t samples = time_ns > SLOW_LAUNCH_NS ? 2 : (size_t)fmin(12, fmax(3, ROUND_NS / time_ns));
    leader->job.request.sampling = (SamplingRule){samples, samples, time_ns, 0};
    Reply reply = candidate_run_job(sweep, arena, candidate, &leader->job);
    leader->job.request.check = false;
    if (!status_has_time(reply.status)) {
        candidate_reset(sweep, candidate, reply.status, reply.message);
        leader->is_dropped = true;
        return;
    }
    candidate_store_samples(sweep, candidate, "confirm", &reply);
    /* The search's sensor readings belong to the search's samples, which the confirmation replaces. */
    Settings earlier = leader->time_count ? candidate->metrics : metrics_of_suite(arena, candidate->metrics);
    candidate->metrics = metrics_combine(arena, earlier, reply.metrics);
    for (size_t i = 0; i < reply.time_count; i++)
        *ARENA_PUSH(arena, leader->times_ns, leader->time_count) = reply.times_ns[i];
    candidate->shares = reply.shares;
    candidate_set_times(sweep, candidate, leader->times_ns, leader->time_count);
}

/* Drops the leaders that no longer tie with the best. Returns whether any that remain need another round. */
static bool drop_slower_leaders(Leaders leaders) {
    const TrialRecord *best = nullptr;
    for (const Leader *leader = leaders.items; leader < leaders.items + leaders.count; leader++)
        if (!leader->is_dropped && winner_beats(&leader->candidate->record, best))
            best = &leader->candidate->record;
    bool needs_round = false;
    for (Leader *leader = leaders.items; best && leader < leaders.items + leaders.count; leader++) {
        const TrialRecord *trial = &leader->candidate->record;
        leader->is_dropped |= !leader->is_kept && !winner_ties(trial, best);
        needs_round |= !leader->is_dropped &&
                       trial->ci_high_ns - trial->ci_low_ns > TARGET_INTERVAL_WIDTH * trial->median_ns;
    }
    return needs_round;
}

static void run_pass(Sweep *sweep, Leaders leaders, double end_s) {
    size_t most_rounds = effort_limits(sweep->spec->effort)->most_rounds;
    for (size_t round = 1;; round++) {
        for (size_t i = 0; i < leaders.count; i++)
            if (!leaders.items[i].is_dropped)
                sample_leader(sweep, &leaders.items[i]);
        if (round >= FEWEST_ROUNDS &&
            (!drop_slower_leaders(leaders) || round == most_rounds || host_now_s() > end_s))
            break;
    }
    store_begin(sweep->spec->store);
    for (size_t i = 0; i < leaders.count; i++) {
        leaders.items[i].candidate->is_confirmed = true;
        candidate_store(sweep, leaders.items[i].candidate);
    }
    store_commit(sweep->spec->store);
}

void confirm_leaders(Sweep *sweep) {
    worker_pool_wait_until_idle(sweep->workers);
    double limit_s = effort_limits(sweep->spec->effort)->confirm_s * (sweep->problem.is_featured ? 1 : 0.25);
    double end_s = fmin(host_now_s() + limit_s, sweep->deadline_s);
    bool has_winner = false;
    for (size_t pass = 0; !has_winner || (pass < MOST_PASSES && host_now_s() < sweep->deadline_s); pass++) {
        Leaders leaders = choose_leaders(sweep, pass);
        if (!leaders.count || sweep->agreement.dispute)
            break;
        end_s = fmin(end_s + build_leaders(sweep, leaders), sweep->deadline_s);
        run_pass(sweep, leaders, end_s);
        for (size_t i = 0; i < leaders.count; i++)
            has_winner |= candidate_has_time(leaders.items[i].candidate);
    }
}

Candidate *confirm_set_winner(Sweep *sweep) {
    TrialRecord **confirmed = ARENA_NEW(&sweep->arena, TrialRecord *, sweep->candidate_count);
    size_t count = 0;
    for (size_t i = 0; i < sweep->candidate_count; i++)
        if (sweep->candidates[i]->is_confirmed)
            confirmed[count++] = &sweep->candidates[i]->record;
    const TrialRecord *best = winner_mark(confirmed, count);
    Candidate *winner = nullptr;
    for (size_t i = 0; i < sweep->candidate_count; i++) {
        Candidate *candidate = sweep->candidates[i];
        if (candidate->is_confirmed)
            candidate_store(sweep, candidate);
        if (&candidate->record == best)
            winner = candidate;
    }
    return winner;
}
