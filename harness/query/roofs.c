#include "query/roofs.h"

#include <math.h>

#include "store/sql.h"

/* What is wanted, ?1, is a suite, for its bandwidth from memory, or a suite/benchmark, for its operations. */
#define IS_WANTED " ?1 IN (w.suite, w.suite || '/' || w.benchmark)"

static double rate_in_visit(Store *store, int64_t device, const char *wanted) {
    double rate = NAN;
    sqlite3_stmt *row = SQL_QUERY(
        store,
        "SELECT max(coalesce(published_rate, iif(w.suite = ?1, bytes, coalesce(flops, items)) / median_ns))"
        " FROM problems p CROSS JOIN workloads w ON w.id = p.workload"
        " CROSS JOIN trials t ON t.problem = p.id AND t.is_best"
        " WHERE p.device = ?2 AND" IS_WANTED " AND (w.suite <> ?1 OR p.cache = 'exceeds')",
        wanted, device);
    while (sql_next(store, row))
        rate = sql_real(row, 0);
    return rate;
}

static double latest_rate(Store *store, const Result *result, const char *wanted) {
    double rate = rate_in_visit(store, result->device->id, wanted);
    if (!isnan(rate) || !SQL_RUN(store, "SELECT count(*) FROM workloads w WHERE" IS_WANTED, wanted))
        return rate;
    sqlite3_stmt *row = SQL_QUERY(store,
                                  "SELECT d.id FROM devices d JOIN runs r ON r.id = d.run"
                                  " WHERE device_id = ? AND origin = ? ORDER BY started_at DESC",
                                  result->device->device_id, run_origin_names[result->run->origin]);
    while (isnan(rate) && sql_next(store, row))
        rate = rate_in_visit(store, sqlite3_column_int64(row, 0), wanted);
    sqlite3_reset(row);
    return rate;
}

static double known_rate(Roofs *roofs, Store *store, const Result *result, const char *wanted) {
    for (size_t i = 0; i < roofs->count; i++) {
        const struct Roof *roof = &roofs->known[i];
        if (roof->store == store && roof->device == result->device->id && text_equal(roof->wanted, wanted))
            return roof->rate;
    }
    double rate = latest_rate(store, result, wanted);
    *ARENA_PUSH(roofs->arena, roofs->known, roofs->count) =
        (struct Roof){store, result->device->id, wanted, rate};
    return rate;
}

Roofline roofs_roofline(Roofs *roofs, Store *store, const Result *result, const char *roof) {
    if (!roof)
        return (Roofline){NAN, NAN};
    return (Roofline){known_rate(roofs, store, result, "stream"),
                      *roof ? known_rate(roofs, store, result, roof) : (double)NAN};
}
