/* Two selections of results side by side: what `clsweep compare` reports. */
#pragma once

#include "query/selection.h"
#include "stats/time_ratio.h"

typedef struct {
    const BenchmarkGroup *benchmark_group;
    const SelectedResult *first, *second; /* one is nullptr where only the other side has the problem */
    const char *basis;                    /* of the interval: rounds, workers, runs, one process or none */
    TimeRatio contrast;           /* the second time over the first; its ratio is NAN where either has none */
    const char *inputs, *outputs; /* how they differ between the sides, or nullptr */
} ComparisonRow;

/* One device with itself, or with another. */
typedef struct {
    const DeviceColumn *first, *second;
    ComparisonRow *rows;
    size_t count;
    size_t ratio_count;
    TimeRatio mean; /* where ratio_count > 0 */
} DevicePair;

typedef struct {
    const char *first_name, *second_name; /* as the user gave them */
    bool is_interleaved;                  /* two suites of one run, whose workers took turns */
    double least_change;                  /* 0.02 is 2% */
    double most_change;                   /* of --fail-above, likewise; else NAN */
    bool requires_same_outputs;           /* a row whose outputs differ has no other verdict */
    bool has_one_pair;                    /* each version has one benchmark, so their names need not match */
    Arena *arena;
    DevicePair *items;
    size_t count;
    const DeviceColumn *lost; /* a device of the first side that the second lacks, or nullptr */
} Comparison;

/* Fills in the last five fields. Fails with EXIT_USAGE where the sides have nothing in common. */
void comparison_make(Comparison *comparison, const Selection *first, const Selection *second);

/* "no change", "slower", "faster", "inconclusive", "uncertainty unknown", "outputs differ", or why there is
 * no ratio. */
const char *comparison_verdict(const Comparison *comparison, const ComparisonRow *row);

/* Its benchmark and size. */
const char *comparison_row_name(Arena *arena, const ComparisonRow *row);
