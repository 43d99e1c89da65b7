#include "run/remeasure.h"

#include <math.h>
#include <stdlib.h>

#include "run/run.h"
#include "stats/summary.h"
#include "stats/winner.h"
#include "store/imported_results.h"
#include "store/results.h"
#include "store/samples.h"

RemeasuredResult *remeasure_add(Remeasurement *remeasurement, Result result, bool keeps_time) {
    RemeasuredResult *item = ARENA_PUSH(remeasurement->arena, remeasurement->items, remeasurement->count);
    item->result = result;
    if (keeps_time)
        *ARENA_PUSH(remeasurement->arena, item->worker_trials, item->worker_count) = result.trial;
    else
        store_move_samples_to_search(remeasurement->spec->store, result.trial.id);
    return item;
}

static bool is_pending_on_device(const RemeasuredResult *item, const char *device_id) {
    return item->rounds_left && text_equal(item->result.device->device_id, device_id);
}

static bool is_pending_in_problem(const RemeasuredResult *item, const char *device_id,
                                  const ProblemRecord *problem) {
    const ProblemRecord *stored = item->result.problem;
    return text_equal(stored->benchmark, problem->benchmark) && text_equal(stored->size, problem->size) &&
           text_equal(stored->suite, problem->suite) && is_pending_on_device(item, device_id) &&
           text_equal(stored->source_hash, problem->source_hash); /* the source may have been edited */
}

static ChosenConfigs choose_pending(void *context, ProblemContext current) {
    const Remeasurement *remeasurement = context;
    TrialRecord *trials = nullptr;
    size_t count = 0;
    for (size_t i = 0; i < remeasurement->count; i++)
        if (is_pending_in_problem(&remeasurement->items[i], current.device->device_id, current.problem))
            *ARENA_PUSH(current.arena, trials, count) = remeasurement->items[i].result.trial;
    return (ChosenConfigs){.trials = trials, .count = count, .skips_search = true, .skips_baseline = true};
}

static Devices devices_with_pending(const Remeasurement *remeasurement) {
    Devices all = remeasurement->spec->devices, pending = {};
    for (const Device *device = all.items; device < all.items + all.count; device++) {
        bool is_pending = false;
        for (size_t i = 0; i < remeasurement->count; i++)
            is_pending |= is_pending_on_device(&remeasurement->items[i], device->device_id);
        if (is_pending)
            *ARENA_PUSH(remeasurement->arena, pending.items, pending.count) = *device;
    }
    return pending;
}

static int fastest_first(const void *left, const void *right) {
    double a = ((const TrialRecord *)left)->median_ns, b = ((const TrialRecord *)right)->median_ns;
    return (a > b) - (a < b);
}

/* The time and the metrics both come from the median worker, so that the rates agree with the time. */
static void combine_workers(Arena *arena, RemeasuredResult *item) {
    TrialRecord *trial = &item->result.trial;
    size_t count = item->worker_count;
    double *medians_ns = ARENA_NEW(arena, double, count);
    qsort(item->worker_trials, count, sizeof *item->worker_trials, fastest_first);
    trial->samples = 0;
    for (size_t i = 0; i < count; i++) {
        medians_ns[i] = item->worker_trials[i].median_ns;
        trial->samples += item->worker_trials[i].samples;
    }
    const TrialRecord *median_worker = &item->worker_trials[(count - 1) / 2];
    Summary workers = summary_of(medians_ns, count);
    trial->median_ns = median_worker->median_ns;
    trial->metrics = median_worker->metrics;
    trial->ci_low_ns = fmin(workers.low_ns, median_worker->ci_low_ns);
    trial->ci_high_ns = fmax(workers.high_ns, median_worker->ci_high_ns);
}

/* A wrong answer or a crash in any worker becomes the result's status, and ends its rounds. A worker that
 * only failed to get a time is ignored, except that a winner may not time out. */
static void add_worker_trial(Remeasurement *remeasurement, RemeasuredResult *item, Store *scratch,
                             const TrialRecord *fresh) {
    Store *store = remeasurement->spec->store;
    TrialRecord *trial = &item->result.trial;
    if (status_has_time(fresh->status)) {
        if (trial->status == STATUS_SKIPPED) { /* it was added without a time */
            *trial = *fresh;
            store_put_trial(store, item->result.problem->id, trial);
        }
        *ARENA_PUSH(remeasurement->arena, item->worker_trials, item->worker_count) = *fresh;
        store_copy_samples(scratch, fresh->id, store, trial->id);
        combine_workers(remeasurement->arena, item);
    } else if (fresh->status != STATUS_BAD_TIMER && fresh->status != STATUS_SKIPPED &&
               (fresh->status != STATUS_TIMEOUT || trial->is_best)) {
        bool is_baseline = trial->is_baseline;
        *trial = *fresh;
        trial->is_baseline = is_baseline;
        item->rounds_left = 1;
    }
    store_put_trial(store, item->result.problem->id, trial);
}

/* The winner is chosen among the problem's remeasured results, or among its other results if all of those
 * failed. */
static void set_winner(const Remeasurement *remeasurement, int64_t problem) {
    Store *store = remeasurement->spec->store;
    TrialRecord **trials = nullptr;
    size_t count = 0;
    for (RemeasuredResult *item = remeasurement->items; item < remeasurement->items + remeasurement->count;
         item++)
        if (item->result.problem->id == problem)
            *ARENA_PUSH(remeasurement->arena, trials, count) = &item->result.trial;
    winner_mark(trials, count);
    for (size_t i = 0; i < count; i++)
        store_put_trial(store, problem, trials[i]);
    store_mark_winner(store, problem, true);
}

static void add_round_results(Remeasurement *remeasurement, Store *scratch) {
    Results fresh = store_results(scratch, remeasurement->arena, (ResultScope){});
    store_begin(remeasurement->spec->store);
    for (RemeasuredResult *item = remeasurement->items; item < remeasurement->items + remeasurement->count;
         item++) {
        const TrialRecord *trial = &item->result.trial;
        for (size_t i = 0; i < fresh.count; i++) {
            const Result *row = &fresh.rows[i];
            if (is_pending_in_problem(item, row->device->device_id, row->problem) &&
                text_equal(row->trial.config, trial->config) &&
                text_equal(row->trial.local_size, trial->local_size))
                add_worker_trial(remeasurement, item, scratch, &row->trial);
        }
    }
    for (RemeasuredResult *item = remeasurement->items; item < remeasurement->items + remeasurement->count;
         item++) {
        if (item->rounds_left) {
            item->rounds_left--;
            set_winner(remeasurement, item->result.problem->id);
        }
    }
    store_commit(remeasurement->spec->store);
}

bool remeasure_round(Remeasurement *remeasurement, Targets targets) {
    Devices devices = devices_with_pending(remeasurement);
    if (!devices.count)
        return false;
    RunSpec scratch = run_spec_open_scratch(remeasurement->spec, devices, choose_pending, remeasurement);
    scratch.targets = targets;
    run_execute(&scratch, remeasurement->arena);
    add_round_results(remeasurement, scratch.store);
    store_close(scratch.store);
    return true;
}
