/* Results out of the database, in formats that other programs read. */
#pragma once

#include <stdio.h>

#include "store/store.h"

#define EXPORT_FORMATS "csv|json|t4|gbench"
typedef enum { EXPORT_CSV, EXPORT_JSON, EXPORT_T4, EXPORT_GBENCH } ExportFormat;

/* An empty list selects all; of runs, T4 and Google Benchmark's format then take the latest. */
typedef struct {
    ExportFormat format;
    Strings runs;       /* as store_find_run() takes them */
    Strings labels;     /* every run with one of these */
    Strings devices;    /* a type, a device_id, or a piece of a device's or platform's name */
    Strings benchmarks; /* SUITE, SUITE/BENCHMARK or BENCHMARK */
    bool only_winners, with_samples;
} ExportRequest;

/* Where a filter leaves nothing, fails with EXIT_USAGE before it writes anything. */
void export_results(FILE *out, Store *store, ExportRequest request);
