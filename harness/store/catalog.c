#include "store/catalog.h"

#include "store/sql.h"

DeviceRuns store_device_runs(Store *store, Arena *arena, bool with_indices) {
    DeviceRuns device_runs = {};
    sqlite3_stmt *row = SQL_QUERY(
        store,
        "SELECT r.id, d.id, device_id, name, type, platform, label, origin, clsweep_version IS NOT NULL,"
        " iif(?1 AND json_valid(facts), json_extract(facts, '$.platform_index') || ':' ||"
        "  json_extract(facts, '$.device_index'), NULL)"
        " FROM devices d JOIN runs r ON r.id = d.run"
        " ORDER BY state = 'complete' DESC, started_at DESC, r.id DESC, d.id",
        with_indices);
    while (sql_next(store, row))
        *ARENA_PUSH(arena, device_runs.items, device_runs.count) = (DeviceRun){
            .run = sqlite3_column_int64(row, 0),
            .device = sqlite3_column_int64(row, 1),
            .names = {.device_id = sql_text(arena, row, 2),
                      .name = sql_text(arena, row, 3),
                      .type = sql_text(arena, row, 4),
                      .platform = sql_text(arena, row, 5),
                      .indices = sql_text(arena, row, 9)},
            .label = sql_text(arena, row, 6),
            .origin = sql_run_origin(row, 7),
            .is_by_clsweep = sqlite3_column_int(row, 8),
        };
    return device_runs;
}

DeviceRecords store_devices_of_run(Store *store, Arena *arena, int64_t run) {
    DeviceRecords devices = {};
    sqlite3_stmt *row = SQL_QUERY(
        store, "SELECT id, device_id, name, driver, type, platform FROM devices WHERE run = ? ORDER BY id",
        run);
    while (sql_next(store, row))
        *ARENA_PUSH(arena, devices.items, devices.count) = (DeviceRecord){
            .id = sqlite3_column_int64(row, 0),
            .device_id = sql_text(arena, row, 1),
            .name = sql_text(arena, row, 2),
            .driver = sql_text(arena, row, 3),
            .type = sql_text(arena, row, 4),
            .platform = sql_text(arena, row, 5),
        };
    return devices;
}

Workloads store_workloads(Store *store, Arena *arena) {
    Workloads workloads = {};
    sqlite3_stmt *row = SQL_QUERY(store, "SELECT id, suite, benchmark, size FROM workloads ORDER BY id");
    while (sql_next(store, row)) {
        size_t id = (size_t)sqlite3_column_int64(row, 0);
        while (workloads.count < id)
            (void)ARENA_PUSH(arena, workloads.items, workloads.count);
        *ARENA_PUSH(arena, workloads.items, workloads.count) =
            (Workload){sql_text(arena, row, 1), sql_text(arena, row, 2), sql_text(arena, row, 3)};
    }
    return workloads;
}

int64_t store_workload_id(Store *store, const Workload *workload) {
    if (!workload)
        return 0;
    return SQL_RUN(store, "SELECT id FROM workloads WHERE (suite, benchmark, size) = (?, ?, ?)",
                   workload->suite, workload->benchmark, workload->size);
}

void store_each_problem(Store *store, int64_t device, void (*found)(void *, int64_t problem, size_t workload),
                        void *context) {
    sqlite3_stmt *row =
        SQL_QUERY(store, "SELECT id, workload FROM problems WHERE device = ? ORDER BY workload", device);
    while (sql_next(store, row))
        found(context, sqlite3_column_int64(row, 0), (size_t)sqlite3_column_int64(row, 1));
}
