#include "run/run.h"

#include <stdlib.h>
#include <unistd.h>

#include "base/host.h"
#include "base/utf8.h"
#include "model/settings.h"
#include "query/resume.h"
#include "run/lock.h"
#include "run/run_doubts.h"
#include "run/sweep.h"
#include "run/work_list.h"
#include "store/discard_times.h"
#include "store/results.h"
#include "store/runs.h"

static constexpr int MOST_RACE_PASSES = 16;

/* The run to mark as interrupted if the process exits now. `store` is nullptr where there is none. */
static struct {
    Store *store;
    int64_t run;
    const ProgressCallbacks *progress;
} unfinished;

static void mark_interrupted(void) {
    if (!unfinished.store)
        return;
    unfinished.progress->stop();
    store_abandon_run(unfinished.store, unfinished.run);
    note("run %lld is unfinished. Its results are kept. To continue it, repeat the command with --resume.",
         (long long)unfinished.run);
}

/* Calls the suite's `answer` function on the device's swept results, and stores what it says. */
static void store_suite_answer(Store *store, int64_t device_row, const WorkItem *item) {
    Arena arena = {};
    Results all = store_results(store, &arena, (ResultScope){.device = device_row}), timed = {};
    for (size_t i = 0; i < all.count; i++)
        if (text_equal(all.rows[i].problem->suite, item->target->file.name) &&
            status_has_time(all.rows[i].trial.status) && !text_equal(all.rows[i].problem->strategy, "given"))
            *ARENA_PUSH(&arena, timed.rows, timed.count) = all.rows[i];
    Settings *sizes = ARENA_NEW(&arena, Settings, timed.count),
             *configs = ARENA_NEW(&arena, Settings, timed.count),
             *metrics = ARENA_NEW(&arena, Settings, timed.count);
    for (size_t i = 0; i < timed.count; i++) {
        sizes[i] = settings_from_json(&arena, timed.rows[i].problem->size);
        configs[i] = settings_from_json(&arena, timed.rows[i].trial.config);
        metrics[i] = settings_from_json(&arena, timed.rows[i].trial.metrics);
    }
    const char *answer =
        timed.count ? suite_conclusion(item->suite, &arena, (SuiteResults){timed, sizes, configs, metrics})
                    : nullptr;
    if (answer)
        store_put_answer(store, device_row, item->target->file.name, answer);
    arena_free(&arena);
}

/* Sweeps each size of one benchmark. `common` has the fields that all sweeps on its device share. */
static void measure_benchmark(Arena *arena, const WorkItem *item, Sweep common) {
    const ProgressCallbacks *progress = run_spec_progress(common.spec);
    const char *title = utf8_make_printable(
        arena_format(arena, "%s/%s on %s", item->target->file.name, item->benchmark, common.device->name),
        false);
    AllowedValues allowed_values = allowed_values_new(arena, &item->definition);
    common.file = &item->target->file;
    common.suite = item->suite;
    common.definition = &item->definition;
    common.benchmark = item->benchmark;
    common.allowed_values = &allowed_values;
    progress->begin_benchmark(title);
    for (size_t i = 0; i < item->definition.size_count; i++) {
        Sweep sweep = common;
        sweep.size = item->definition.sizes[i];
        progress->begin_problem(item->problem_work);
        sweep_run(&sweep);
    }
    allowed_values_warn_of_unused(&allowed_values, common.spec->sets, title);
}

static void measure_device(const RunSpec *spec, Arena *arena, int64_t run, const WorkList *list) {
    const Device *device = list->device;
    int lock = lock_device(device);
    DeviceRecord record = {.device_id = device->device_id,
                           .hardware_id = device->hardware_id,
                           .platform = device->platform,
                           .name = device->name,
                           .driver = device->driver,
                           .type = device->type,
                           .facts = json_compact(arena, device_facts(arena, device))};
    int64_t first_worker = spec->resumed ? resume_prepare_device(spec->store, run, &record) : 0;
    store_put_device(spec->store, run, &record);
    WorkerPool *workers = worker_pool_open(device, spec->deadlines, list->expected_programs);
    Sweep common = {.spec = spec,
                    .device = device,
                    .workers = workers,
                    .run = run,
                    .device_row = record.id,
                    .first_worker = first_worker};
    for (size_t i = 0; i < list->count; i++) {
        const WorkItem *item = &list->items[i];
        measure_benchmark(arena, item, common);
        bool ends_suite = i + 1 == list->count || item[1].suite != item->suite;
        /* A shard has only some of the configurations, so it cannot answer the suite's question. */
        if (ends_suite && suite_contents(item->suite)->has_conclusion && !spec->is_in_shard)
            store_suite_answer(spec->store, record.id, item);
        if (ends_suite)
            suite_close(item->suite);
    }
    worker_pool_close(workers);
    if (lock >= 0)
        close(lock);
}

static RunRecord *begin_run(const RunSpec *spec, Arena *arena) {
    static bool has_exit_handler;
    RunRecord *run = ARENA_NEW(arena, RunRecord, 1);
    if (spec->resumed) {
        *run = *spec->resumed;
        const char *missing = resume_missing_device(spec->store, arena, run->id, spec->devices);
        if (missing)
            fail(EXIT_ENVIRONMENT, "run %lld cannot continue without its device %s. Try 'clsweep doctor'.",
                 (long long)run->id, missing);
        store_set_run_state(spec->store, run->id, RUN_RUNNING);
    } else {
        *run = (RunRecord){.uuid = host_new_uuid(arena),
                           .state = RUN_RUNNING,
                           .label = spec->label ? spec->label : "",
                           .started_at = host_timestamp(arena),
                           .host = host_name(arena),
                           .origin = ORIGIN_MEASURED,
                           .clsweep_version = CLSWEEP_VERSION,
                           .selection = spec->selection};
        store_add_run(spec->store, run);
    }
    if (!run_spec_is_scratch(spec)) {
        unfinished.store = spec->store;
        unfinished.run = run->id;
        unfinished.progress = run_spec_progress(spec);
    }
    has_exit_handler = has_exit_handler || atexit(mark_interrupted) == 0;
    return run;
}

RunRecord *run_measure(const RunSpec *spec, Arena *arena) {
    const ProgressCallbacks *progress = run_spec_progress(spec);
    WorkList *lists = work_lists_open(spec, arena);
    double total_work = 0;
    for (size_t i = 0; i < spec->devices.count; i++)
        total_work += work_list_total_work(&lists[i]);
    RunRecord *run = begin_run(spec, arena);
    progress->start(total_work);
    for (size_t i = 0; i < spec->devices.count; i++)
        measure_device(spec, arena, run->id, &lists[i]);
    progress->stop();
    return run;
}

/* A data race that is found late in the run disqualifies that program where it has already won. Those
 * problems are resumed, so that their next best configuration is confirmed, which may reveal another race. */
static void replace_racing_winners(const RunSpec *spec, RunRecord *run) {
    Arena arena = {};
    RunSpec resuming = *spec;
    resuming.resumed = run;
    resuming.is_quiet = true;
    store_discard_disputed_times(spec->store, run->id);
    for (int pass = 0; pass < MOST_RACE_PASSES && store_discard_raced_times(spec->store, run->id) &&
                       store_count_unfinished(spec->store, run->id);
         pass++)
        run_measure(&resuming, &arena);
    arena_free(&arena);
}

void run_complete(const RunSpec *spec, RunRecord *run) {
    if (!run_spec_is_scratch(spec)) {
        replace_racing_winners(spec, run);
        run_doubts_add(spec->store, run->id);
    }
    store_complete_run(spec->store, run->id);
    run->state = RUN_COMPLETE;
    if (unfinished.store == spec->store)
        unfinished.store = nullptr;
}

void run_execute(const RunSpec *spec, Arena *arena) {
    run_complete(spec, run_measure(spec, arena));
}
