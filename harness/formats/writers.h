/* One writer a format. export.c hands each the selected results, a problem at a time. */
#pragma once

#include "formats/export.h"
#include "formats/row.h"
#include "store/scan.h"

typedef struct {
    Store *store;
    ExportRequest request;
    Text text;           /* what a writer adds here is sent on between problems */
    Arena arena;         /* lasts as long as one problem */
    Results run;         /* the selected results of the current run */
    size_t count;        /* of the records written; the writer's to keep */
    int64_t last_device; /* of the problem before */
    const char *last_suite;
    /* write_own.c's own: each column's last cell, which the next row repeats if it is of the same record */
    struct {
        Text text;
        int64_t record;
    } cells[ROW_MOST_COLUMNS];
    Text value;
} Export;

typedef struct {
    void (*begin)(Export *export); /* export->run is the first run, or empty */
    void (*add)(Export *export, Results problem);
    const char *ending;
    bool takes_one_run; /* unless more are asked for */
} Writer;

extern const Writer csv_writer, json_writer, t4_writer, gbench_writer;

/* The result as a flat row, with its rates and no sample. */
Row writer_row(const Result *result);
/* The times behind the trial's median: those of the confirm phase where it has any. */
SampleSet writer_reported_samples(Export *export, const TrialRecord *trial);
/* Starts the next item of a JSON list, on a line of its own. */
void writer_next_item(Export *export);
/* Adds `, "key": value` to a JSON object that has a member already; nothing where the value is absent. */
void writer_add_text(Export *export, const char *key, const char *text);
void writer_add_number(Export *export, const char *key, double number);
