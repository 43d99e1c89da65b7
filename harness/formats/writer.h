/* The interface of an export format, and the helpers that the formats share. export.c gives a writer the
 * selected results one problem at a time. */
#pragma once

#include "formats/export_request.h"
#include "formats/flat_row.h"
#include "formats/json_list.h"
#include "store/samples.h"

/* An export in progress. */
typedef struct {
    Store *store;
    ExportRequest request;
    Results run;         /* the selected results of the current run */
    Text text;           /* the output, which export.c flushes between problems */
    JsonList list;       /* a JSON format begins this list, and export.c ends it */
    void *state;         /* the writer's private state */
    Arena arena;         /* lasts until the export ends */
    Arena problem_arena; /* is cleared after each problem */

    /* The device and suite of the problem that writer_for_each_row() was last given. */
    int64_t previous_device;
    const char *previous_suite;
} Export;

typedef struct {
    /* Writes the header. export->run is the first run, or is empty if there are no results. */
    void (*begin)(Export *export);
    void (*add_problem)(Export *export, Results problem);
    bool defaults_to_latest_run; /* otherwise the default is every run */
} Writer;

/* Returns the result as a flat row, with its rates and without a sample. */
FlatRow writer_flat_row(const Result *result);
/* Returns the times behind the trial's median: those of the confirm phase, or all if there was none. */
SampleSet writer_reported_samples(Export *export, const TrialRecord *trial);

/* Calls `write_row` for each result of the problem or, with --samples, for each sample. A device's facts and
 * a suite's answer are long, so only the first row that they apply to has them. */
void writer_for_each_row(Export *export, Results problem,
                         void (*write_row)(Export *export, const FlatRow *row));
/* Returns how many of flat_columns those rows have. The sample's columns are there only with --samples. */
size_t writer_column_count(const Export *export);

/* These two add a member to `object`, unless the text is nullptr or the number is not finite. */
void writer_add_text(Json *object, const char *key, const char *text);
void writer_add_number(Json *object, const char *key, double number);
