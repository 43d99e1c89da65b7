/* One flat row of results, and the table of its columns, which drives both export and import. */
#pragma once

#include "base/text.h"
#include "model/records.h"

typedef struct {
    RunRecord run;
    DeviceRecord device;
    ProblemRecord problem;
    TrialRecord trial;
    double gb_per_s, gflop_per_s;
    const char *answer; /* of the row's suite on its device */
    struct {
        int64_t worker, batch;
        int64_t number; /* counts from 1 within what one worker took in one phase */
        const char *phase;
        double time_ns;
    } sample;
} Row;

typedef enum {
    COLUMN_TEXT,
    COLUMN_DATE,
    COLUMN_SETTINGS, /* a JSON object with sorted keys */
    COLUMN_JSON,
    COLUMN_REAL,
    COLUMN_INTEGER,
    COLUMN_FLAG,
    COLUMN_RUN_STATE,
    COLUMN_ORIGIN,
    COLUMN_STATUS,
    COLUMN_HEADLINE,
    COLUMN_ROOF,
} ColumnKind;

typedef struct {
    const char *name;
    ColumnKind kind;
    size_t offset; /* in a Row */
} Column;

/* The `results` view's columns, then what else charts need, then those of one raw sample. Ends with {}. */
extern const Column row_columns[];
enum { ROW_MOST_COLUMNS = 80 };

/* Every field absent; a row of a complete run and a finished sweep. */
Row row_blank(void);
/* Ignores letter case, blanks and punctuation: "Median (ns)" is median_ns. */
bool row_same_name(const char *left, const char *right);
/* nullptr for an unknown name. */
const Column *row_column_named(const char *name);
bool row_column_is_of_sample(const Column *column);
/* The id of the record that the column is read from; 0 where rows of one record differ in it. */
int64_t row_record_of(const Row *row, const Column *column);

/* Appends the field's value, as plain text. False, and nothing appended, where it is absent. */
bool row_get(const Row *row, const Column *column, Text *value);

/* The roof column's word for a problem that only memory bandwidth bounds. */
#define ROW_MEMORY_ROOF "memory"
