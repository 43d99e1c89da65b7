/* Finds the one configuration that does best across several problems, by its performance portability. No I/O,
 * no allocation. */
#pragma once

#include <stddef.h>

/* A table with a row for each configuration and a column for each problem. A cell is the winner's time
 * divided by that configuration's. It is 0 where the configuration cannot run, and NAN where it was not
 * measured. */
typedef struct {
    double *cells;
    size_t row_count, column_count;
} Efficiencies;

/* Returns the row with the highest harmonic mean, among those that have a time in every column. Returns
 * `row_count` where there is none. */
size_t common_config_best(Efficiencies table);

/* Writes up to `most` rows that have unmeasured cells and could still beat that best row, the most promising
 * first. Returns how many. */
size_t common_config_contenders(Efficiencies table, size_t *rows, size_t most);
