/* Two selections of results side by side: what `clsweep compare` reports. */
#pragma once

#include "analysis/contrast.h"
#include "report/choice/selection.h"

typedef struct {
    const Topic *topic;
    const Entry *first, *second;  /* one is nullptr where only the other side has the problem */
    const char *basis;            /* of the interval: rounds, workers, runs, one process or none */
    Contrast contrast;            /* the second time over the first; its ratio is NAN where either has none */
    const char *inputs, *outputs; /* how they differ between the sides, or nullptr */
} Pairing;

/* One device with itself, or with another. */
typedef struct {
    const Subject *first, *second;
    Pairing *rows;
    size_t count;
    size_t ratio_count;
    Contrast mean; /* where ratio_count > 0 */
} Matchup;

typedef struct {
    const char *first_name, *second_name; /* as the user gave them */
    bool is_interleaved;                  /* two suites of one run, whose workers took turns */
    double least_change;                  /* 0.02 is 2% */
    double most_change;                   /* of --fail-above, likewise; else NAN */
    bool requires_same_outputs;           /* a row whose outputs differ has no other verdict */
    bool has_one_pair;                    /* each version has one benchmark, so their names need not match */
    Arena *arena;
    Matchup *items;
    size_t count;
    const Subject *lost; /* a device of the first side that the second lacks, or nullptr */
} Comparison;

/* Fills in the last five fields. Fails with EXIT_USAGE where the sides have nothing in common. */
void comparison_make(Comparison *comparison, const Selection *first, const Selection *second);

/* "no change", "slower", "faster", "inconclusive", "uncertainty unknown", "outputs differ", or why there is
 * no ratio. */
const char *comparison_verdict(const Comparison *comparison, const Pairing *row);

/* Its benchmark and size. */
const char *comparison_row_name(Arena *arena, const Pairing *row);

/* As the first three of FindingsFormat. */
typedef enum { COMPARISON_TEXT, COMPARISON_JSON, COMPARISON_MARKDOWN } ComparisonFormat;
#define COMPARISON_FORMATS "text|json|markdown"

void comparison_write(Text *out, const Comparison *comparison, ComparisonFormat format);
