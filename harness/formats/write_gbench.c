/* Google Benchmark's JSON, which CI dashboards read: each problem's winner, under a name that stays the same
 * from run to run. */
#include <math.h>

#include "formats/writers.h"
#include "model/doubts.h"
#include "model/settings.h"
#include "store/read.h"

/* Counts the other devices of this name that come before it in its run. */
static size_t ordinal_of(const Export *export, const DeviceRecord *device) {
    size_t ordinal = 0;
    const Result *rows = export->run.rows;
    for (size_t i = 0; rows[i].device != device; i++)
        ordinal +=
            (!i || rows[i].device != rows[i - 1].device) && text_equal(rows[i].device->name, device->name);
    return ordinal;
}

/* stream/triad/n:1024/NVIDIA H200 */
static const char *name_of(Export *export, const Result *result) {
    Text name = {};
    text_add(&name, "%s/%s", result->problem->suite, result->problem->benchmark);
    Settings size = settings_from_json(&export->arena, result->problem->size);
    for (size_t i = 0; i < size.count; i++)
        text_add(&name, "/%s:%s", size.items[i].name, size.items[i].text);
    text_add(&name, "/%s", result->device->name);
    size_t ordinal = ordinal_of(export, result->device);
    if (ordinal)
        text_add(&name, " #%zu", ordinal + 1);
    return text_finish(&name, &export->arena);
}

/* With these, `clsweep import` puts the result back under its own names. */
static void add_own_columns(Export *export, const Row *row) {
    static const char *const names[] = {
        "run_uuid",   "run_state",   "label",   "started_at", "host",      "platform", "device",
        "device_id",  "device_type", "driver",  "suite",      "benchmark", "size",     "config",
        "local_size", "status",      "samples", "clock",      "origin",    "source",   "doubts"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        Text value = {};
        if (row_get(row, row_column_named(names[i]), &value) && value.length)
            writer_add_text(export, arena_format(&export->arena, "clsweep_%s", names[i]),
                            text_string(&value));
        text_free(&value);
    }
}

static void add_entry(Export *export, const Row *row, const char *name, double time_ns, size_t index,
                      size_t count) {
    writer_next_item(export);
    text_add(&export->text, "{\"name\": ");
    text_add_json(&export->text, name);
    writer_add_text(export, "run_name", name);
    text_add(&export->text,
             ", \"run_type\": \"iteration\", \"repetitions\": %zu, \"repetition_index\": %zu, \"threads\": "
             "1, \"iterations\": 1, \"time_unit\": \"ns\"",
             count, index);
    if (!row->trial.is_best) {
        text_add(&export->text,
                 row->trial.status == STATUS_SKIPPED ? ", \"skipped\": true" : ", \"error_occurred\": true");
        writer_add_text(export, row->trial.status == STATUS_SKIPPED ? "skip_message" : "error_message",
                        row->trial.message ? row->trial.message : status_name(row->trial.status));
    }
    /* Readers need both times, even beside an error; there is only the one. */
    writer_add_number(export, "real_time", row->trial.is_best ? time_ns : 0);
    writer_add_number(export, "cpu_time", row->trial.is_best ? time_ns : 0);
    writer_add_number(export, "bytes_per_second", row->problem.bytes / time_ns * 1e9);
    writer_add_number(export, "items_per_second", row->problem.items / time_ns * 1e9);
    writer_add_number(export, "flops_per_second", row->problem.flops / time_ns * 1e9);
    add_own_columns(export, row);
    text_add(&export->text, "}");
}

/* The winner, else the failure that explains why there is none. nullptr for an unfinished sweep, and for a
 * published rate: the format has no place for a result without a time. */
static const Result *telling_result(Results problem) {
    const Result *failure = nullptr;
    bool has_time = false;
    for (const Result *row = problem.rows; row < problem.rows + problem.count; row++) {
        if (row->trial.is_best)
            return isnan(row->trial.median_ns) ? nullptr : row;
        has_time |= status_has_time(row->trial.status);
        if (!failure || failure->trial.status == STATUS_SKIPPED)
            failure = row;
    }
    return has_time ? nullptr : failure;
}

static void add_problem(Export *export, Results problem) {
    const Result *result = telling_result(problem);
    if (!result)
        return;
    Row row = writer_row(result);
    const char *name = name_of(export, result);
    Settings doubts = doubts_of(&export->arena, result);
    row.trial.doubts = doubts.count ? settings_json(&export->arena, doubts) : nullptr;
    SampleSet samples =
        export->request.with_samples ? writer_reported_samples(export, &row.trial) : (SampleSet){};
    if (!samples.count)
        add_entry(export, &row, name, row.trial.median_ns, 0, 1);
    for (size_t i = 0; i < samples.count; i++)
        add_entry(export, &row, name, samples.times_ns[i], i, samples.count);
}

static void begin(Export *export) {
    text_add(&export->text, "{\"context\": {\"executable\": \"clsweep\", \"json_schema_version\": 1");
    if (export->run.count) {
        writer_add_text(export, "date", export->run.rows->run->started_at);
        writer_add_text(export, "host_name", export->run.rows->run->host);
    }
    text_add(&export->text, "}, \"benchmarks\": [");
}

const Writer gbench_writer = {.begin = begin, .add = add_problem, .ending = "\n]}\n", .takes_one_run = true};
