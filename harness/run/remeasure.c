#include "run/remeasure.h"

#include <math.h>
#include <stdlib.h>

#include "stats/summary.h"
#include "stats/winner.h"
#include "store/repeats.h"
#include "store/upsert.h"
#include "store/write.h"

Repeat *rounds_add(Rounds *rounds, Result result, bool counts) {
    Repeat *repeat = ARENA_PUSH(rounds->arena, rounds->items, rounds->count);
    repeat->result = result;
    if (counts)
        *ARENA_PUSH(rounds->arena, repeat->figures, repeat->figure_count) = result.trial;
    else
        repeats_put_aside(rounds->spec->store, result.trial.id);
    return repeat;
}

static bool is_owed_on(const Repeat *repeat, const char *device_id) {
    return repeat->owed && text_equal(repeat->result.device->device_id, device_id);
}

static bool is_owed_at(const Repeat *repeat, const char *device_id, const ProblemRecord *problem) {
    const ProblemRecord *own = repeat->result.problem;
    return text_equal(own->benchmark, problem->benchmark) && text_equal(own->size, problem->size) &&
           text_equal(own->suite, problem->suite) && is_owed_on(repeat, device_id) &&
           text_equal(own->source_hash, problem->source_hash); /* a file may be edited meanwhile */
}

static Shortlist choose_owed(void *context, Occasion at) {
    const Rounds *rounds = context;
    TrialRecord *trials = nullptr;
    size_t count = 0;
    for (size_t i = 0; i < rounds->count; i++)
        if (is_owed_at(&rounds->items[i], at.device->device_id, at.problem))
            *ARENA_PUSH(at.arena, trials, count) = rounds->items[i].result.trial;
    return (Shortlist){.trials = trials, .count = count, .skips_search = true, .skips_baseline = true};
}

static Devices devices_owed(const Rounds *rounds) {
    Devices all = rounds->spec->devices, owed = {};
    for (const Device *device = all.items; device < all.items + all.count; device++) {
        bool is_owed = false;
        for (size_t i = 0; i < rounds->count; i++)
            is_owed |= is_owed_on(&rounds->items[i], device->device_id);
        if (is_owed)
            *ARENA_PUSH(rounds->arena, owed.items, owed.count) = *device;
    }
    return owed;
}

static int fastest_first(const void *left, const void *right) {
    double a = ((const TrialRecord *)left)->median_ns, b = ((const TrialRecord *)right)->median_ns;
    return (a > b) - (a < b);
}

/* The median worker's record is taken whole, so that its rates agree with its time. */
static void pool(Arena *arena, Repeat *repeat) {
    TrialRecord *trial = &repeat->result.trial;
    size_t count = repeat->figure_count;
    double *medians_ns = ARENA_NEW(arena, double, count);
    qsort(repeat->figures, count, sizeof *repeat->figures, fastest_first);
    trial->samples = 0;
    for (size_t i = 0; i < count; i++) {
        medians_ns[i] = repeat->figures[i].median_ns;
        trial->samples += repeat->figures[i].samples;
    }
    const TrialRecord *middle = &repeat->figures[(count - 1) / 2];
    Summary workers = summary_of(medians_ns, count);
    trial->median_ns = middle->median_ns;
    trial->metrics = middle->metrics;
    trial->ci_low_ns = fmin(workers.low_ns, middle->ci_low_ns);
    trial->ci_high_ns = fmax(workers.high_ns, middle->ci_high_ns);
}

/* A wrong answer or a crash in any worker is the result's. A worker that merely got no time is passed over.
 */
static void take(Rounds *rounds, Repeat *repeat, Store *scratch, const TrialRecord *fresh) {
    Store *store = rounds->spec->store;
    TrialRecord *trial = &repeat->result.trial;
    if (status_has_time(fresh->status)) {
        if (trial->status == STATUS_SKIPPED) { /* it was entered without a figure */
            *trial = *fresh;
            store_put_trial(store, repeat->result.problem->id, trial);
        }
        *ARENA_PUSH(rounds->arena, repeat->figures, repeat->figure_count) = *fresh;
        repeats_copy_worker(scratch, fresh->id, store, trial->id);
        pool(rounds->arena, repeat);
    } else if (fresh->status != STATUS_BAD_TIMER && fresh->status != STATUS_SKIPPED &&
               (fresh->status != STATUS_TIMEOUT || trial->is_best)) {
        bool is_baseline = trial->is_baseline;
        *trial = *fresh;
        trial->is_baseline = is_baseline;
        repeat->owed = 1;
    }
    store_put_trial(store, repeat->result.problem->id, trial);
}

/* Among the results of a problem that were measured again; where all of those failed, among the rest. */
static void elect(const Rounds *rounds, int64_t problem) {
    Store *store = rounds->spec->store;
    TrialRecord **trials = nullptr;
    size_t count = 0;
    for (Repeat *repeat = rounds->items; repeat < rounds->items + rounds->count; repeat++)
        if (repeat->result.problem->id == problem)
            *ARENA_PUSH(rounds->arena, trials, count) = &repeat->result.trial;
    winner_mark(trials, count);
    for (size_t i = 0; i < count; i++)
        store_put_trial(store, problem, trials[i]);
    store_elect_winner(store, problem, true);
}

static void take_all(Rounds *rounds, Store *scratch) {
    Results fresh = store_results(scratch, rounds->arena, (ResultScope){});
    store_begin(rounds->spec->store);
    for (Repeat *repeat = rounds->items; repeat < rounds->items + rounds->count; repeat++) {
        const TrialRecord *trial = &repeat->result.trial;
        for (size_t i = 0; i < fresh.count; i++) {
            const Result *row = &fresh.rows[i];
            if (is_owed_at(repeat, row->device->device_id, row->problem) &&
                text_equal(row->trial.config, trial->config) &&
                text_equal(row->trial.local_size, trial->local_size))
                take(rounds, repeat, scratch, &row->trial);
        }
    }
    for (Repeat *repeat = rounds->items; repeat < rounds->items + rounds->count; repeat++) {
        if (repeat->owed) {
            repeat->owed--;
            elect(rounds, repeat->result.problem->id);
        }
    }
    store_commit(rounds->spec->store);
}

bool rounds_measure(Rounds *rounds, Targets targets) {
    RunSpec round = *rounds->spec;
    round.devices = devices_owed(rounds);
    if (!round.devices.count)
        return false;
    round.store = store_open(":memory:", STORE_WRITE);
    round.targets = targets;
    round.selection = round.dump_folder = nullptr;
    round.resumed = nullptr;
    round.is_quiet = true;
    round.choose = choose_owed;
    round.admits = nullptr;
    round.context = rounds;
    run_execute(&round, rounds->arena);
    take_all(rounds, round.store);
    store_close(round.store);
    return true;
}
