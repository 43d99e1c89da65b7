/* Comparing two selections of results, called A and B: what `clsweep compare` reports. */
#pragma once

#include "query/selection.h"
#include "stats/time_ratio.h"

typedef struct {
    const BenchmarkGroup *benchmark_group;
    const SelectedResult *first, *second; /* One is nullptr if only the other side has the problem. */
    const char *basis; /* What the interval rests on: "rounds", "workers", "runs", "one process" or "none". */
    TimeRatio time_ratio;         /* B's time over A's. The ratio is NAN if either has none. */
    const char *inputs, *outputs; /* How they differ between the sides, or nullptr. */
} ComparisonRow;

/* A device of A, and the device of B that it is compared with. They may be the same. */
typedef struct {
    const DeviceColumn *first, *second;
    ComparisonRow *rows;
    size_t count;
    size_t ratio_count;
    TimeRatio mean; /* It is valid if ratio_count > 0. */
} DevicePair;

typedef struct {
    const char *first_name, *second_name; /* As the user typed them. */
    bool is_interleaved;                  /* The sides are two suites of one run that took turns. */
    double least_change;                  /* --least-change as a fraction: 0.02 is 2%. */
    double most_change;                   /* --fail-above as a fraction, or NAN. */
    bool requires_same_outputs;           /* A row whose outputs differ gets no other verdict. */
    bool is_single_benchmark;             /* Each side has one benchmark, so their names need not match. */
    const char *metric_name; /* Of --metric. It and `metric` are nullptr where times are compared. */
    const Metric *metric;
    Arena *arena;
    DevicePair *items;
    size_t count;
    const DeviceColumn *lost_column; /* A device of A that B lacks, or nullptr. */
} Comparison;

/* The caller sets the fields up to `requires_same_outputs`, and this fills in the rest. Fails with EXIT_USAGE
 * if the sides have nothing in common. */
void comparison_make(Comparison *comparison, const Selection *first, const Selection *second);

/* Returns "no change", "slower", "faster", "inconclusive", "uncertainty unknown", "outputs differ", or the
 * reason why there is no ratio. With --metric, "worse" and "better" replace "slower" and "faster". */
const char *comparison_verdict(const Comparison *comparison, const ComparisonRow *row);

/* Returns the row's benchmark and size. */
const char *comparison_row_name(Arena *arena, const ComparisonRow *row);
