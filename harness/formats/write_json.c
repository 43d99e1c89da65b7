#include "formats/write_json.h"

#include <string.h>

/* Each column is an object with one member, which is written again only when its value changes. */
typedef struct {
    size_t column_count;
    struct JsonColumn {
        Json *object;
        int64_t record_id;
        bool is_present;
        Text value;
    } columns[FLAT_ROW_MOST_COLUMNS];
    Text written[FLAT_ROW_MOST_COLUMNS];
    Text value;
    Arena scratch;
} JsonWriterState;

static void release(void *object) {
    JsonWriterState *state = object;
    for (size_t i = 0; i < state->column_count; i++) {
        text_free(&state->columns[i].value);
        text_free(&state->written[i]);
    }
    text_free(&state->value);
    arena_free(&state->scratch);
}

static void begin(Export *export) {
    JsonWriterState *state = export->state = ARENA_NEW(&export->arena, JsonWriterState, 1);
    arena_own(&export->arena, state, release);
    state->column_count = writer_column_count(export);
    for (size_t i = 0; i < state->column_count; i++)
        state->columns[i].object = json_new_object(&export->arena);
    export->list = json_list_begin(&export->text, &export->arena, json_new_array(&export->arena));
}

/* `value` is nullptr if the field is absent. */
static void set_member(JsonWriterState *state, size_t index, const char *value) {
    const FlatColumn *column = &flat_columns[index];
    Json *object = state->columns[index].object;
    FlatColumnKind kind = column->kind;
    if (value && (kind == COLUMN_REAL || kind == COLUMN_INTEGER || kind == COLUMN_FLAG))
        json_add_spelled_number(object, column->name, 0, value); /* Only the spelling is written. */
    else if (kind == COLUMN_SETTINGS || kind == COLUMN_JSON)
        json_add(object, column->name, json_parse(&state->scratch, value));
    else
        json_add_text(object, column->name, value);
    state->written[index].length = 0;
    json_write_compact(&state->written[index], object);
}

static void update_member(JsonWriterState *state, const FlatRow *row, size_t index) {
    struct JsonColumn *previous = &state->columns[index];
    state->value.length = 0;
    bool is_present = flat_row_get(row, &flat_columns[index], &state->value);
    const char *value = text_string(&state->value);
    if (state->written[index].length && is_present == previous->is_present &&
        strcmp(value, text_string(&previous->value)) == 0)
        return;
    set_member(state, index, is_present ? value : nullptr);
    previous->is_present = is_present;
    previous->value.length = 0;
    text_append(&previous->value, value, state->value.length);
}

static void write_row(Export *export, const FlatRow *row) {
    JsonWriterState *state = export->state;
    for (size_t i = 0; i < state->column_count; i++) {
        int64_t record_id = flat_row_record_id(row, &flat_columns[i]);
        if (!record_id || record_id != state->columns[i].record_id)
            update_member(state, row, i);
        state->columns[i].record_id = record_id;
    }
    json_list_add_joined(&export->list, state->written, state->column_count);
    arena_clear(&state->scratch);
}

static void add_problem(Export *export, Results problem) {
    writer_for_each_row(export, problem, write_row);
}

const Writer json_writer = {.begin = begin, .add_problem = add_problem};
