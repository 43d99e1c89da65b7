/* The performance portability of Pennycook, Sewall and Lee. No I/O. */
#pragma once

#include <stddef.h>

/* The harmonic mean of one code's efficiencies on `count` devices. It is 0 where the code does not run on
 * one, which an efficiency of 0 says; else NAN where one is unknown. */
double portability_of(const double *efficiencies, size_t count);
