#include "store/history_night.h"

#include <math.h>

#include "store/sql.h"

static const char *text_at(sqlite3_stmt *row, int column) {
    return sql_view(row, column);
}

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
        watch_add_series(device->best, replay->benchmarks[workload]);
        if (device->pinned != device->best)
            watch_add_series(device->pinned, replay->benchmarks[workload]);
    }
    return device->series_of[workload] - 1;
}

/* 0 where the pinned configuration failed. Where it was not measured at all, the winner takes its place. */
static double pinned_time(Store *store, HistorySeries *series, int64_t problem) {
    double time_ns = NAN;
    if (series->pinned.config && series->pinned.config != series->winner.config) {
        sqlite3_stmt *row =
            sql_query(store, "SELECT median_ns FROM trials WHERE (problem, config, local_size) = (?, ?, ?)",
                      "itt", problem, series->pinned.config, series->pinned.local_size);
        while (sql_next(store, row))
            time_ns = sqlite3_column_double(row, 0);
    }
    if (!isnan(time_ns))
        return time_ns;
    series->pinned = series->winner;
    return series->winner_ns;
}

enum { WORKLOAD, TIME, CONFIG, LOCAL, SOURCE_HASH, DATA_HASH, IS_GIVEN, PROBLEM };

static void read_winner(Replay *replay, HistoryDevice *device, size_t number, sqlite3_stmt *row) {
    HistorySeries *series = &device->series[number];
    ConfigKey winner = {text_at(row, CONFIG), text_at(row, LOCAL)};
    if (config_key_equal(winner, series->pinned))
        series->winner = series->pinned;
    else if (!config_key_equal(winner, series->winner))
        series->winner = (ConfigKey){arena_text(replay->arena, winner.config),
                                     arena_text(replay->arena, winner.local_size)};
    series->pinned_ns = pinned_time(replay->store, series, sqlite3_column_int64(row, PROBLEM));

    uint64_t source = history_source(text_at(row, SOURCE_HASH), text_at(row, DATA_HASH));
    if (source && series->source && source != series->source) {
        if (series->edited_night != series->timed_night)
            replay_change(replay, CHANGE_SOURCE, device, series->workload);
        series->edited_night = replay->night;
    }
    series->source = source;
    series->timed_night = replay->night;
    if (series->pinned_ns > 0)
        series->pinned_night = replay->night;
    if (!sqlite3_column_int(row, IS_GIVEN)) {
        series->swept_night = replay->night;
        series->swept_source = source;
        series->swept_driver = device->driver;
    }
}

static void read_problems(Replay *replay, HistoryDevice *device, int64_t device_row) {
    sqlite3_stmt *row = sql_query(
        replay->store,
        "SELECT workload, median_ns, config, local_size, source_hash, data_hash, strategy = 'given', p.id"
        " FROM problems p LEFT JOIN trials t ON t.problem = p.id AND is_best WHERE device = ? AND "
        "is_finished",
        "i", device_row);
    while (sql_next(replay->store, row)) {
        size_t number = series_number(replay, device, (size_t)sqlite3_column_int64(row, WORKLOAD));
        HistorySeries *series = &device->series[number];
        series->seen_night = replay->night;
        series->had_same_sizes |= replay->has_same_sizes;
        series->had_same_targets |= replay->has_same_targets;
        series->winner_ns = sqlite3_column_double(row, TIME);
        if (series->winner_ns > 0 || series->excuse == EXCUSED_ABSENCE)
            series->excuse = EXCUSED_NOTHING;
        if (series->winner_ns > 0)
            read_winner(replay, device, number, row);
    }
}

/* Most devices never need a second watch, so it is made on the first night that tells the two apart. */
static void split_watch(Replay *replay, HistoryDevice *device) {
    for (size_t i = 0; i < device->series_count && device->pinned == device->best; i++) {
        const HistorySeries *series = &device->series[i];
        if (series->timed_night == replay->night && series->pinned.config != series->winner.config) {
            device->pinned = ARENA_NEW(replay->arena, Watch, 1);
            *device->pinned = watch_copy(device->best);
        }
    }
}

static void feed_watch(Replay *replay, HistoryDevice *device, Watch *watch, int64_t device_row) {
    for (size_t i = 0; i < device->series_count; i++) {
        const HistorySeries *series = &device->series[i];
        if (series->timed_night != replay->night)
            continue;
        watch->series[i].time_ns = watch == device->best ? series->winner_ns : series->pinned_ns;
        watch->series[i].is_edited = series->edited_night == replay->night;
    }
    sqlite3_stmt *row =
        sql_query(replay->store, "SELECT workload FROM rechecks WHERE device = ?", "i", device_row);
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
            series->pinned_ns > series->winner_ns * (1 + TRACK_LEAST_CHANGE))
            series->pinned = series->winner;
    }
}

void replay_device(Replay *replay, HistoryDevice *device, int64_t row, bool driver_changed) {
    read_problems(replay, device, row);
    split_watch(replay, device);
    feed_watch(replay, device, device->best, row);
    watch_add_night(device->best, replay->night, replay->spell, driver_changed);
    if (device->pinned == device->best)
        return;
    feed_watch(replay, device, device->pinned, row);
    watch_add_night(device->pinned, replay->night, replay->spell, driver_changed);
    move_pins(replay, device);
}

void replay_acceptance(Replay *replay, HistoryDevice *device, size_t workload) {
    if (workload && !device->series_of[workload])
        return;
    size_t number = workload ? device->series_of[workload] - 1 : WATCH_DEVICE;
    replay_change(replay, CHANGE_ACCEPTED, device, workload ? device->series[number].workload : NULL);
    watch_accept(device->best, number);
    if (!workload) {
        watch_accept(device->pinned, number);
        return;
    }
    HistorySeries *series = &device->series[number];
    series->excuse = series->seen_night == replay->night ? EXCUSED_FAILURE : EXCUSED_ABSENCE;
    series->pinned = series->winner;
    series->pinned_night = series->timed_night;
    device->pinned->series[number] = device->best->series[number];
}
