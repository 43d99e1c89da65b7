#include "store/fields.h"

#include <math.h>

typedef enum : uint8_t {
    TEXT,
    INTEGER,
    REAL,
    POSITIVE_REAL,
    FLAG,
    STATE,
    ORIGIN,
    STATUS,
    HEADLINE
} RecordFieldKind;

typedef struct {
    const char *column;
    size_t offset;
    RecordFieldKind kind;
    bool is_key;          /* The key fields and the parents together identify a row. */
    const char *fallback; /* This is stored in place of a nullptr text. */
} RecordField;

static constexpr size_t MOST_FIELDS = 32;

struct RecordTable {
    const char *name;
    const char *parents[2];
    RecordField fields[MOST_FIELDS]; /* The list ends at the first field without a column. */
    struct Statements {
        Text columns, select, insert, update;
    } *statements; /* They are built when they are first used. */
};

/* A column has the name of its field. */
#define FIELD(record, name, ...) {#name, offsetof(record, name), .kind = __VA_ARGS__}

const RecordTable run_fields = {
    "runs",
    {},
    {
        FIELD(RunRecord, uuid, TEXT, .is_key = true),
        FIELD(RunRecord, state, STATE),
        FIELD(RunRecord, label, TEXT, .fallback = ""),
        FIELD(RunRecord, started_at, TEXT),
        FIELD(RunRecord, host, TEXT, .fallback = ""),
        FIELD(RunRecord, origin, ORIGIN),
        FIELD(RunRecord, source, TEXT),
        FIELD(RunRecord, clsweep_version, TEXT),
        FIELD(RunRecord, selection, TEXT),
    },
    &(struct Statements){},
};

const RecordTable device_record_fields = {
    "devices",
    {"run"},
    {
        FIELD(DeviceRecord, device_id, TEXT, .is_key = true),
        FIELD(DeviceRecord, hardware_id, TEXT),
        FIELD(DeviceRecord, platform, TEXT),
        FIELD(DeviceRecord, name, TEXT),
        FIELD(DeviceRecord, driver, TEXT),
        FIELD(DeviceRecord, type, TEXT),
        FIELD(DeviceRecord, facts, TEXT),
    },
    &(struct Statements){},
};

const RecordTable workload_fields = {
    "workloads",
    {},
    {
        FIELD(ProblemRecord, suite, TEXT, .is_key = true),
        FIELD(ProblemRecord, benchmark, TEXT, .is_key = true),
        FIELD(ProblemRecord, size, TEXT, .is_key = true),
    },
    &(struct Statements){},
};

const RecordTable problem_fields = {
    "problems",
    {"device", "workload"},
    {
        FIELD(ProblemRecord, about, TEXT),       FIELD(ProblemRecord, bytes, REAL),
        FIELD(ProblemRecord, flops, REAL),       FIELD(ProblemRecord, items, REAL),
        FIELD(ProblemRecord, item, TEXT),        FIELD(ProblemRecord, headline, HEADLINE),
        FIELD(ProblemRecord, roof, TEXT),        FIELD(ProblemRecord, footprint_bytes, REAL),
        FIELD(ProblemRecord, cache, TEXT),       FIELD(ProblemRecord, clock, TEXT),
        FIELD(ProblemRecord, source_hash, TEXT), FIELD(ProblemRecord, data_hash, TEXT),
        FIELD(ProblemRecord, strategy, TEXT),    FIELD(ProblemRecord, inputs, TEXT),
        FIELD(ProblemRecord, outputs, TEXT),     FIELD(ProblemRecord, lacks, TEXT),
        FIELD(ProblemRecord, space_size, REAL),  FIELD(ProblemRecord, is_featured, FLAG),
        FIELD(ProblemRecord, is_finished, FLAG),
    },
    &(struct Statements){},
};

const RecordTable trial_fields = {
    "trials",
    {"problem"},
    {
        FIELD(TrialRecord, config, TEXT, .is_key = true, .fallback = "{}"),
        FIELD(TrialRecord, local_size, TEXT, .is_key = true, .fallback = ""),
        FIELD(TrialRecord, global_size, TEXT),
        FIELD(TrialRecord, build_options, TEXT),
        FIELD(TrialRecord, status, STATUS),
        FIELD(TrialRecord, message, TEXT),
        FIELD(TrialRecord, checked, TEXT),
        FIELD(TrialRecord, samples, INTEGER),
        FIELD(TrialRecord, median_ns, REAL),
        FIELD(TrialRecord, ci_low_ns, REAL),
        FIELD(TrialRecord, ci_high_ns, REAL),
        FIELD(TrialRecord, metrics, TEXT, .fallback = "{}"),
        FIELD(TrialRecord, is_best, FLAG),
        FIELD(TrialRecord, is_baseline, FLAG),
        FIELD(TrialRecord, is_tie, FLAG),
        FIELD(TrialRecord, published_rate, POSITIVE_REAL),
        FIELD(TrialRecord, doubts, TEXT),
        FIELD(TrialRecord, launch_sizes, TEXT),
        FIELD(TrialRecord, program_hash, TEXT),
        FIELD(TrialRecord, is_race, FLAG),
    },
    &(struct Statements){},
};

/* Appends "a" to the first list and "?N" to the second. */
static void add_column(Text lists[2], const char *column, size_t position) {
    text_add(&lists[0], "%s%s", lists[0].length ? ", " : "", column);
    text_add(&lists[1], "%s?%zu", lists[1].length ? ", " : "", position);
}

static const struct Statements *statements_of(const RecordTable *table) {
    struct Statements *statements = table->statements;
    if (statements->columns.length)
        return statements;
    Text all[2] = {}, keys[2] = {}, values[2] = {};
    size_t position = 0;
    for (; position < COUNT_OF(table->parents) && table->parents[position]; position++) {
        add_column(all, table->parents[position], position + 1);
        add_column(keys, table->parents[position], position + 1);
    }
    for (const RecordField *field = table->fields; field->column; field++) {
        text_add(&statements->columns, "%s%s", field == table->fields ? "" : ", ", field->column);
        add_column(all, field->column, ++position);
        add_column(field->is_key ? keys : values, field->column, position);
    }
    text_add(&statements->select, "SELECT %s FROM %s WHERE id = ?", text_string(&statements->columns),
             table->name);
    text_add(&statements->insert, "INSERT INTO %s (%s) VALUES (%s) ON CONFLICT DO NOTHING", table->name,
             text_string(&all[0]), text_string(&all[1]));
    text_add(&statements->update, "UPDATE %s SET (%s) = (%s) WHERE (%s) = (%s) RETURNING id", table->name,
             text_string(&values[0]), text_string(&values[1]), text_string(&keys[0]), text_string(&keys[1]));
    for (size_t i = 0; i < 2; i++) {
        text_free(&all[i]);
        text_free(&keys[i]);
        text_free(&values[i]);
    }
    return statements;
}

const char *fields_columns(const RecordTable *table) {
    return text_string(&statements_of(table)->columns);
}

static void read_field(RecordFieldKind kind, Arena *arena, sqlite3_stmt *row, int column, void *place) {
    switch (kind) {
    case TEXT:
        *(const char **)place = sql_text(arena, row, column);
        break;
    case INTEGER:
        *(int64_t *)place = sqlite3_column_int64(row, column);
        break;
    case REAL:
        *(double *)place = sql_real(row, column);
        break;
    case POSITIVE_REAL:
        *(double *)place = sqlite3_column_double(row, column);
        break;
    case FLAG:
        *(bool *)place = sqlite3_column_int(row, column);
        break;
    case STATE:
        *(RunState *)place = sql_run_state(row, column);
        break;
    case ORIGIN:
        *(RunOrigin *)place = sql_run_origin(row, column);
        break;
    case STATUS:
        *(Status *)place = status_from_name(sql_view(row, column));
        break;
    case HEADLINE:
        *(Headline *)place = sql_headline(row, column);
    }
}

int fields_read(const RecordTable *table, Arena *arena, sqlite3_stmt *row, int first, void *record) {
    for (const RecordField *field = table->fields; field->column; field++)
        read_field(field->kind, arena, row, first++, (char *)record + field->offset);
    return first;
}

void fields_load(Store *store, const RecordTable *table, Arena *arena, int64_t id, void *record) {
    sqlite3_stmt *row = SQL_QUERY(store, text_string(&statements_of(table)->select), id);
    while (sql_next(store, row))
        fields_read(table, arena, row, 0, record);
}

static SqlValue value_of(const RecordField *field, const void *place) {
    switch (field->kind) {
    case TEXT:
        return sql_text_value(*(const char *const *)place ? *(const char *const *)place : field->fallback);
    case INTEGER:
        return sql_integer_value(*(const int64_t *)place);
    case REAL:
        return sql_real_value(*(const double *)place);
    case POSITIVE_REAL:
        return sql_real_value(*(const double *)place > 0 ? *(const double *)place : (double)NAN);
    case FLAG:
        return sql_integer_value(*(const bool *)place);
    case STATE:
        return sql_text_value(run_state_names[*(const RunState *)place]);
    case ORIGIN:
        return sql_text_value(run_origin_names[*(const RunOrigin *)place]);
    case STATUS:
        return sql_text_value(status_name(*(const Status *)place));
    case HEADLINE:
        break;
    }
    return sql_integer_value(*(const Headline *)place);
}

static sqlite3_stmt *bind_record(Store *store, const Text *sql, const RecordTable *table, ParentIds parents,
                                 const void *record) {
    SqlValue values[2 + MOST_FIELDS] = {sql_integer_value(parents.first), sql_integer_value(parents.second)};
    size_t count = table->parents[1] ? 2 : table->parents[0] != nullptr;
    for (const RecordField *field = table->fields; field->column; field++)
        values[count++] = value_of(field, (const char *)record + field->offset);
    return sql_query(store, text_string(sql), values, count);
}

int64_t fields_insert(Store *store, const RecordTable *table, ParentIds parents, const void *record) {
    return sql_inserted(store, bind_record(store, &statements_of(table)->insert, table, parents, record));
}

int64_t fields_update(Store *store, const RecordTable *table, ParentIds parents, const void *record) {
    return sql_finish(store, bind_record(store, &statements_of(table)->update, table, parents, record));
}
