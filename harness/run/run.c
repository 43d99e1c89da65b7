#include "run/run.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/host.h"
#include "base/utf8.h"
#include "model/settings.h"
#include "report/summary/progress.h"
#include "run/lock.h"
#include "run/review.h"
#include "run/sweep.h"
#include "store/invalidate.h"
#include "store/resume.h"
#include "store/write.h"

enum { MOST_RACE_PASSES = 16 };

/* One benchmark on one device. */
typedef struct {
    const Target *target;
    Suite *suite;
    const char *benchmark;
    Outline outline;
    double weight; /* of each of its problems, for the progress bar */
} Item;

typedef struct {
    const Device *device;
    Item *items;
    size_t count;
    double programs;
} Agenda;

static struct {
    Store *store;
    int64_t run;
} unfinished;

static void mark_interrupted(void) {
    if (!unfinished.store)
        return;
    progress_stop();
    store_abandon_run(unfinished.store, unfinished.run);
    note("run %lld is unfinished. Its results are kept, and the same command with --resume goes on.",
         (long long)unfinished.run);
}

/* Most faults in a benchmark's functions show at its first configuration. */
static void rehearse(const Item *item) {
    Arena arena = {};
    Setting values[SPACE_MOST_AXES];
    space_values(&(Space){.axes = item->outline.axes, .axis_count = item->outline.axis_count}, 0, values);
    Point point = {item->benchmark, item->outline.sizes[0], {values, item->outline.axis_count}};
    suite_describe(item->suite, &arena, point.benchmark, point.size);
    if (!item->outline.skip && suite_allows(item->suite, point))
        suite_plan(item->suite, &arena, point, 0);
    arena_free(&arena);
}

static void add_item(const RunSpec *spec, Arena *arena, Agenda *agenda, Item *item) {
    Outline outline = item->outline = suite_outline(item->suite, arena, item->benchmark, spec->sets);
    if (!item->target->file.is_builtin)
        rehearse(item);
    if (!item->target->file.is_builtin && spec->selection && !outline.skip)
        suite_require_live_axes(item->suite, item->benchmark, spec->sets);
    double programs = 1, configurations = 1, most = (double)effort_rules[spec->effort].small_space;
    for (size_t i = 0; i < outline.axis_count; i++) {
        programs *= outline.axes[i].forces_build ? (double)outline.axes[i].count : 1;
        configurations *= (double)outline.axes[i].count;
    }
    item->weight = outline.skip ? 0 : 8 + fmin(configurations, most);
    agenda->programs += outline.skip ? 0 : programs;
    *ARENA_PUSH(arena, agenda->items, agenda->count) = *item;
}

/* Reads every suite for the device before anything is measured, so that a fault in one shows at once. */
static Agenda draw_up(const RunSpec *spec, Arena *arena, const Device *device) {
    Agenda agenda = {.device = device};
    for (size_t i = 0; i < spec->targets.count; i++) {
        const Target *target = &spec->targets.items[i];
        Suite *suite = suite_open(&target->file, device, spec->effort);
        const SuiteContents *contents = suite_contents(suite);
        for (size_t j = 0; j < contents->count; j++)
            if (target_includes(target, contents->names[j]))
                add_item(spec, arena, &agenda,
                         &(Item){.target = target, .suite = suite, .benchmark = contents->names[j]});
    }
    return agenda;
}

static void check_sets(const RunSpec *spec, Arena *arena, const Agenda *agendas) {
    Strings names = {};
    for (const Agenda *agenda = agendas; agenda < agendas + spec->devices.count; agenda++)
        for (size_t i = 0; i < agenda->count; i++)
            for (size_t j = 0; j < agenda->items[i].outline.names.count; j++)
                *ARENA_PUSH(arena, names.items, names.count) = agenda->items[i].outline.names.items[j];
    for (size_t i = 0; i < spec->sets.count; i++) {
        const char *set = spec->sets.items[i], *name = arena_bytes(arena, set, strcspn(set, "="));
        bool is_known = false;
        for (size_t j = 0; j < names.count; j++)
            is_known |= text_equal(names.items[j], name);
        if (!is_known)
            fail(EXIT_USAGE, "--set %s: no chosen benchmark has a size or axis '%s'%s", set, name,
                 names.count ? arena_format(arena, "; did you mean '%s'?",
                                            text_nearest(name, names.items, names.count))
                             : "");
    }
}

static void store_suite_answer(Store *store, int64_t device_row, const Item *item) {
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
        timed.count ? suite_answer(item->suite, &arena, (Evidence){timed, sizes, configs, metrics}) : nullptr;
    if (answer)
        store_put_answer(store, device_row, item->target->file.name, answer);
    arena_free(&arena);
}

/* `shared` has what all the contests of its device have. */
static void measure_item(Arena *arena, const Item *item, Contest shared) {
    const char *title = utf8_make_printable(
        arena_format(arena, "%s/%s on %s", item->target->file.name, item->benchmark, shared.device->name),
        false);
    Usage usage = usage_open(arena, &item->outline);
    shared.file = &item->target->file;
    shared.suite = item->suite;
    shared.outline = &item->outline;
    shared.benchmark = item->benchmark;
    shared.usage = &usage;
    progress_title(title);
    for (size_t i = 0; i < item->outline.size_count; i++) {
        Contest contest = shared;
        contest.size = item->outline.sizes[i];
        progress_next(item->weight);
        contest_run(&contest);
    }
    usage_remark(&usage, shared.spec->sets, title);
}

static void measure_device(const RunSpec *spec, Arena *arena, int64_t run, const Agenda *agenda) {
    const Device *device = agenda->device;
    int lock = lock_device(device);
    DeviceRecord record = {0,
                           device->device_id,
                           device->hardware_id,
                           device->platform,
                           device->name,
                           device->driver,
                           device->type,
                           json_compact(arena, device_facts(arena, device))};
    int64_t first_worker = spec->resumed ? store_resume_device(spec->store, run, &record) : 0;
    store_put_device(spec->store, run, &record);
    WorkerPool *workers = worker_pool_open(device, spec->deadlines, agenda->programs);
    for (const Item *item = agenda->items; item < agenda->items + agenda->count; item++) {
        measure_item(arena, item,
                     (Contest){.spec = spec,
                               .device = device,
                               .workers = workers,
                               .run = run,
                               .device_row = record.id,
                               .first_worker = first_worker});
        if (item + 1 == agenda->items + agenda->count || item[1].suite != item->suite) {
            /* A share of the configurations answers nothing. */
            if (suite_contents(item->suite)->has_answer && !spec->admits)
                store_suite_answer(spec->store, record.id, item);
            suite_close(item->suite);
        }
    }
    worker_pool_close(workers);
    if (lock >= 0)
        close(lock);
}

static RunRecord *begin_run(const RunSpec *spec, Arena *arena) {
    static bool is_watching;
    RunRecord *run = ARENA_NEW(arena, RunRecord, 1);
    if (spec->resumed) {
        *run = *spec->resumed;
        const char *missing = store_missing_device(spec->store, arena, run->id, spec->devices);
        if (missing)
            fail(EXIT_ENVIRONMENT, "run %lld cannot go on without its device %s. Try 'clsweep doctor'.",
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
    if (spec->selection) { /* else it is a scratch pass, on behalf of another run */
        unfinished.store = spec->store;
        unfinished.run = run->id;
    }
    is_watching = is_watching || atexit(mark_interrupted) == 0;
    return run;
}

RunRecord *run_measure(const RunSpec *spec, Arena *arena) {
    Agenda *agendas = ARENA_NEW(arena, Agenda, spec->devices.count);
    double weight = 0;
    for (size_t i = 0; i < spec->devices.count; i++) {
        agendas[i] = draw_up(spec, arena, &spec->devices.items[i]);
        for (size_t j = 0; j < agendas[i].count; j++)
            weight += agendas[i].items[j].weight * (double)agendas[i].items[j].outline.size_count;
    }
    check_sets(spec, arena, agendas);
    RunRecord *run = begin_run(spec, arena);
    if (!spec->is_quiet)
        progress_start(weight);
    for (size_t i = 0; i < spec->devices.count; i++)
        measure_device(spec, arena, run->id, &agendas[i]);
    progress_stop();
    return run;
}

/* A race that shows late takes away wins that were given earlier. Those problems are resumed, so that their
 * next best is confirmed in turn; that may show another race. */
static void replace_racing_winners(const RunSpec *spec, RunRecord *run) {
    Arena arena = {};
    RunSpec again = *spec;
    again.resumed = run;
    again.is_quiet = true;
    invalidate_disputes(spec->store, run->id);
    for (int pass = 0; pass < MOST_RACE_PASSES && invalidate_races(spec->store, run->id) &&
                       store_count_unfinished(spec->store, run->id);
         pass++)
        run_measure(&again, &arena);
    arena_free(&arena);
}

void run_complete(const RunSpec *spec, RunRecord *run) {
    if (spec->selection) {
        replace_racing_winners(spec, run);
        review_add_doubts(spec->store, run->id);
    }
    store_complete_run(spec->store, run->id);
    run->state = RUN_COMPLETE;
    if (unfinished.store == spec->store)
        unfinished.store = nullptr;
}

const RunRecord *run_execute(const RunSpec *spec, Arena *arena) {
    RunRecord *run = run_measure(spec, arena);
    run_complete(spec, run);
    return run;
}
