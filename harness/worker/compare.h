/* Numbers against numbers, on the host. */
#pragma once

#include "worker/buffer.h"

/* NaN matches only a NaN that is no poison. Integers may differ by the absolute tolerance alone. */
bool compare_close(Scalar scalar, const void *got, const void *want, Tolerance tolerance);

/* Whether the number still holds the bytes of `word`, as a fill of the whole array left them. */
bool compare_is_poison(Scalar scalar, const void *number, uint32_t word);

/* The first number from `from` on that is not close, or arg_numbers(). */
uint64_t compare_next_difference(const Arg *arg, const char *got, const char *want, Tolerance tolerance,
                                 uint64_t from);

/* A spread of an array's numbers: both ends, the edges of its shape, and runs at random places. */
typedef struct {
    uint64_t *indices;
    char (*numbers)[sizeof(double)]; /* as they lie in the buffer */
    size_t count;
} Spread;
Spread compare_read_spread(const Arg *arg, const Buffer *buffer, size_t runs);

/* The median size of the spread's numbers, leaving out zeros and poison. */
double compare_typical_size(const Arg *arg, Spread spread);

/* The tolerance with its floor, if it has one, made part of `absolute`. */
Tolerance compare_tolerance(Tolerance tolerance, double typical_size);
