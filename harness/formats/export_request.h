/* What to export, and in which format. */
#pragma once

#include "query/filter.h"

/* The values of --format, in the order of ExportFormat. */
#define EXPORT_FORMATS "csv|json|t4|gbench"
typedef enum : uint8_t { EXPORT_CSV, EXPORT_JSON, EXPORT_T4, EXPORT_GBENCH } ExportFormat;

/* If the filter names no run, CSV and JSON export every run, and the other formats export the latest. */
typedef struct {
    ExportFormat format;
    Filter filter;
    bool only_winners, with_samples;
} ExportRequest;
