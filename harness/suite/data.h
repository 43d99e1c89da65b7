/* Generates, loads and sums the numbers of an array on the host. */
#pragma once

#include "suite/plan.h"

/* A read-only array. If `bytes` is nullptr, its numbers are generated on demand from the arg's `initial`. */
typedef struct {
    const Arg *arg;
    const void *bytes;
} ArrayView;

/* Whether the data is a constant or random, so that any of its numbers can be generated on demand. */
bool data_is_generated(const DataSource *data);

/* Returns one number of the array. `index` must be below arg_numbers(). */
Number data_number_at(const ArrayView *view, uint64_t index);

/* Returns a repeatable random number from 0 up to 1. */
double data_noise(uint64_t index, int64_t seed);

/* Writes the whole array from generated data or a file. A bad file fails with EXIT_USAGE. */
void data_write(const Arg *arg, const DataSource *data, void *bytes);

/* The numbers of an array at first, first + stride, and so on. */
typedef struct {
    const ArrayView *view;
    uint64_t first;
    int64_t stride;
} StridedView;

/* Returns the sum of left * right over `count` steps, in double precision. If right has no view, it sums left
 * alone. */
double data_dot(StridedView left, StridedView right, uint64_t count);
