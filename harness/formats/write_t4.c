#include "formats/write_t4.h"

#include <math.h>

#include "model/doubts.h"
#include "model/settings.h"

static const char *const invalidities[STATUS_COUNT + 1] = {
    [STATUS_OK] = "correct",           [STATUS_UNCHECKED] = "correctness",
    [STATUS_DISPUTED] = "correctness", [STATUS_NO_OUTPUT] = "correctness",
    [STATUS_SKIPPED] = "constraints",  [STATUS_BUILD_ERROR] = "compile",
    [STATUS_LAUNCH_ERROR] = "runtime", [STATUS_WRONG] = "correctness",
    [STATUS_CRASHED] = "runtime",      [STATUS_TIMEOUT] = "timeout",
    [STATUS_BAD_TIMER] = "runtime",    [STATUS_COUNT] = "runtime",
};

/* T4 treats the local size as one more tuning value. */
static void add_configuration(Arena *arena, Json *record, const TrialRecord *trial) {
    Json *configuration = json_parse(arena, trial->config);
    if (json_kind(configuration) != JSON_OBJECT)
        configuration = json_new_object(arena);
    if (*trial->local_size)
        json_add_text(configuration, LOCAL_SIZE, trial->local_size);
    json_add(record, "configuration", configuration);
}

static void add_times(Json *record, SampleSet samples) {
    Json *runtimes = json_add_array(json_add_object(record, "times"), "runtimes");
    for (size_t i = 0; i < samples.count; i++)
        json_add_number(runtimes, nullptr, samples.times_ns[i] / 1e6);
}

/* The first measurement that the result has is its objective. */
static void add_measurements(Arena *arena, Json *record, const FlatRow *row) {
    bool is_items = row->problem.headline == HEADLINE_ITEMS;
    double items_rate =
        isnan(row->trial.median_ns) ? row->trial.published_rate : row->problem.items / row->trial.median_ns;
    const struct {
        const char *name, *unit;
        double value;
    } measurements[] = {
        {"time", "ms", row->trial.median_ns / 1e6},
        {"gb_per_s", "GB/s", row->gb_per_s},
        {"gflop_per_s", "GFLOP/s", row->gflop_per_s},
        {"rate", is_items ? arena_format(arena, "G%s/s", row->problem.item) : nullptr,
         is_items ? items_rate : (double)NAN},
    };
    const char *objective = nullptr;
    Json *list = json_add_array(record, "measurements");
    for (size_t i = 0; i < COUNT_OF(measurements); i++) {
        if (!isfinite(measurements[i].value))
            continue;
        Json *measurement = json_add_object(list, nullptr);
        json_add_text(measurement, "name", measurements[i].name);
        json_add_number(measurement, "value", measurements[i].value);
        json_add_text(measurement, "unit", measurements[i].unit);
        objective = objective ? objective : measurements[i].name;
    }
    json_add_text(json_add_array(record, "objectives"), nullptr, objective ? objective : "time");
}

/* T4 describes a single search space. These extra members, which its schema allows, tell several apart. */
static void add_problem_members(Arena *arena, Json *record, const Result *result) {
    writer_add_text(record, "device", result->device->name);
    writer_add_text(record, "device_id", result->device->device_id);
    json_add_text(record, "benchmark",
                  arena_format(arena, "%s/%s", result->problem->suite, result->problem->benchmark));
    json_add(record, "size", json_parse(arena, result->problem->size));
    json_add_text(record, "origin", run_origin_names[result->run->origin]);
    writer_add_text(record, "source", result->run->source);
}

/* One object serves for all results of the problem. Each result replaces the members that are its own. */
static void add_problem(Export *export, Results problem) {
    Json *record = json_new_object(&export->problem_arena);
    Arena arena = {};
    for (size_t i = 0; i < problem.count; i++) {
        FlatRow row = writer_flat_row(&problem.rows[i]);
        add_configuration(&arena, record, &row.trial);
        writer_add_text(record, "timestamp", row.run.started_at);
        json_add_text(record, "invalidity", invalidities[row.trial.status]);
        json_add_integer(record, "correctness", row.trial.status == STATUS_OK);
        add_times(record, writer_reported_samples(export, &row.trial));
        add_measurements(&arena, record, &row);
        json_add_text(record, "status", status_name(row.trial.status));
        json_add(record, "doubts", settings_object(&arena, doubts_of(&arena, &problem.rows[i])));
        if (i == 0)
            add_problem_members(&arena, record, problem.rows);
        json_list_add(&export->list, record);
        arena_clear(&arena);
    }
    arena_free(&arena);
}

static void begin(Export *export) {
    Json *document = json_new_object(&export->arena);
    json_add_text(document, "schema_version", "1.0.0");
    Json *metadata = json_add_object(document, "metadata");
    json_add_text(metadata, "timeunit", "milliseconds");
    json_add_text(metadata, "tuner", "clsweep " CLSWEEP_VERSION);
    json_add_strings(document, "results", (Strings){});
    export->list = json_list_begin(&export->text, &export->arena, document);
}

const Writer t4_writer = {.begin = begin, .add_problem = add_problem, .defaults_to_latest_run = true};
