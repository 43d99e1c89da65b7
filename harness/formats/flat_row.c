#include "formats/flat_row.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

const FlatColumn flat_columns[] = {
    {"run_id", COLUMN_INTEGER, offsetof(FlatRow, run.id)},
    {"run_uuid", COLUMN_TEXT, offsetof(FlatRow, run.uuid)},
    {"run_state", COLUMN_RUN_STATE, offsetof(FlatRow, run.state)},
    {"label", COLUMN_TEXT, offsetof(FlatRow, run.label)},
    {"started_at", COLUMN_DATE, offsetof(FlatRow, run.started_at)},
    {"host", COLUMN_TEXT, offsetof(FlatRow, run.host)},
    {"platform", COLUMN_TEXT, offsetof(FlatRow, device.platform)},
    {"device", COLUMN_TEXT, offsetof(FlatRow, device.name)},
    {"device_id", COLUMN_TEXT, offsetof(FlatRow, device.device_id)},
    {"device_type", COLUMN_TEXT, offsetof(FlatRow, device.type)},
    {"driver", COLUMN_TEXT, offsetof(FlatRow, device.driver)},
    {"suite", COLUMN_TEXT, offsetof(FlatRow, problem.suite)},
    {"benchmark", COLUMN_TEXT, offsetof(FlatRow, problem.benchmark)},
    {"size", COLUMN_SETTINGS, offsetof(FlatRow, problem.size)},
    {"config", COLUMN_SETTINGS, offsetof(FlatRow, trial.config)},
    {"global_size", COLUMN_TEXT, offsetof(FlatRow, trial.global_size)},
    {"local_size", COLUMN_TEXT, offsetof(FlatRow, trial.local_size)},
    {"status", COLUMN_STATUS, offsetof(FlatRow, trial.status)},
    {"message", COLUMN_TEXT, offsetof(FlatRow, trial.message)},
    {"samples", COLUMN_INTEGER, offsetof(FlatRow, trial.samples)},
    {"median_ns", COLUMN_REAL, offsetof(FlatRow, trial.median_ns)},
    {"ci_low_ns", COLUMN_REAL, offsetof(FlatRow, trial.ci_low_ns)},
    {"ci_high_ns", COLUMN_REAL, offsetof(FlatRow, trial.ci_high_ns)},
    {"gb_per_s", COLUMN_REAL, offsetof(FlatRow, gb_per_s)},
    {"gflop_per_s", COLUMN_REAL, offsetof(FlatRow, gflop_per_s)},
    {"metrics", COLUMN_JSON, offsetof(FlatRow, trial.metrics)},
    {"is_best", COLUMN_FLAG, offsetof(FlatRow, trial.is_best)},
    {"clock", COLUMN_TEXT, offsetof(FlatRow, problem.clock)},
    {"cache", COLUMN_TEXT, offsetof(FlatRow, problem.cache)},
    {"source_hash", COLUMN_TEXT, offsetof(FlatRow, problem.source_hash)},
    {"build_options", COLUMN_TEXT, offsetof(FlatRow, trial.build_options)},
    {"clsweep_version", COLUMN_TEXT, offsetof(FlatRow, run.clsweep_version)},
    {"origin", COLUMN_ORIGIN, offsetof(FlatRow, run.origin)},
    {"is_tie", COLUMN_FLAG, offsetof(FlatRow, trial.is_tie)},
    {"is_baseline", COLUMN_FLAG, offsetof(FlatRow, trial.is_baseline)},
    {"checked", COLUMN_TEXT, offsetof(FlatRow, trial.checked)},
    {"source", COLUMN_TEXT, offsetof(FlatRow, run.source)},
    {"published_rate", COLUMN_REAL, offsetof(FlatRow, trial.published_rate)},
    {"doubts", COLUMN_JSON, offsetof(FlatRow, trial.doubts)},
    {"inputs", COLUMN_JSON, offsetof(FlatRow, problem.inputs)},
    {"headline", COLUMN_HEADLINE, offsetof(FlatRow, problem.headline)},
    {"bytes", COLUMN_REAL, offsetof(FlatRow, problem.bytes)},
    {"flops", COLUMN_REAL, offsetof(FlatRow, problem.flops)},
    {"items", COLUMN_REAL, offsetof(FlatRow, problem.items)},
    {"item", COLUMN_TEXT, offsetof(FlatRow, problem.item)},
    {"roof", COLUMN_ROOF, offsetof(FlatRow, problem.roof)},
    {"footprint_bytes", COLUMN_REAL, offsetof(FlatRow, problem.footprint_bytes)},
    {"is_featured", COLUMN_FLAG, offsetof(FlatRow, problem.is_featured)},
    {"is_finished", COLUMN_FLAG, offsetof(FlatRow, problem.is_finished)},
    {"strategy", COLUMN_TEXT, offsetof(FlatRow, problem.strategy)},
    {"space_size", COLUMN_REAL, offsetof(FlatRow, problem.space_size)},
    {"data_hash", COLUMN_TEXT, offsetof(FlatRow, problem.data_hash)},
    {"about", COLUMN_TEXT, offsetof(FlatRow, problem.about)},
    {"hardware_id", COLUMN_TEXT, offsetof(FlatRow, device.hardware_id)},
    {"selection", COLUMN_JSON, offsetof(FlatRow, run.selection)},
    {"device_facts", COLUMN_JSON, offsetof(FlatRow, device.facts)},
    {"answer", COLUMN_TEXT, offsetof(FlatRow, answer)},
    {"outputs", COLUMN_TEXT, offsetof(FlatRow, problem.outputs)},
    {"lacks", COLUMN_TEXT, offsetof(FlatRow, problem.lacks)},
    {"launch_sizes", COLUMN_JSON, offsetof(FlatRow, trial.launch_sizes)},
    {"worker", COLUMN_INTEGER, offsetof(FlatRow, sample.worker)},
    {"phase", COLUMN_TEXT, offsetof(FlatRow, sample.phase)},
    {"batch", COLUMN_INTEGER, offsetof(FlatRow, sample.batch)},
    {"sample", COLUMN_INTEGER, offsetof(FlatRow, sample.number)},
    {"time_ns", COLUMN_REAL, offsetof(FlatRow, sample.time_ns)},
    {},
};

static_assert(COUNT_OF(flat_columns) <= FLAT_ROW_MOST_COLUMNS, "raise ROW_MOST_COLUMNS");

FlatRow flat_row_empty(void) {
    FlatRow row = {.run = {.state = RUN_COMPLETE, .origin = ORIGIN_IMPORTED}, .problem.is_finished = true};
    for (const FlatColumn *column = flat_columns; column->name; column++)
        if (column->kind == COLUMN_REAL)
            *(double *)((char *)&row + column->offset) = NAN;
    return row;
}

bool flat_row_names_match(const char *left, const char *right) {
    for (;; left++, right++) {
        while (*left && !isalnum((unsigned char)*left))
            left++;
        while (*right && !isalnum((unsigned char)*right))
            right++;
        if (!*left || tolower((unsigned char)*left) != tolower((unsigned char)*right))
            return *left == *right;
    }
}

const FlatColumn *flat_row_find_column(const char *name) {
    for (const FlatColumn *column = flat_columns; column->name; column++)
        if (flat_row_names_match(name, column->name))
            return column;
    return nullptr;
}

bool flat_row_is_sample_column(const FlatColumn *column) {
    return column->offset >= offsetof(FlatRow, sample);
}

int64_t flat_row_record_id(const FlatRow *row, const FlatColumn *column) {
    size_t offset = column->offset;
    if (offset == offsetof(FlatRow, device.facts) || offset >= offsetof(FlatRow, answer))
        return 0;
    return offset < offsetof(FlatRow, device)    ? row->run.id
           : offset < offsetof(FlatRow, problem) ? row->device.id
           : offset < offsetof(FlatRow, trial)   ? row->problem.id
                                                 : row->trial.id;
}

static const char *text_value(const void *field, FlatColumnKind kind) {
    if (kind == COLUMN_FLAG)
        return *(const bool *)field ? "1" : "0";
    if (kind == COLUMN_RUN_STATE)
        return run_state_names[*(const RunState *)field];
    if (kind == COLUMN_ORIGIN)
        return run_origin_names[*(const RunOrigin *)field];
    if (kind == COLUMN_STATUS)
        return status_name(*(const Status *)field);
    if (kind == COLUMN_HEADLINE)
        return headline_names[*(const Headline *)field];
    const char *text = *(const char *const *)field;
    return kind == COLUMN_ROOF && text && !*text ? FLAT_ROW_MEMORY_ROOF : text;
}

bool flat_row_get(const FlatRow *row, const FlatColumn *column, Text *value) {
    const void *field = (const char *)row + column->offset;
    if (flat_row_is_sample_column(column) && isnan(row->sample.time_ns))
        return false;
    if (column->kind == COLUMN_INTEGER) {
        text_add(value, "%lld", (long long)*(const int64_t *)field);
        return true;
    }
    if (column->kind == COLUMN_REAL) {
        if (!isfinite(*(const double *)field))
            return false;
        text_add_number(value, *(const double *)field);
        return true;
    }
    const char *word = text_value(field, column->kind);
    if (word)
        text_append(value, word, strlen(word));
    return word != nullptr;
}
