#include "formats/row.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

const Column row_columns[] = {
    {"run_id", COLUMN_INTEGER, offsetof(Row, run.id)},
    {"run_uuid", COLUMN_TEXT, offsetof(Row, run.uuid)},
    {"run_state", COLUMN_RUN_STATE, offsetof(Row, run.state)},
    {"label", COLUMN_TEXT, offsetof(Row, run.label)},
    {"started_at", COLUMN_DATE, offsetof(Row, run.started_at)},
    {"host", COLUMN_TEXT, offsetof(Row, run.host)},
    {"platform", COLUMN_TEXT, offsetof(Row, device.platform)},
    {"device", COLUMN_TEXT, offsetof(Row, device.name)},
    {"device_id", COLUMN_TEXT, offsetof(Row, device.device_id)},
    {"device_type", COLUMN_TEXT, offsetof(Row, device.type)},
    {"driver", COLUMN_TEXT, offsetof(Row, device.driver)},
    {"suite", COLUMN_TEXT, offsetof(Row, problem.suite)},
    {"benchmark", COLUMN_TEXT, offsetof(Row, problem.benchmark)},
    {"size", COLUMN_SETTINGS, offsetof(Row, problem.size)},
    {"config", COLUMN_SETTINGS, offsetof(Row, trial.config)},
    {"global_size", COLUMN_TEXT, offsetof(Row, trial.global_size)},
    {"local_size", COLUMN_TEXT, offsetof(Row, trial.local_size)},
    {"status", COLUMN_STATUS, offsetof(Row, trial.status)},
    {"message", COLUMN_TEXT, offsetof(Row, trial.message)},
    {"samples", COLUMN_INTEGER, offsetof(Row, trial.samples)},
    {"median_ns", COLUMN_REAL, offsetof(Row, trial.median_ns)},
    {"ci_low_ns", COLUMN_REAL, offsetof(Row, trial.ci_low_ns)},
    {"ci_high_ns", COLUMN_REAL, offsetof(Row, trial.ci_high_ns)},
    {"gb_per_s", COLUMN_REAL, offsetof(Row, gb_per_s)},
    {"gflop_per_s", COLUMN_REAL, offsetof(Row, gflop_per_s)},
    {"metrics", COLUMN_JSON, offsetof(Row, trial.metrics)},
    {"is_best", COLUMN_FLAG, offsetof(Row, trial.is_best)},
    {"clock", COLUMN_TEXT, offsetof(Row, problem.clock)},
    {"cache", COLUMN_TEXT, offsetof(Row, problem.cache)},
    {"source_hash", COLUMN_TEXT, offsetof(Row, problem.source_hash)},
    {"build_options", COLUMN_TEXT, offsetof(Row, trial.build_options)},
    {"clsweep_version", COLUMN_TEXT, offsetof(Row, run.clsweep_version)},
    {"origin", COLUMN_ORIGIN, offsetof(Row, run.origin)},
    {"is_tie", COLUMN_FLAG, offsetof(Row, trial.is_tie)},
    {"is_baseline", COLUMN_FLAG, offsetof(Row, trial.is_baseline)},
    {"checked", COLUMN_TEXT, offsetof(Row, trial.checked)},
    {"source", COLUMN_TEXT, offsetof(Row, run.source)},
    {"published_rate", COLUMN_REAL, offsetof(Row, trial.published_rate)},
    {"doubts", COLUMN_JSON, offsetof(Row, trial.doubts)},
    {"inputs", COLUMN_JSON, offsetof(Row, problem.inputs)},
    {"headline", COLUMN_HEADLINE, offsetof(Row, problem.headline)},
    {"bytes", COLUMN_REAL, offsetof(Row, problem.bytes)},
    {"flops", COLUMN_REAL, offsetof(Row, problem.flops)},
    {"items", COLUMN_REAL, offsetof(Row, problem.items)},
    {"item", COLUMN_TEXT, offsetof(Row, problem.item)},
    {"roof", COLUMN_ROOF, offsetof(Row, problem.roof)},
    {"footprint_bytes", COLUMN_REAL, offsetof(Row, problem.footprint_bytes)},
    {"is_featured", COLUMN_FLAG, offsetof(Row, problem.is_featured)},
    {"is_finished", COLUMN_FLAG, offsetof(Row, problem.is_finished)},
    {"strategy", COLUMN_TEXT, offsetof(Row, problem.strategy)},
    {"space_size", COLUMN_REAL, offsetof(Row, problem.space_size)},
    {"data_hash", COLUMN_TEXT, offsetof(Row, problem.data_hash)},
    {"about", COLUMN_TEXT, offsetof(Row, problem.about)},
    {"hardware_id", COLUMN_TEXT, offsetof(Row, device.hardware_id)},
    {"selection", COLUMN_JSON, offsetof(Row, run.selection)},
    {"device_facts", COLUMN_JSON, offsetof(Row, device.facts)},
    {"answer", COLUMN_TEXT, offsetof(Row, answer)},
    {"outputs", COLUMN_TEXT, offsetof(Row, problem.outputs)},
    {"lacks", COLUMN_TEXT, offsetof(Row, problem.lacks)},
    {"launch_sizes", COLUMN_JSON, offsetof(Row, trial.launch_sizes)},
    {"worker", COLUMN_INTEGER, offsetof(Row, sample.worker)},
    {"phase", COLUMN_TEXT, offsetof(Row, sample.phase)},
    {"batch", COLUMN_INTEGER, offsetof(Row, sample.batch)},
    {"sample", COLUMN_INTEGER, offsetof(Row, sample.number)},
    {"time_ns", COLUMN_REAL, offsetof(Row, sample.time_ns)},
    {},
};

static_assert(COUNT_OF(row_columns) <= ROW_MOST_COLUMNS, "raise ROW_MOST_COLUMNS");

Row row_blank(void) {
    Row row = {.run = {.state = RUN_COMPLETE, .origin = ORIGIN_IMPORTED}, .problem.is_finished = true};
    for (const Column *column = row_columns; column->name; column++)
        if (column->kind == COLUMN_REAL)
            *(double *)((char *)&row + column->offset) = NAN;
    return row;
}

bool row_same_name(const char *left, const char *right) {
    for (;; left++, right++) {
        while (*left && !isalnum((unsigned char)*left))
            left++;
        while (*right && !isalnum((unsigned char)*right))
            right++;
        if (!*left || tolower((unsigned char)*left) != tolower((unsigned char)*right))
            return *left == *right;
    }
}

const Column *row_column_named(const char *name) {
    for (const Column *column = row_columns; column->name; column++)
        if (row_same_name(name, column->name))
            return column;
    return nullptr;
}

bool row_column_is_of_sample(const Column *column) {
    return column->offset >= offsetof(Row, sample);
}

int64_t row_record_of(const Row *row, const Column *column) {
    size_t offset = column->offset;
    if (offset == offsetof(Row, device.facts) || offset >= offsetof(Row, answer))
        return 0;
    return offset < offsetof(Row, device)    ? row->run.id
           : offset < offsetof(Row, problem) ? row->device.id
           : offset < offsetof(Row, trial)   ? row->problem.id
                                             : row->trial.id;
}

static const char *word_of(const void *field, ColumnKind kind) {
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
    return kind == COLUMN_ROOF && text && !*text ? ROW_MEMORY_ROOF : text;
}

bool row_get(const Row *row, const Column *column, Text *value) {
    const void *field = (const char *)row + column->offset;
    if (row_column_is_of_sample(column) && isnan(row->sample.time_ns))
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
    const char *word = word_of(field, column->kind);
    if (word)
        text_append(value, word, strlen(word));
    return word != nullptr;
}
