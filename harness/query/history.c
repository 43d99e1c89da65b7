#include "query/history.h"

#include <math.h>
#include <string.h>
#include <xxhash.h>

#include "query/history_night.h"
#include "store/sql.h"

/* Runs measured within this time of each other share whatever disturbs the machine. */
static constexpr double SPELL_DAYS = 1.0 / 24;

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

static void read_workloads(Replay *replay) {
    History *history = replay->history;
    Arena *arena = replay->arena;
    history->workload_count = (size_t)SQL_RUN(replay->store, "SELECT max(id) FROM workloads") + 1;
    history->workloads = ARENA_NEW(arena, Workload, history->workload_count);
    replay->benchmarks = ARENA_NEW(arena, int64_t, history->workload_count);
    sqlite3_stmt *row = SQL_QUERY(
        replay->store,
        "SELECT id, suite, benchmark, size, min(id) OVER (PARTITION BY suite, benchmark) FROM workloads");
    while (sql_next(replay->store, row)) {
        int64_t id = sqlite3_column_int64(row, 0);
        history->workloads[id] =
            (Workload){id, sql_text(arena, row, 1), sql_text(arena, row, 2), sql_text(arena, row, 3)};
        replay->benchmarks[id] = sqlite3_column_int64(row, 4);
    }
}

static HistoryDevice *device_named(Replay *replay, const char *device_id) {
    History *history = replay->history;
    HistoryDevice *device = history_device(history, device_id);
    if (device)
        return device;
    device = ARENA_PUSH(replay->arena, history->devices, history->device_count);
    device->device_id = arena_text(replay->arena, device_id);
    device->series_of = ARENA_NEW(replay->arena, size_t, history->workload_count);
    device->best = device->pinned = ARENA_NEW(replay->arena, DeviceDetector, 1);
    device->best->arena = replay->arena;
    return device;
}

/* How a night's choice of devices compares with the last run's. */
typedef struct {
    bool is_known; /* the last run recorded its selection */
    bool is_same;
    bool runs_apart; /* it has none of the last run's devices, though an earlier night had */
} DeviceChoice;

static void replay_night(Replay *replay, const DeviceChoice *choice) {
    Store *store = replay->store;
    int64_t run = replay->history->runs[replay->night].id;
    sqlite3_stmt *row = SQL_QUERY(
        store, "SELECT id, device_id, name, driver, type, platform FROM devices WHERE run = ? ORDER BY id",
        run);
    while (sql_next(store, row)) {
        HistoryDevice *device = device_named(replay, sql_view(row, 1));
        const char *driver = sql_text(replay->arena, row, 3);
        bool driver_changed = driver && device->driver && !text_equal(driver, device->driver);
        /* Without a selection to go by, a device is expected unless it takes turns with the last run's. */
        device->is_expected = choice->is_known ? device->is_expected || choice->is_same : !choice->runs_apart;
        device->name = sql_text(replay->arena, row, 2);
        device->type = sql_text(replay->arena, row, 4);
        device->platform = sql_text(replay->arena, row, 5);
        device->driver = driver;
        device->seen_night = replay->night;
        if (driver_changed)
            replay_change(replay, CHANGE_DRIVER, device, nullptr);
        replay_device(replay, device, sqlite3_column_int64(row, 0), driver_changed);
    }
    row = SQL_QUERY(
        store, "SELECT device_id, workload FROM acceptances WHERE run = ? ORDER BY workload IS NULL", run);
    while (sql_next(store, row)) {
        HistoryDevice *device = history_device(replay->history, sql_view(row, 0));
        if (device)
            replay_acceptance(replay, device, (size_t)sqlite3_column_int64(row, 1));
    }
}

#define RUNS_UP_TO_LAST                                                                                     \
    " FROM runs last JOIN runs r USING (label, host) WHERE last.id = ? AND r.started_at <= last.started_at" \
    " AND (r.started_at, r.id) <= (last.started_at, last.id)"
#define SAME(key) " json_extract(r.selection, '$." key "') IS json_extract(last.selection, '$." key "')"
#define SAME_SIZES SAME("set") " AND" SAME("effort")
#define SAME_TARGETS " last.selection NOTNULL AND" SAME("targets")
#define SAME_DEVICES SAME("device")

static void replay_nights(Replay *replay, int64_t last) {
    History *history = replay->history;
    sqlite3_stmt *row = SQL_QUERY(
        replay->store,
        "SELECT r.id, r.started_at, r.origin, julianday(r.started_at)," SAME_SIZES "," SAME_TARGETS ","
        " last.selection NOTNULL," SAME_DEVICES ", EXISTS (SELECT 1 FROM devices a JOIN devices b"
        " USING (device_id) WHERE a.run = r.id AND b.run = last.id)" RUNS_UP_TO_LAST
        " ORDER BY r.started_at, r.id",
        last);
    double spell_began = -INFINITY;
    bool has_shared = false;
    for (; sql_next(replay->store, row); replay->night++) {
        RunRecord *run = &history->runs[replay->night];
        *run = (RunRecord){.id = sqlite3_column_int64(row, 0),
                           .started_at = sql_text(replay->arena, row, 1),
                           .origin = sql_run_origin(row, 2)};
        if (run->origin == ORIGIN_IMPORTED || !(sql_real(row, 3) - spell_began < SPELL_DAYS)) {
            spell_began = sql_real(row, 3);
            replay->spell++;
        }
        replay->has_same_sizes = sqlite3_column_int(row, 4);
        replay->has_same_targets = replay->has_same_sizes && sqlite3_column_int(row, 5);
        bool shares = sqlite3_column_int(row, 8);
        has_shared |= shares;
        replay_night(replay, &(DeviceChoice){sqlite3_column_int(row, 6), sqlite3_column_int(row, 7),
                                             has_shared && !shares});
    }
}

static void collect_events(History *history, Arena *arena, const HistoryDevice *device) {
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
    Replay replay = {.store = store, .arena = arena, .history = history};
    sql_script(store, "SAVEPOINT replay"); /* one snapshot, whatever is being added meanwhile */
    history->run_count = (size_t)SQL_RUN(store, "SELECT count(*)" RUNS_UP_TO_LAST, run->id);
    history->runs = ARENA_NEW(arena, RunRecord, history->run_count);
    read_workloads(&replay);
    replay_nights(&replay, run->id);
    sql_script(store, "RELEASE replay");
    for (size_t i = 0; i < history->device_count; i++)
        collect_events(history, arena, &history->devices[i]);
    return history;
}
