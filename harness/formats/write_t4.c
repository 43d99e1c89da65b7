/* T4, the Open Autotuning Results format, version 1.0.0. Times are in milliseconds, as Kernel Tuner's are. */
#include <math.h>
#include <string.h>

#include "formats/writers.h"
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

/* The local size is one more tuning value. */
static void add_configuration(Export *export, const TrialRecord *trial) {
    size_t length = strlen(trial->config);
    text_add(&export->text, "{\"configuration\": ");
    text_append(&export->text, trial->config, length - (length > 0));
    if (*trial->local_size) {
        text_add(&export->text, "%s\"local_size\":", length > 2 ? "," : "");
        text_add_json(&export->text, trial->local_size);
    }
    text_add(&export->text, "}");
}

static void add_times(Export *export, const TrialRecord *trial) {
    SampleSet samples = writer_reported_samples(export, trial);
    text_add(&export->text, ", \"times\": {\"runtimes\": [");
    for (size_t i = 0; i < samples.count; i++) {
        text_append(&export->text, ",", i > 0);
        text_add_number(&export->text, samples.times_ns[i] / 1e6);
    }
    text_add(&export->text, "]}");
}

static void add_measurements(Export *export, const Row *row) {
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
        {"rate", is_items ? arena_format(&export->arena, "G%s/s", row->problem.item) : nullptr,
         is_items ? items_rate : (double)NAN},
    };
    const char *objective = nullptr;
    text_add(&export->text, ", \"measurements\": [");
    for (size_t i = 0; i < COUNT_OF(measurements); i++) {
        if (!isfinite(measurements[i].value))
            continue;
        text_add(&export->text, "%s{\"name\": \"%s\"", objective ? ", " : "", measurements[i].name);
        writer_add_number(export, "value", measurements[i].value);
        writer_add_text(export, "unit", measurements[i].unit);
        text_add(&export->text, "}");
        objective = objective ? objective : measurements[i].name;
    }
    text_add(&export->text, "], \"objectives\": [\"%s\"]", objective ? objective : "time");
}

static void add_problem(Export *export, Results problem) {
    for (size_t i = 0; i < problem.count; i++) {
        Row row = writer_row(&problem.rows[i]);
        writer_next_item(export);
        add_configuration(export, &row.trial);
        writer_add_text(export, "timestamp", row.run.started_at);
        writer_add_text(export, "invalidity", invalidities[row.trial.status]);
        writer_add_number(export, "correctness", row.trial.status == STATUS_OK);
        add_times(export, &row.trial);
        add_measurements(export, &row);
        /* The format is of one search space. These members, which its schema allows, tell several apart. */
        writer_add_text(export, "device", row.device.name);
        writer_add_text(export, "device_id", row.device.device_id);
        writer_add_text(export, "benchmark",
                        arena_format(&export->arena, "%s/%s", row.problem.suite, row.problem.benchmark));
        writer_add_text(export, "status", status_name(row.trial.status));
        writer_add_text(export, "origin", run_origin_names[row.run.origin]);
        writer_add_text(export, "source", row.run.source);
        text_add(&export->text, ", \"doubts\": %s, \"size\": %s}",
                 settings_json(&export->arena, doubts_of(&export->arena, &problem.rows[i])),
                 row.problem.size);
    }
}

static void begin(Export *export) {
    text_add(&export->text, "{\"schema_version\": \"1.0.0\", \"metadata\": {\"timeunit\": \"milliseconds\", "
                            "\"tuner\": \"clsweep " CLSWEEP_VERSION "\"}, \"results\": [");
}

const Writer t4_writer = {.begin = begin, .add = add_problem, .ending = "\n]}\n", .takes_one_run = true};
