#include "formats/write_csv.h"

#include "formats/csv_escape.h"

/* Each column keeps its last cell, which the next row reuses if its value comes from the same record. */
typedef struct {
    size_t column_count;
    Text cells[FLAT_ROW_MOST_COLUMNS]; /* each with the comma before it */
    int64_t record_ids[FLAT_ROW_MOST_COLUMNS];
    Text value;
} CsvWriterState;

static void release(void *object) {
    CsvWriterState *state = object;
    for (size_t i = 0; i < state->column_count; i++)
        text_free(&state->cells[i]);
    text_free(&state->value);
}

static void begin(Export *export) {
    CsvWriterState *state = export->state = ARENA_NEW(&export->arena, CsvWriterState, 1);
    arena_own(&export->arena, state, release);
    state->column_count = writer_column_count(export);
    for (size_t i = 0; i < state->column_count; i++)
        text_add(&export->text, "%s%s", i ? "," : "", flat_columns[i].name);
    text_add(&export->text, "\n");
}

static void update_cell(CsvWriterState *state, const FlatRow *row, size_t index) {
    const FlatColumn *column = &flat_columns[index];
    Text *cell = &state->cells[index];
    cell->length = state->value.length = 0;
    text_append(cell, ",", index > 0);
    if (!flat_row_get(row, column, &state->value))
        return;
    const char *value = text_string(&state->value);
    csv_escape_append(cell, value, column->kind != COLUMN_REAL && csv_escape_needs_apostrophe(value));
}

static void write_row(Export *export, const FlatRow *row) {
    CsvWriterState *state = export->state;
    for (size_t i = 0; i < state->column_count; i++) {
        int64_t record_id = flat_row_record_id(row, &flat_columns[i]);
        if (!record_id || record_id != state->record_ids[i])
            update_cell(state, row, i);
        state->record_ids[i] = record_id;
        text_append(&export->text, state->cells[i].bytes, state->cells[i].length);
    }
    text_append(&export->text, "\n", 1);
}

static void add_problem(Export *export, Results problem) {
    writer_for_each_row(export, problem, write_row);
}

const Writer csv_writer = {.begin = begin, .add_problem = add_problem};
