/* clsweep's own CSV and JSON: the same flat rows, one for each result or for each of its samples. */
#include <string.h>

#include "formats/cell.h"
#include "formats/writers.h"
#include "store/read.h"

static bool is_written(const Export *export, const Column *column) {
    return column->name && (export->request.with_samples || !row_column_is_of_sample(column));
}

static void add_cell(Text *line, const char *text, bool is_guarded) {
    size_t length = strlen(text);
    /* Some spreadsheets split at semicolons and tabs too, and readers trim blanks. */
    bool is_quoted = strpbrk(text, ",;\"\t\r\n") || *text == ' ' || (length && text[length - 1] == ' ');
    text_append(line, "\"", is_quoted);
    text_append(line, "'", is_guarded);
    while (*text) {
        length = strcspn(text, "\"");
        text_append(line, text, length);
        text += length;
        if (*text == '"') {
            text_append(line, "\"\"", 2);
            text++;
        }
    }
    text_append(line, "\"", is_quoted);
}

/* `value` is nullptr where the field is absent. */
static void add_csv_field(Text *cell, const Column *column, const char *value) {
    text_append(cell, ",", column != row_columns);
    if (value)
        add_cell(cell, value, column->kind != COLUMN_REAL && cell_needs_guard(value));
}

static void add_json_field(Text *cell, const Column *column, const char *value) {
    ColumnKind kind = column->kind;
    text_append(cell, column == row_columns ? "{\"" : ", \"", column == row_columns ? 2 : 3);
    text_append(cell, column->name, strlen(column->name));
    text_append(cell, "\": ", 3);
    if (value && (kind == COLUMN_REAL || kind == COLUMN_INTEGER || kind == COLUMN_FLAG ||
                  kind == COLUMN_SETTINGS || kind == COLUMN_JSON))
        text_append(cell, value, strlen(value));
    else
        text_add_json(cell, value);
}

static const Text *cell_of(Export *export, const Row *row, const Column *column) {
    Text *cell = &export->cells[column - row_columns].text;
    int64_t *written = &export->cells[column - row_columns].record, record = row_record_of(row, column);
    if (!record || record != *written) {
        cell->length = export->value.length = 0;
        const char *value = row_get(row, column, &export->value) ? text_string(&export->value) : nullptr;
        (export->request.format == EXPORT_CSV ? add_csv_field : add_json_field)(cell, column, value);
        *written = record;
    }
    return cell;
}

/* A device's facts and a suite's answer are long, so only their first row carries them. */
static void add_row(Export *export, Row *row) {
    bool is_csv = export->request.format == EXPORT_CSV;
    if (!is_csv)
        writer_next_item(export);
    for (const Column *column = row_columns; is_written(export, column); column++) {
        const Text *cell = cell_of(export, row, column);
        text_append(&export->text, cell->bytes, cell->length);
    }
    text_append(&export->text, is_csv ? "\n" : "}", 1);
    row->device.facts = row->answer = nullptr;
}

static void add_result(Export *export, Row row) {
    SampleSets sets = export->request.with_samples
                          ? store_sample_sets(export->store, &export->arena, row.trial.id)
                          : (SampleSets){};
    if (!sets.count)
        add_row(export, &row);
    for (size_t i = 0; i < sets.count; i++) {
        row.sample.worker = sets.items[i].worker;
        row.sample.phase = sets.items[i].phase;
        row.sample.batch = sets.items[i].batch;
        for (size_t j = 0; j < sets.items[i].count; j++) {
            row.sample.number = (int64_t)j + 1;
            row.sample.time_ns = sets.items[i].times_ns[j];
            add_row(export, &row);
        }
    }
}

static void add_problem(Export *export, Results problem) {
    const Result *first = problem.rows;
    bool is_new_device = first->device->id != export->last_device;
    for (size_t i = 0; i < problem.count; i++) {
        Row row = writer_row(&problem.rows[i]);
        if (i || !is_new_device)
            row.device.facts = nullptr;
        if (!i && (is_new_device || !text_equal(first->problem->suite, export->last_suite)))
            row.answer =
                store_answer(export->store, &export->arena, first->device->id, first->problem->suite);
        add_result(export, row);
    }
    export->last_device = first->device->id;
    export->last_suite = first->problem->suite;
}

static void begin_csv(Export *export) {
    for (const Column *column = row_columns; is_written(export, column); column++)
        text_add(&export->text, "%s%s", column == row_columns ? "" : ",", column->name);
    text_add(&export->text, "\n");
}

static void begin_json(Export *export) {
    text_add(&export->text, "[");
}

const Writer csv_writer = {.begin = begin_csv, .add = add_problem, .ending = ""};
const Writer json_writer = {.begin = begin_json, .add = add_problem, .ending = "\n]\n"};
