#include "store/write.h"

#include "store/sql.h"

void store_add_run(Store *store, RunRecord *run) {
    run->id =
        SQL_INSERT(store,
                   "INSERT INTO runs (uuid, state, label, started_at, host, origin, source, clsweep_version,"
                   " selection) VALUES (?, ?, coalesce(?, ''), ?, coalesce(?, ''), ?, ?, ?, ?)",
                   "ttttttttt", run->uuid, run->state, run->label, run->started_at, run->host, run->origin,
                   run->source, run->clsweep_version, run->selection);
}

void store_set_run_state(Store *store, int64_t run, const char *state) {
    SQL_RUN(store, "UPDATE runs SET state = ? WHERE id = ?", "ti", state, run);
}

void store_put_device(Store *store, int64_t run, DeviceRecord *device) {
    device->id =
        SQL_RUN(store,
                "INSERT INTO devices (run, device_id, hardware_id, platform, name, driver, type, facts)"
                " VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8) ON CONFLICT DO UPDATE"
                " SET (hardware_id, platform, name, driver, type, facts) = (?3, ?4, ?5, ?6, ?7, ?8)"
                " RETURNING id",
                "ittttttt", run, device->device_id, device->hardware_id, device->platform, device->name,
                device->driver, device->type, device->facts);
}

static int64_t workload_of(Store *store, const ProblemRecord *problem) {
    int64_t id = SQL_RUN(store, "SELECT id FROM workloads WHERE (suite, benchmark, size) = (?, ?, ?)", "ttt",
                         problem->suite, problem->benchmark, problem->size);
    return id ? id
              : SQL_INSERT(store, "INSERT INTO workloads (suite, benchmark, size) VALUES (?, ?, ?)", "ttt",
                           problem->suite, problem->benchmark, problem->size);
}

#define PROBLEM_COLUMNS                                                                              \
    "about, bytes, flops, items, item, headline, roof, footprint_bytes, cache, clock, source_hash, " \
    "data_hash, strategy, space_size, is_featured, is_finished, inputs, outputs, lacks"
#define PROBLEM_VALUES \
    "?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13, ?14, ?15, ?16, ?17, ?18, ?19, ?20, ?21"

static sqlite3_stmt *with_problem(Store *store, const char *sql, int64_t device,
                                  const ProblemRecord *problem) {
    return sql_query(store, sql, "iitdddtbtdtttttdbbttt", device, workload_of(store, problem), problem->about,
                     problem->bytes, problem->flops, problem->items, problem->item, (int)problem->headline,
                     problem->roof, problem->footprint_bytes, problem->cache, problem->clock,
                     problem->source_hash, problem->data_hash, problem->strategy, problem->space_size,
                     problem->is_featured, problem->is_finished, problem->inputs, problem->outputs,
                     problem->lacks);
}

bool store_add_problem(Store *store, int64_t device, ProblemRecord *problem) {
    static const char sql[] = "INSERT INTO problems (device, workload, " PROBLEM_COLUMNS ")"
                              " VALUES (?1, ?2, " PROBLEM_VALUES ") ON CONFLICT DO NOTHING";
    store_begin(store);
    problem->id = sql_inserted(store, with_problem(store, sql, device, problem));
    store_commit(store);
    return problem->id;
}

void store_put_problem(Store *store, int64_t device, ProblemRecord *problem) {
    static const char sql[] = "UPDATE problems SET (" PROBLEM_COLUMNS ") = (" PROBLEM_VALUES ")"
                              " WHERE (device, workload) = (?1, ?2) RETURNING id";
    if (!store_add_problem(store, device, problem))
        problem->id = sql_finish(store, with_problem(store, sql, device, problem));
}

#define TRIAL_KEY "?1, coalesce(?2, '{}'), coalesce(?3, '')"
#define TRIAL_COLUMNS                                                                                   \
    "global_size, build_options, status, message, checked, samples, median_ns, ci_low_ns, ci_high_ns, " \
    "metrics, is_best, is_baseline, is_tie, published_rate, doubts, launch_sizes, program_hash, is_race"
#define TRIAL_VALUES                                                                                        \
    "?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, coalesce(?13, '{}'), ?14, ?15, ?16, nullif(?17, 0), ?18, ?19, " \
    "?20, ?21"

static sqlite3_stmt *with_trial(Store *store, const char *sql, int64_t problem, const TrialRecord *trial) {
    return sql_query(store, sql, "itttttttidddtbbbdtttb", problem, trial->config, trial->local_size,
                     trial->global_size, trial->build_options, status_name(trial->status), trial->message,
                     trial->checked, trial->samples, trial->median_ns, trial->ci_low_ns, trial->ci_high_ns,
                     trial->metrics, trial->is_best, trial->is_baseline, trial->is_tie, trial->published_rate,
                     trial->doubts, trial->launch_sizes, trial->program_hash, trial->is_race);
}

bool store_add_trial(Store *store, int64_t problem, TrialRecord *trial) {
    static const char sql[] = "INSERT INTO trials (problem, config, local_size, " TRIAL_COLUMNS ")"
                              " VALUES (" TRIAL_KEY ", " TRIAL_VALUES ") ON CONFLICT DO NOTHING";
    trial->id = sql_inserted(store, with_trial(store, sql, problem, trial));
    return trial->id;
}

void store_put_trial(Store *store, int64_t problem, TrialRecord *trial) {
    static const char sql[] = "UPDATE trials SET (" TRIAL_COLUMNS ") = (" TRIAL_VALUES ")"
                              " WHERE (problem, config, local_size) = (" TRIAL_KEY ") RETURNING id";
    if (store_add_trial(store, problem, trial))
        return;
    trial->id = sql_finish(store, with_trial(store, sql, problem, trial));
    if (!status_has_time(trial->status)) /* it may have had one, until a later check */
        SQL_RUN(store, "DELETE FROM samples WHERE trial = ?", "i", trial->id);
}

void store_add_samples(Store *store, int64_t trial, const SampleSet *samples) {
    if (!samples->count)
        return;
    Text times = {};
    for (size_t i = 0; i < samples->count; i++) {
        text_add(&times, i ? "," : "[");
        text_add_json_number(&times, samples->times_ns[i]);
    }
    text_add(&times, "]");
    SQL_RUN(store, "INSERT INTO samples (trial, worker, phase, batch, times_ns) VALUES (?, ?, ?, ?, ?)",
            "iitit", trial, samples->worker, samples->phase, samples->batch, text_string(&times));
    text_free(&times);
}

void store_put_answer(Store *store, int64_t device, const char *suite, const char *answer) {
    SQL_RUN(store, "INSERT OR REPLACE INTO answers (device, suite, answer) VALUES (?, ?, ?)", "itt", device,
            suite, answer);
}
