#include "query/history_night.h"

#include <math.h>
#include <stdlib.h>

#include "store/sql.h"

void replay_change(Replay *replay, ChangeKind kind, const HistoryDevice *device, const Workload *workload) {
    History *history = replay->history;
    *ARENA_PUSH(replay->arena, history->changes, history->change_count) =
        (Change){kind, device->device_id, workload, &history->runs[replay->night], NAN};
}

static size_t series_number(Replay *replay, HistoryDevice *device, size_t workload) {
    if (!device->series_of[workload]) {
        *ARENA_PUSH(replay->arena, device->series, device->series_count) =
            (HistorySeries){&replay->history->workloads[workload],
                            NEVER,
                            NEVER,
                            NEVER,
                            NEVER,
                            .first_night = replay->night,
                            .edited_night = NEVER};
        device->series_of[workload] = device->series_count;
        device_detector_add_series(device->best, replay->benchmarks[workload]);
        if (device->pinned != device->best)
            device_detector_add_series(device->pinned, replay->benchmarks[workload]);
    }
    return device->series_of[workload] - 1;
}

/* 0 where the pinned configuration failed. Where it was not measured at all, the winner takes its place. */
static double pinned_time(Store *store, HistorySeries *series, int64_t problem) {
    double time_ns = NAN;
    if (series->pinned.config && series->pinned.config != series->winner.config) {
        sqlite3_stmt *row =
            SQL_QUERY(store, "SELECT median_ns FROM trials WHERE (problem, config, local_size) = (?, ?, ?)",
                      problem, series->pinned.config, series->pinned.local_size);
        while (sql_next(store, row))
            time_ns = sqlite3_column_double(row, 0);
    }
    if (!isnan(time_ns))
        return time_ns;
    series->pinned = series->winner;
    return series->winner_ns;
}

/* A finished problem of tonight. */
typedef struct Task {
    int64_t problem;
    size_t series;
    uint64_t source;
    bool is_given;
} Task;

static void take_winner(Replay *replay, HistoryDevice *device, const Task *task, ConfigKey winner) {
    HistorySeries *series = &device->series[task->series];
    if (config_key_equal(winner, series->pinned))
        series->winner = series->pinned;
    else if (!config_key_equal(winner, series->winner))
        series->winner = (ConfigKey){arena_text(replay->arena, winner.config),
                                     arena_text(replay->arena, winner.local_size)};
    series->pinned_ns = pinned_time(replay->store, series, task->problem);

    uint64_t source = task->source;
    if (source && series->source && source != series->source) {
        if (series->edited_night != series->timed_night)
            replay_change(replay, CHANGE_SOURCE, device, series->workload);
        series->edited_night = replay->night;
    }
    series->source = source;
    series->timed_night = replay->night;
    if (series->pinned_ns > 0)
        series->pinned_night = replay->night;
    if (!task->is_given) {
        series->swept_night = replay->night;
        series->swept_source = source;
        series->swept_driver = device->driver;
    }
}

static int by_problem(const void *left, const void *right) {
    int64_t first = ((const Task *)left)->problem, second = ((const Task *)right)->problem;
    return (first > second) - (first < second);
}

/* Fills `replay->tasks` in order of problem, and counts them. */
static size_t read_tasks(Replay *replay, HistoryDevice *device, int64_t device_row) {
    sqlite3_stmt *row =
        SQL_QUERY(replay->store,
                  "SELECT id, workload, source_hash, data_hash, strategy = 'given' FROM problems"
                  " WHERE device = ? AND is_finished",
                  device_row);
    if (!replay->tasks)
        replay->tasks = ARENA_NEW(replay->arena, Task, replay->history->workload_count);
    size_t count = 0;
    while (sql_next(replay->store, row))
        replay->tasks[count++] = (Task){
            sqlite3_column_int64(row, 0), series_number(replay, device, (size_t)sqlite3_column_int64(row, 1)),
            history_source(sql_view(row, 2), sql_view(row, 3)), sqlite3_column_int(row, 4)};
    qsort(replay->tasks, count, sizeof *replay->tasks, by_problem);
    return count;
}

/* A night's problems are mostly neighbours, and a step along the index of winners costs far less than the
 * search that a join makes for each. */
typedef struct {
    sqlite3_stmt *row;
    int64_t problem; /* of that row; INT64_MAX past the last */
} Winners;

static void step(Store *store, Winners *winners) {
    winners->problem = sql_next(store, winners->row) ? sqlite3_column_int64(winners->row, 0) : INT64_MAX;
}

static bool find_winner(Store *store, Winners *winners, int64_t problem) {
    if (winners->row && winners->problem < problem)
        step(store, winners);
    if (!winners->row || winners->problem < problem) {
        winners->row = SQL_QUERY(store,
                                 "SELECT problem, median_ns, config, local_size FROM trials"
                                 " WHERE is_best AND problem >= ? ORDER BY problem",
                                 problem);
        step(store, winners);
    }
    return winners->problem == problem;
}

static void read_problems(Replay *replay, HistoryDevice *device, int64_t device_row) {
    size_t count = read_tasks(replay, device, device_row);
    Winners winners = {};
    for (const Task *task = replay->tasks; task < replay->tasks + count; task++) {
        HistorySeries *series = &device->series[task->series];
        series->seen_night = replay->night;
        series->had_same_sizes |= replay->has_same_sizes;
        series->had_same_targets |= replay->has_same_targets;
        series->winner_ns =
            find_winner(replay->store, &winners, task->problem) ? sqlite3_column_double(winners.row, 1) : 0;
        if (series->winner_ns > 0 || series->excuse == EXCUSED_ABSENCE)
            series->excuse = EXCUSED_NOTHING;
        if (series->winner_ns > 0)
            take_winner(replay, device, task,
                        (ConfigKey){sql_view(winners.row, 2), sql_view(winners.row, 3)});
    }
    sqlite3_reset(winners.row);
}

/* Most devices never need a second watch, so it is made on the first night that tells the two apart. */
static void split_watch(Replay *replay, HistoryDevice *device) {
    for (size_t i = 0; i < device->series_count && device->pinned == device->best; i++) {
        const HistorySeries *series = &device->series[i];
        if (series->timed_night == replay->night && series->pinned.config != series->winner.config) {
            device->pinned = ARENA_NEW(replay->arena, DeviceDetector, 1);
            *device->pinned = device_detector_copy(device->best);
        }
    }
}

static void feed_watch(Replay *replay, HistoryDevice *device, DeviceDetector *watch, int64_t device_row) {
    for (size_t i = 0; i < device->series_count; i++) {
        const HistorySeries *series = &device->series[i];
        if (series->timed_night != replay->night)
            continue;
        watch->series[i].time_ns = watch == device->best ? series->winner_ns : series->pinned_ns;
        watch->series[i].is_edited = series->edited_night == replay->night;
    }
    sqlite3_stmt *row =
        SQL_QUERY(replay->store, "SELECT workload FROM rechecks WHERE device = ?", device_row);
    while (sql_next(replay->store, row)) {
        size_t number = device->series_of[sqlite3_column_int64(row, 0)];
        if (number)
            watch->series[number - 1].is_confirmed = true;
    }
}

static void move_pins(const Replay *replay, HistoryDevice *device) {
    for (size_t i = 0; i < device->series_count; i++) {
        HistorySeries *series = &device->series[i];
        if (series->timed_night == replay->night && device->pinned->series[i].track.side <= 0 &&
            device->pinned->device.side <= 0 &&
            series->pinned_ns > series->winner_ns * (1 + DETECTOR_LEAST_CHANGE))
            series->pinned = series->winner;
    }
}

void replay_device(Replay *replay, HistoryDevice *device, int64_t row, bool driver_changed) {
    read_problems(replay, device, row);
    split_watch(replay, device);
    feed_watch(replay, device, device->best, row);
    device_detector_add_night(device->best, replay->night, replay->spell, driver_changed);
    if (device->pinned == device->best)
        return;
    feed_watch(replay, device, device->pinned, row);
    device_detector_add_night(device->pinned, replay->night, replay->spell, driver_changed);
    move_pins(replay, device);
}

void replay_acceptance(Replay *replay, HistoryDevice *device, size_t workload) {
    if (workload && !device->series_of[workload])
        return;
    size_t number = workload ? device->series_of[workload] - 1 : WHOLE_DEVICE;
    replay_change(replay, CHANGE_ACCEPTED, device, workload ? device->series[number].workload : nullptr);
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
