/* The performance portability of Pennycook, Sewall and Lee. No I/O. */
#pragma once

#include <stddef.h>

/* Returns the harmonic mean of one code's efficiencies on `count` devices. An efficiency of 0 means that the
 * code does not run there, and makes the result 0. Otherwise an unknown efficiency (NAN) makes it NAN. */
double portability_of(const double *efficiencies, size_t count);
