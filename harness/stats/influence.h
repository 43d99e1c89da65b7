/* How much one tuning axis matters. No I/O, no allocation. */
#pragma once

#include <stddef.h>

/* One measured configuration: which of the axis's values it has, and its time, or NAN where it has none. */
typedef struct {
    size_t value;
    double time_ns;
} Outcome;

/* Writes for each value what it costs: its best time over `winner_ns`, at least 1, or NAN where it has no
 * time. Taking the best lets the other axes make up for a value where they can, and is not swayed by how many
 * bad configurations a search happened to try. Returns the largest cost, or NAN with fewer than two. */
double influence_of(const Outcome *outcomes, size_t count, double winner_ns, double *costs,
                    size_t value_count);
