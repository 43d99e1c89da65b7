/* One result as a flat row, and the table of its columns. The table drives both export and import, so a new
 * column is one more line of it. */
#pragma once

#include "base/text.h"
#include "model/records.h"

typedef struct {
    RunRecord run;
    DeviceRecord device;
    ProblemRecord problem;
    TrialRecord trial;
    double gb_per_s, gflop_per_s;
    const char *answer; /* the answer that the row's suite gave on its device */
    /* On import, the configuration with its numbers spelled as in the file, such as {"A":1.0}, where that
     * differs from trial.config. */
    const char *exact_config;
    struct {
        int64_t worker, batch;
        int64_t number; /* counts from 1 within the samples of one worker and phase */
        const char *phase;
        double time_ns;
    } sample;
} FlatRow;

typedef enum : uint8_t {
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
} FlatColumnKind;

typedef struct {
    const char *name;
    FlatColumnKind kind;
    size_t offset; /* of the field in a FlatRow */
} FlatColumn;

/* The columns of the `results` view come first, then the others that tables and charts need, and last those
 * of one raw sample. The table ends with {}. */
extern const FlatColumn flat_columns[];
static constexpr size_t FLAT_ROW_MOST_COLUMNS = 80;

/* Returns a row of a complete run and a finished sweep, with every other field absent. */
FlatRow flat_row_empty(void);
/* Compares two names, ignoring letter case, blanks and punctuation: "Median (ns)" matches median_ns. */
bool flat_row_names_match(const char *left, const char *right);
/* Returns the column whose name matches, or nullptr. */
const FlatColumn *flat_row_find_column(const char *name);
bool flat_row_is_sample_column(const FlatColumn *column);
/* Returns the id of the run, device, problem or trial that the column's value comes from. Rows with the same
 * id have the same value. Returns 0 for a column that can differ between any two rows. */
int64_t flat_row_record_id(const FlatRow *row, const FlatColumn *column);

/* Appends the column's value as plain text. Returns false, and appends nothing, if the value is absent. */
bool flat_row_get(const FlatRow *row, const FlatColumn *column, Text *value);

/* The value of the roof column for a problem that only memory bandwidth bounds. */
#define FLAT_ROW_MEMORY_ROOF "memory"
