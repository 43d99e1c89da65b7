/* The one configuration that does best on several problems. No I/O, no allocation. */
#pragma once

#include <stddef.h>

/* One row a configuration, one column a problem. A cell is the winner's time over that configuration's: 0
 * where it cannot run there, NAN where it was not measured. */
typedef struct {
    double *cells;
    size_t row_count, column_count;
} Efficiencies;

/* Of the rows that have a time in every column, the one that loses least on average; `row_count` where there
 * is none. */
size_t compromise_best(Efficiencies table);

/* Writes up to `most` rows with gaps that could still beat it, the most promising first. Returns how many. */
size_t compromise_hopefuls(Efficiencies table, size_t *rows, size_t most);
