/* A range of an array's numbers in host memory. The functions are inline because they run once for each
 * number. */
#pragma once

#include <string.h>

#include "suite/plan.h"

/* Outputs are filled with a poison word before a launch, to reveal numbers that are never written. Each word
 * is a NaN as half, float and double, and is rare as an integer. There are two, so that an unwritten number
 * cannot match its answer by chance under both. */
static constexpr uint32_t POISON = 0x7FF97FF9U;
static constexpr uint32_t OTHER_POISON = 0xFFFCFFFCU;

/* The numbers of an array from index `first` up to, but not including, `end`. */
typedef struct {
    const Arg *arg;
    char *bytes; /* starts at number `first` */
    uint64_t first, end;
    uint32_t poison; /* the word that the output was filled with */
} ArrayRange;

/* In all these functions, `number` is an index into the whole array. */
static inline char *range_at(const ArrayRange *range, uint64_t number) {
    return range->bytes + (arg_offset(range->arg, number) - arg_offset(range->arg, range->first));
}

static inline Scalar range_scalar(const ArrayRange *range, uint64_t number) {
    return arg_part(range->arg, number)->scalar;
}

/* Returns the range's size. `bytes` need not be set yet. */
static inline size_t range_bytes(const ArrayRange *range) {
    uint64_t last = range->end - 1;
    return (size_t)(arg_offset(range->arg, last) - arg_offset(range->arg, range->first)) +
           scalar_facts[range_scalar(range, last)].size_bytes;
}

static inline Number range_number(const ArrayRange *range, uint64_t number) {
    return scalar_load(range_scalar(range, number), range_at(range, number));
}

/* Compares the numbers from index `first` to index `last`, inclusive. */
static inline bool range_has_same_bytes(const ArrayRange *left, const ArrayRange *right, uint64_t first,
                                        uint64_t last) {
    Scalar scalar = range_scalar(left, last);
    const char *start = range_at(left, first);
    return scalar == range_scalar(right, last) && left->arg->type.is_dense == right->arg->type.is_dense &&
           memcmp(start, range_at(right, first),
                  (size_t)(range_at(left, last) - start) + scalar_facts[scalar].size_bytes) == 0;
}

static inline bool range_holds_word(const ArrayRange *range, uint64_t number, uint32_t poison) {
    const uint32_t fill[] = {poison, poison, poison};
    return memcmp(range_at(range, number), (const char *)fill + arg_offset(range->arg, number) % 4,
                  scalar_facts[range_scalar(range, number)].size_bytes) == 0;
}

/* Returns whether the launch left the number unchanged. `before` holds an inout's first contents, and is
 * nullptr for an output. */
static inline bool range_is_untouched(const ArrayRange *range, const ArrayRange *before, uint64_t number) {
    if (!before)
        return range_holds_word(range, number, range->poison);
    if (range_scalar(range, number) != range_scalar(before, number))
        return range_number(range, number).real == range_number(before, number).real;
    return range_has_same_bytes(range, before, number, number);
}

static inline ArrayRange range_part(const ArrayRange *range, uint64_t first, uint64_t end) {
    return (ArrayRange){range->arg, range_at(range, first), first, end, range->poison};
}
