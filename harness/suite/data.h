/* The numbers of an array on the host. */
#pragma once

#include "suite/plan.h"

/* An array to read from. Without `bytes`, its numbers are made on demand from the arg's `initial`. */
typedef struct {
    const Arg *arg;
    const void *bytes;
} View;

/* Whether it can be made on demand: a constant, or one of the random kinds. */
bool data_is_generated(const Data *data);

/* Number `index`, below arg_numbers(). */
Number data_at(const View *view, uint64_t index);

/* From 0 up to 1. */
double data_noise(uint64_t index, int64_t seed);

/* Writes the whole array from generated data or a file. A bad file fails with EXIT_USAGE. */
void data_write(const Arg *arg, const Data *data, void *bytes);

/* A walk through an array. */
typedef struct {
    const View *view;
    uint64_t first;
    int64_t stride;
} Stride;

/* The sum over `count` steps of left * right, or of left alone where right has no view, in double precision.
 */
double data_dot(Stride left, Stride right, uint64_t count);
