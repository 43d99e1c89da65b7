/* Results out of the database, in formats that other programs read. */
#pragma once

#include <stdio.h>

#include "query/filter.h"

#define EXPORT_FORMATS "csv|json|t4|gbench"
typedef enum { EXPORT_CSV, EXPORT_JSON, EXPORT_T4, EXPORT_GBENCH } ExportFormat;

/* Where the filter names no run, CSV and JSON take all, and T4 and Google Benchmark's format the latest. */
typedef struct {
    ExportFormat format;
    Filter filter;
    bool only_winners, with_samples;
} ExportRequest;

/* Where a filter leaves nothing, fails with EXIT_USAGE before it writes anything. */
void export_results(FILE *out, Store *store, ExportRequest request);
