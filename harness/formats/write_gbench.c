#include "formats/write_gbench.h"

#include <math.h>

#include "model/doubts.h"
#include "model/settings.h"

/* Counts the devices of the run that come before this one and have the same name. */
static size_t count_earlier_namesakes(const Export *export, const DeviceRecord *device) {
    size_t ordinal = 0;
    const Result *rows = export->run.rows;
    for (size_t i = 0; rows[i].device != device; i++)
        ordinal +=
            (!i || rows[i].device != rows[i - 1].device) && text_equal(rows[i].device->name, device->name);
    return ordinal;
}

/* Returns a name such as "stream/triad/n:1024/NVIDIA H200". */
static const char *entry_name(Export *export, const Result *result) {
    Text name = {};
    text_add(&name, "%s/%s", result->problem->suite, result->problem->benchmark);
    Settings size = settings_from_json(&export->problem_arena, result->problem->size);
    for (size_t i = 0; i < size.count; i++)
        text_add(&name, "/%s:%s", size.items[i].name, size.items[i].text);
    text_add(&name, "/%s", result->device->name);
    size_t ordinal = count_earlier_namesakes(export, result->device);
    if (ordinal)
        text_add(&name, " #%zu", ordinal + 1);
    return text_finish(&name, &export->problem_arena);
}

/* Adds the members clsweep_COLUMN, from which `clsweep import` restores the result under its original names.
 */
static void add_clsweep_columns(Arena *arena, Json *entry, const FlatRow *row) {
    static const char *const names[] = {
        "run_uuid",   "run_state",   "label",   "started_at", "host",      "platform", "device",
        "device_id",  "device_type", "driver",  "suite",      "benchmark", "size",     "config",
        "local_size", "status",      "samples", "clock",      "origin",    "source",   "doubts"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        Text value = {};
        if (flat_row_get(row, flat_row_find_column(names[i]), &value) && value.length)
            json_add_text(entry, arena_format(arena, "clsweep_%s", names[i]), text_string(&value));
        text_free(&value);
    }
}

/* Sets the members that differ between the repetitions of one result. */
static void set_repetition(Json *entry, const FlatRow *row, size_t index, double time_ns) {
    json_add_integer(entry, "repetition_index", (int64_t)index);
    /* Readers need both times, even beside an error, and clsweep has only one. */
    writer_add_number(entry, "real_time", row->trial.is_best ? time_ns : 0);
    writer_add_number(entry, "cpu_time", row->trial.is_best ? time_ns : 0);
    writer_add_number(entry, "bytes_per_second", row->problem.bytes / time_ns * 1e9);
    writer_add_number(entry, "items_per_second", row->problem.items / time_ns * 1e9);
    writer_add_number(entry, "flops_per_second", row->problem.flops / time_ns * 1e9);
}

/* Writes one entry for each of the times. */
static void write_entries(Export *export, const FlatRow *row, const char *name, SampleSet times) {
    Arena *arena = &export->problem_arena;
    Json *entry = json_new_object(arena);
    json_add_text(entry, "name", name);
    json_add_text(entry, "run_name", name);
    json_add_text(entry, "run_type", "iteration");
    json_add_integer(entry, "repetitions", (int64_t)times.count);
    json_add_integer(entry, "repetition_index", 0);
    json_add_integer(entry, "threads", 1);
    json_add_integer(entry, "iterations", 1);
    json_add_text(entry, "time_unit", "ns");
    if (!row->trial.is_best) {
        bool is_skipped = row->trial.status == STATUS_SKIPPED;
        json_add_bool(entry, is_skipped ? "skipped" : "error_occurred", true);
        json_add_text(entry, is_skipped ? "skip_message" : "error_message",
                      row->trial.message ? row->trial.message : status_name(row->trial.status));
    }
    for (size_t i = 0; i < times.count; i++) {
        set_repetition(entry, row, i, times.times_ns[i]);
        if (i == 0)
            add_clsweep_columns(arena, entry, row);
        json_list_add(&export->list, entry);
    }
}

/* Returns the winner, or else the failure that explains why there is none. Returns nullptr for an unfinished
 * sweep and for a published rate, because the format cannot hold a result without a time. */
static const Result *representative_result(Results problem) {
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
    const Result *result = representative_result(problem);
    if (!result)
        return;
    FlatRow row = writer_flat_row(result);
    const char *name = entry_name(export, result);
    Settings doubts = doubts_of(&export->problem_arena, result);
    row.trial.doubts = doubts.count ? settings_json(&export->problem_arena, doubts) : nullptr;
    SampleSet samples =
        export->request.with_samples ? writer_reported_samples(export, &row.trial) : (SampleSet){};
    if (!samples.count)
        samples = (SampleSet){.times_ns = &row.trial.median_ns, .count = 1};
    write_entries(export, &row, name, samples);
}

static void begin(Export *export) {
    Json *document = json_new_object(&export->arena), *context = json_add_object(document, "context");
    json_add_text(context, "executable", "clsweep");
    json_add_integer(context, "json_schema_version", 1);
    if (export->run.count) {
        writer_add_text(context, "date", export->run.rows->run->started_at);
        writer_add_text(context, "host_name", export->run.rows->run->host);
    }
    json_add_strings(document, "benchmarks", (Strings){});
    export->list = json_list_begin(&export->text, &export->arena, document);
}

const Writer gbench_writer = {.begin = begin, .add_problem = add_problem, .defaults_to_latest_run = true};
