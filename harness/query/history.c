#include "query/history.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#include "base/string_set.h"
#include "store/annotations.h"
#include "store/catalog.h"
#include "store/history_rows.h"

/* Runs measured within this time of each other share whatever disturbs the machine. */
static constexpr double TIME_WINDOW_DAYS = 1.0 / 24;

bool config_key_equal(ConfigKey left, ConfigKey right) {
    return text_equal(left.config, right.config) && text_equal(left.local_size, right.local_size);
}

const char *change_kind_name(ChangeKind kind) {
    static const char *const names[] = {"slower", "faster", "returned", "accepted", "driver", "source"};
    return names[kind];
}

uint64_t history_source(const char *source_hash, const char *data_hash) {
    uint64_t hash = source_hash ? XXH3_64bits(source_hash, strlen(source_hash)) : 0;
    return data_hash ? XXH3_64bits_withSeed(data_hash, strlen(data_hash), hash) : hash;
}

HistoryDevice *history_device(const History *history, const char *device_id) {
    for (size_t i = 0; i < history->device_count; i++)
        if (text_equal(history->devices[i].device_id, device_id))
            return &history->devices[i];
    return nullptr;
}

HistorySeries *history_series(const HistoryDevice *device, const ProblemRecord *problem) {
    for (size_t i = 0; device && i < device->series_count; i++) {
        const Workload *workload = device->series[i].workload;
        if (text_equal(workload->benchmark, problem->benchmark) &&
            text_equal(workload->size, problem->size) && text_equal(workload->suite, problem->suite))
            return &device->series[i];
    }
    return nullptr;
}

/* A finished problem of the device and night that are being replayed. */
typedef struct {
    int64_t id;
    size_t series;
    uint64_t source;
    bool is_given;
} NightProblem;

/* The state of history_replay(). */
typedef struct {
    Store *store;
    Arena *arena;
    History *history;
    int64_t *benchmarks; /* Indexed by workload id: a number that all sizes of one benchmark share. */
    int night, time_window;
    const HistoryRunRow *run; /* The run of that night. */
    HistoryDevice *device;    /* The device that is being replayed. */
    NightProblem *problems;   /* It has room for one of each workload. */
    size_t problem_count;
} HistoryReplay;

static void add_change(HistoryReplay *replay, ChangeKind kind, const HistoryDevice *device,
                       const Workload *workload) {
    History *history = replay->history;
    *ARENA_PUSH(replay->arena, history->changes, history->change_count) =
        (Change){kind, device->device_id, workload, &history->runs[replay->night], NAN};
}

/* Returns the number of the workload's series. */
static size_t find_or_add_series(HistoryReplay *replay, HistoryDevice *device, size_t workload) {
    if (!device->series_of[workload]) {
        *ARENA_PUSH(replay->arena, device->series, device->series_count) = (HistorySeries){
            .workload = &replay->history->workloads.items[workload],
            .first_night = replay->night,
            .seen_night = NEVER,
            .timed_night = NEVER,
            .pinned_night = NEVER,
            .swept_night = NEVER,
            .edited_night = NEVER,
        };
        device->series_of[workload] = device->series_count;
        device_detector_add_series(device->best, replay->benchmarks[workload]);
        if (device->pinned != device->best)
            device_detector_add_series(device->pinned, replay->benchmarks[workload]);
    }
    return device->series_of[workload] - 1;
}

/* Returns the time of the pinned configuration, or 0 if it failed. If it was not measured at all, the winner
 * is pinned in its place. */
static double pinned_time_ns(Store *store, HistorySeries *series, int64_t problem) {
    bool differs = series->pinned.config && series->pinned.config != series->winner.config;
    double time_ns =
        differs ? store_trial_time_ns(store, problem, series->pinned.config, series->pinned.local_size)
                : (double)NAN;
    if (!isnan(time_ns))
        return time_ns;
    series->pinned = series->winner;
    return series->winner_ns;
}

/* Where the winner is the pinned configuration, the two share their texts, so comparing pointers tells
 * whether they differ. */
static void record_winner(HistoryReplay *replay, HistoryDevice *device, const NightProblem *problem,
                          ConfigKey winner) {
    HistorySeries *series = &device->series[problem->series];
    if (config_key_equal(winner, series->pinned))
        series->winner = series->pinned;
    else if (!config_key_equal(winner, series->winner))
        series->winner = (ConfigKey){arena_text(replay->arena, winner.config),
                                     arena_text(replay->arena, winner.local_size)};
    series->pinned_ns = pinned_time_ns(replay->store, series, problem->id);

    uint64_t source = problem->source;
    if (source && series->source && source != series->source) {
        if (series->edited_night != series->timed_night)
            add_change(replay, CHANGE_SOURCE, device, series->workload);
        series->edited_night = replay->night;
    }
    series->source = source;
    series->timed_night = replay->night;
    if (series->pinned_ns > 0)
        series->pinned_night = replay->night;
    if (!problem->is_given) {
        series->swept_night = replay->night;
        series->swept_source = source;
        series->swept_driver = device->driver;
    }
}

static int compare_problem_ids(const void *left, const void *right) {
    int64_t first = ((const NightProblem *)left)->id, second = ((const NightProblem *)right)->id;
    return (first > second) - (first < second);
}

static void collect_problem(void *context, const FinishedProblemRow *row) {
    HistoryReplay *replay = context;
    replay->problems[replay->problem_count++] =
        (NightProblem){row->id, find_or_add_series(replay, replay->device, row->workload),
                       history_source(row->source_hash, row->data_hash), row->is_given};
}

/* Updates each series from the night's result. `device_row` is the id of the device's record in that run. */
static void read_problems(HistoryReplay *replay, HistoryDevice *device, int64_t device_row) {
    replay->device = device;
    replay->problem_count = 0;
    store_each_finished_problem(replay->store, device_row, collect_problem, replay);
    qsort(replay->problems, replay->problem_count, sizeof *replay->problems, compare_problem_ids);
    WinnerCursor winners = {};
    for (size_t i = 0; i < replay->problem_count; i++) {
        const NightProblem *problem = &replay->problems[i];
        WinnerRow winner = store_next_winner(replay->store, &winners, problem->id);
        HistorySeries *series = &device->series[problem->series];
        series->seen_night = replay->night;
        series->had_same_sizes |= replay->run->has_same_sizes;
        series->had_same_targets |= replay->run->has_same_sizes && replay->run->has_same_targets;
        series->winner_ns = winner.median_ns;
        if (series->winner_ns > 0 || series->excuse == EXCUSED_ABSENCE)
            series->excuse = EXCUSED_NOTHING;
        if (series->winner_ns > 0)
            record_winner(replay, device, problem, (ConfigKey){winner.config, winner.local_size});
    }
    store_close_winners(&winners);
}

/* Most devices never need a second detector, so it is made on the first night on which a winner is not the
 * pinned configuration. */
static void split_detectors(HistoryReplay *replay, HistoryDevice *device) {
    for (size_t i = 0; i < device->series_count && device->pinned == device->best; i++) {
        const HistorySeries *series = &device->series[i];
        if (series->timed_night == replay->night && series->pinned.config != series->winner.config) {
            device->pinned = ARENA_NEW(replay->arena, DeviceDetector, 1);
            *device->pinned = device_detector_copy(device->best);
        }
    }
}

static void feed_detector(HistoryReplay *replay, HistoryDevice *device, DeviceDetector *detector,
                          Ids rechecked) {
    for (size_t i = 0; i < device->series_count; i++) {
        const HistorySeries *series = &device->series[i];
        if (series->timed_night != replay->night)
            continue;
        detector->series[i].time_ns = detector == device->best ? series->winner_ns : series->pinned_ns;
        detector->series[i].is_edited = series->edited_night == replay->night;
    }
    for (size_t i = 0; i < rechecked.count; i++) {
        size_t number = device->series_of[rechecked.items[i]];
        if (number)
            detector->series[number - 1].is_confirmed = true;
    }
}

/* Pins each winner that is clearly faster than a pinned configuration which has not slowed down. */
static void move_pins(const HistoryReplay *replay, HistoryDevice *device) {
    for (size_t i = 0; i < device->series_count; i++) {
        HistorySeries *series = &device->series[i];
        if (series->timed_night == replay->night && device->pinned->series[i].detector.side <= 0 &&
            device->pinned->common.side <= 0 &&
            series->pinned_ns > series->winner_ns * (1 + DETECTOR_LEAST_CHANGE))
            series->pinned = series->winner;
    }
}

static void detect_shifts(HistoryReplay *replay, HistoryDevice *device, int64_t device_row,
                          bool driver_changed) {
    Ids rechecked = store_rechecked_workloads(replay->store, replay->arena, device_row);
    split_detectors(replay, device);
    feed_detector(replay, device, device->best, rechecked);
    device_detector_add_night(device->best, replay->night, replay->time_window, driver_changed);
    if (device->pinned == device->best)
        return;
    feed_detector(replay, device, device->pinned, rechecked);
    device_detector_add_night(device->pinned, replay->night, replay->time_window, driver_changed);
    move_pins(replay, device);
}

/* `workload` is an id, or 0 for the whole device. */
static void replay_acceptance(HistoryReplay *replay, HistoryDevice *device, size_t workload) {
    if (workload && !device->series_of[workload])
        return;
    size_t number = workload ? device->series_of[workload] - 1 : WHOLE_DEVICE;
    add_change(replay, CHANGE_ACCEPTED, device, workload ? device->series[number].workload : nullptr);
    device_detector_accept(device->best, number);
    if (!workload) {
        device_detector_accept(device->pinned, number);
        return;
    }
    HistorySeries *series = &device->series[number];
    series->excuse = series->seen_night == replay->night ? EXCUSED_FAILURE : EXCUSED_ABSENCE;
    series->pinned = series->winner;
    series->pinned_night = series->timed_night;
    device->pinned->series[number] = device->best->series[number];
}

static HistoryDevice *find_or_add_device(HistoryReplay *replay, const char *device_id) {
    History *history = replay->history;
    HistoryDevice *device = history_device(history, device_id);
    if (device)
        return device;
    device = ARENA_PUSH(replay->arena, history->devices, history->device_count);
    device->device_id = device_id;
    device->series_of = ARENA_NEW(replay->arena, size_t, history->workloads.count);
    device->best = device->pinned = ARENA_NEW(replay->arena, DeviceDetector, 1);
    device->best->arena = replay->arena;
    return device;
}

/* `takes_turns` says that this night has none of the last run's devices, although an earlier night had some.
 */
static void replay_device(HistoryReplay *replay, const DeviceRecord *record, bool takes_turns) {
    HistoryDevice *device = find_or_add_device(replay, record->device_id);
    bool driver_changed = record->driver && device->driver && !text_equal(record->driver, device->driver);
    /* Without a selection to go by, a device is expected unless it takes turns with the last run's. */
    device->is_expected = replay->run->last_has_selection
                              ? device->is_expected || replay->run->has_same_device_option
                              : !takes_turns;
    device->name = record->name;
    device->type = record->type;
    device->platform = record->platform;
    device->driver = record->driver;
    device->seen_night = replay->night;
    if (driver_changed)
        add_change(replay, CHANGE_DRIVER, device, nullptr);
    read_problems(replay, device, record->id);
    detect_shifts(replay, device, record->id, driver_changed);
}

static void replay_night(HistoryReplay *replay, bool takes_turns) {
    DeviceRecords records = store_devices_of_run(replay->store, replay->arena, replay->run->id);
    for (size_t i = 0; i < records.count; i++)
        replay_device(replay, &records.items[i], takes_turns);
    size_t count;
    const AcceptanceKey *accepted =
        store_acceptance_keys(replay->store, replay->arena, replay->run->id, &count);
    for (size_t i = 0; i < count; i++) {
        HistoryDevice *device = history_device(replay->history, accepted[i].device_id);
        if (device)
            replay_acceptance(replay, device, accepted[i].workload);
    }
}

static void replay_nights(HistoryReplay *replay, int64_t last_run) {
    History *history = replay->history;
    const HistoryRunRow *runs =
        store_history_runs(replay->store, replay->arena, last_run, &history->run_count);
    history->runs = ARENA_NEW(replay->arena, RunRecord, history->run_count);
    double window_start_day = -INFINITY;
    bool has_shared_device = false;
    for (size_t night = 0; night < history->run_count; night++) {
        const HistoryRunRow *run = &runs[night];
        replay->night = (int)night;
        replay->run = run;
        history->runs[night] =
            (RunRecord){.id = run->id, .started_at = run->started_at, .origin = run->origin};
        if (run->origin == ORIGIN_IMPORTED || !(run->julian_day - window_start_day < TIME_WINDOW_DAYS)) {
            window_start_day = run->julian_day;
            replay->time_window++;
        }
        has_shared_device |= run->shares_device;
        replay_night(replay, has_shared_device && !run->shares_device);
    }
}

static int64_t *number_benchmarks(Arena *arena, Workloads workloads) {
    int64_t *numbers = ARENA_NEW(arena, int64_t, workloads.count);
    StringSet names = {};
    for (size_t id = 0; id < workloads.count; id++) {
        const Workload *workload = &workloads.items[id];
        if (!workload->suite)
            continue;
        /* The length keeps the name unique even if a suite's name has a slash in it. */
        const char *name =
            arena_format(arena, "%zu %s/%s", strlen(workload->suite), workload->suite, workload->benchmark);
        numbers[id] = (int64_t)string_set_add(arena, &names, name);
    }
    return numbers;
}

static void add_shift_changes(History *history, Arena *arena, const HistoryDevice *device) {
    for (size_t i = 0; i < device->best->event_count; i++) {
        ShiftEvent event = device->best->events[i];
        ChangeKind kind = isnan(event.ratio) ? CHANGE_RETURNED
                          : event.ratio > 1  ? CHANGE_SLOWER
                                             : CHANGE_FASTER;
        const Workload *workload =
            event.series == WHOLE_DEVICE ? nullptr : device->series[event.series].workload;
        *ARENA_PUSH(arena, history->changes, history->change_count) =
            (Change){kind, device->device_id, workload, &history->runs[event.night], event.ratio};
    }
}

History *history_replay(Store *store, Arena *arena, const RunRecord *run) {
    History *history = ARENA_NEW(arena, History, 1);
    store_begin_snapshot(store);
    history->workloads = store_workloads(store, arena);
    HistoryReplay replay = {
        .store = store,
        .arena = arena,
        .history = history,
        .benchmarks = number_benchmarks(arena, history->workloads),
        .problems = ARENA_NEW(arena, NightProblem, history->workloads.count),
    };
    replay_nights(&replay, run->id);
    store_end_snapshot(store);
    for (size_t i = 0; i < history->device_count; i++)
        add_shift_changes(history, arena, &history->devices[i]);
    return history;
}
