/* The search's fastest configuration is partly its luckiest. So the leaders take turns in fresh rounds, which
 * also spreads a slow spell over all of them, and only those samples count. */
#include <math.h>
#include <stdlib.h>

#include "base/files.h"
#include "base/host.h"
#include "model/metrics.h"
#include "model/settings.h"
#include "run/sweep.h"
#include "stats/summary.h"
#include "stats/winner.h"
#include "store/invalidate.h"
#include "store/write.h"

enum { FEWEST_ROUNDS = 2, MOST_WAVES = 6 };
static constexpr double NEAR = 1.10;
static constexpr double BASELINE_NEAR = 1.5;
static constexpr double ROUND_NS = 5e6;
static constexpr double PRECISE = 0.004;
static constexpr double SLOW_NS = 300e6;

typedef struct {
    Entry *entry;
    Job job;
    double *times_ns;
    size_t count;
    bool is_out; /* clearly beaten, or failed */
    bool stays;  /* the best of a contrast, measured to the end although it loses */
} Leader;

typedef struct {
    Leader *items;
    size_t count;
} Leaders;

static int fastest_first(const void *left, const void *right) {
    const Entry *a = *(Entry *const *)left, *b = *(Entry *const *)right;
    double x = entry_has_time(a) ? a->record.median_ns : (double)INFINITY,
           y = entry_has_time(b) ? b->record.median_ns : (double)INFINITY;
    return x != y ? (x > y) - (x < y) : (a->record.id > b->record.id) - (a->record.id < b->record.id);
}

/* Whether no faster entry has its value on some axis of `contrast`. The entries are sorted. */
static bool leads_a_contrast(const Contest *contest, size_t index) {
    for (size_t i = 0; i < contest->outline->contrast.count; i++) {
        const char *axis = contest->outline->contrast.items[i];
        size_t first = 0;
        while (!text_equal(settings_find(contest->entries[first]->config, axis)->text,
                           settings_find(contest->entries[index]->config, axis)->text))
            first++;
        if (first == index)
            return true;
    }
    return false;
}

/* A later wave takes those that now look faster than every confirmed one. */
static Leaders choose(Contest *contest, Arena *arena, size_t wave) {
    qsort(contest->entries, contest->entry_count, sizeof(Entry *), fastest_first);
    size_t most = effort_rules[contest->spec->effort].most_leaders;
    Leaders leaders = {};
    for (size_t i = 0; i < contest->entry_count && entry_has_time(contest->entries[i]); i++) {
        Entry *entry = contest->entries[i];
        if (entry->is_confirmed)
            break;
        double behind = entry->record.median_ns / contest->entries[0]->record.median_ns;
        bool stays = !wave && (entry->is_given || leads_a_contrast(contest, i) ||
                               (entry->record.is_baseline && behind < BASELINE_NEAR));
        if (stays || (i < most && behind < NEAR))
            *ARENA_PUSH(arena, leaders.items, leaders.count) =
                (Leader){entry, entry_job(contest, arena, entry), .stays = stays};
    }
    return leaders;
}

/* Returns the seconds that it took. */
static double prepare(Contest *contest, Arena *arena, Leaders leaders) {
    double start_s = host_now_s();
    Job *jobs = ARENA_NEW(arena, Job, leaders.count);
    for (size_t i = 0; i < leaders.count; i++) {
        leaders.items[i].job.request.has_passed = true;
        jobs[i] = leaders.items[i].job;
    }
    worker_pool_build_alone(contest->workers, jobs, leaders.count);
    return host_now_s() - start_s;
}

static void take_turn(Contest *contest, Arena *arena, Leader *leader) {
    Entry *entry = leader->entry;
    double time_ns = entry->record.median_ns;
    size_t samples = time_ns > SLOW_NS ? 2 : (size_t)fmin(12, fmax(3, ROUND_NS / time_ns));
    leader->job.request.sampling = (SamplingRule){samples, samples, time_ns, 0};
    Reply reply = entry_serve(contest, arena, entry, &leader->job);
    leader->job.request.check = false;
    if (!status_has_time(reply.status)) {
        entry_fail(contest, entry, reply.status, reply.message);
        leader->is_out = true;
        return;
    }
    store_add_samples(contest->spec->store, entry->record.id,
                      &(SampleSet){contest->first_worker + worker_pool_worker_number(contest->workers),
                                   "confirm", (int64_t)reply.batch, reply.times_ns, reply.time_count});
    /* The search's sensor readings belong to the search's samples, which the confirmation replaces. */
    Settings earlier = leader->count ? entry->metrics : metrics_of_suite(arena, entry->metrics);
    entry->metrics = metrics_combine(arena, earlier, reply.metrics);
    for (size_t i = 0; i < reply.time_count; i++)
        *ARENA_PUSH(arena, leader->times_ns, leader->count) = reply.times_ns[i];
    entry->shares = reply.shares;
    entry_summarize(contest, entry, leader->times_ns, leader->count);
}

/* Returns whether another round could still change the winner or its figure. */
static bool drop_the_beaten(Leaders leaders) {
    const TrialRecord *best = nullptr;
    for (const Leader *leader = leaders.items; leader < leaders.items + leaders.count; leader++)
        if (!leader->is_out && (!best || leader->entry->record.median_ns < best->median_ns))
            best = &leader->entry->record;
    bool is_open = false;
    for (Leader *leader = leaders.items; best && leader < leaders.items + leaders.count; leader++) {
        const TrialRecord *own = &leader->entry->record;
        leader->is_out |= !leader->stays && own->ci_low_ns > best->ci_high_ns;
        is_open |= !leader->is_out && own->ci_high_ns - own->ci_low_ns > PRECISE * own->median_ns;
    }
    return is_open;
}

static void run_wave(Contest *contest, Arena *arena, Leaders leaders, double end_s) {
    size_t most_rounds = effort_rules[contest->spec->effort].most_rounds;
    for (size_t round = 1;; round++) {
        for (size_t i = 0; i < leaders.count; i++)
            if (!leaders.items[i].is_out)
                take_turn(contest, arena, &leaders.items[i]);
        if (round >= FEWEST_ROUNDS &&
            (!drop_the_beaten(leaders) || round == most_rounds || host_now_s() > end_s))
            break;
    }
    store_begin(contest->spec->store);
    for (size_t i = 0; i < leaders.count; i++) {
        leaders.items[i].entry->is_confirmed = true;
        entry_store(contest, leaders.items[i].entry);
    }
    store_commit(contest->spec->store);
}

/* The winner's outputs, else those of the first configuration that failed its check. */
static void dump(Contest *contest, Arena *arena, Entry *winner) {
    Entry *entry = winner;
    for (size_t i = 0; i < contest->entry_count && !entry; i++)
        entry = status_has_bad_output(contest->entries[i]->record.status) ? contest->entries[i] : nullptr;
    if (!entry)
        return;
    Text name = {};
    text_add(&name, "%s-%s-", contest->problem.suite, contest->problem.benchmark);
    for (size_t i = 0; i < contest->size.count && contest->outline->size_count > 1; i++)
        text_add(&name, "%s=%s-", contest->size.items[i].name, contest->size.items[i].text);
    if (contest->spec->devices.count > 1)
        text_add(&name, "%lld.%lld-", (long long)contest->device->platform_index,
                 (long long)contest->device->device_index);
    Job job = entry_job(contest, arena, entry);
    job.request.sampling.leader_ns = NAN;
    job.request.dump_prefix =
        path_join(arena, contest->spec->dump_folder, path_safe_name(arena, text_finish(&name, arena)));
    entry_serve(contest, arena, entry, &job);
    note("the outputs of %s are in %s*.npy",
         winner ? "the winner"
                : arena_format(arena, "the first %s configuration", status_name(entry->record.status)),
         job.request.dump_prefix);
}

/* Only a confirmed configuration can win. */
static Entry *mark_winner(Contest *contest) {
    TrialRecord **confirmed = ARENA_NEW(&contest->arena, TrialRecord *, contest->entry_count);
    size_t count = 0;
    for (size_t i = 0; i < contest->entry_count; i++)
        if (contest->entries[i]->is_confirmed)
            confirmed[count++] = &contest->entries[i]->record;
    winner_mark(confirmed, count);
    Entry *winner = nullptr;
    for (size_t i = 0; i < contest->entry_count; i++) {
        Entry *entry = contest->entries[i];
        if (entry->is_confirmed)
            entry_store(contest, entry);
        winner = entry->is_confirmed && entry->record.is_best ? entry : winner;
    }
    return winner;
}

/* The feature that the device lacks, where all was skipped and some of it for that. */
static const char *lack_of(const Contest *contest) {
    const char *lack = nullptr;
    for (size_t i = 0; i < contest->entry_count; i++) {
        if (contest->entries[i]->record.status != STATUS_SKIPPED)
            return nullptr;
        lack = contest->entries[i]->lacks_feature ? contest->entries[i]->record.message : lack;
    }
    return lack;
}

void confirm_leaders(Contest *contest) {
    Arena *arena = &contest->arena;
    worker_pool_settle(contest->workers);
    double allowance_s =
        effort_rules[contest->spec->effort].confirm_s * (contest->problem.is_featured ? 1 : 0.25);
    double end_s = fmin(host_now_s() + allowance_s, contest->deadline_s);
    bool has_winner = false;
    for (size_t wave = 0; !has_winner || (wave < MOST_WAVES && host_now_s() < contest->deadline_s); wave++) {
        Leaders leaders = choose(contest, arena, wave);
        if (!leaders.count || contest->agreement.dispute)
            break;
        end_s = fmin(end_s + prepare(contest, arena, leaders), contest->deadline_s);
        run_wave(contest, arena, leaders, end_s);
        for (size_t i = 0; i < leaders.count; i++)
            has_winner |= entry_has_time(leaders.items[i].entry);
    }
    store_begin(contest->spec->store);
    agreement_settle(contest);
    Entry *winner = mark_winner(contest);
    contest->problem.lacks = lack_of(contest);
    contest->problem.is_finished = true;
    store_put_problem(contest->spec->store, contest->device_row, &contest->problem);
    invalidate_races(contest->spec->store, contest->run);
    store_commit(contest->spec->store);
    if (contest->spec->dump_folder)
        dump(contest, arena, winner);
}
