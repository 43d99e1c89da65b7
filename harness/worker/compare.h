/* Compares the numbers of an output with those of its answer, on the host. No I/O. docs/checking.md explains
 * the rules. */
#pragma once

#include "worker/array_range.h"

static constexpr int COMPARE_MOST_FLOORS = 32;

/* The typical magnitude of an answer's numbers, and of the change in an inout's numbers. They set a floor
 * under the relative tolerance of numbers near zero. Each field of a struct has its own. {} is the
 * strictest. */
typedef struct {
    double value[COMPARE_MOST_FLOORS], change[COMPARE_MOST_FLOORS];
    double written; /* about how many numbers are neither untouched nor zero */
} ToleranceFloors;

/* Returns the index of the floor that applies to a number. */
size_t compare_floor_index(const Arg *arg, uint64_t number);

/* A summary of the numbers that differ by more than some bound. */
typedef struct {
    uint64_t count, first;
    Number got, want;                       /* the values at index `first` */
    bool is_unwritten, is_answer_unwritten; /* whether those values are the poison */
    /* The largest and the sum of the absolute differences. A difference from NaN makes only `largest`
     * infinite. */
    double largest, total;
    double balance; /* the sum of the signed differences */
} Mismatches;

/* The running totals of a comparison. The caller sets the first three fields, and zeroes the rest. */
typedef struct {
    Tolerance tolerance;
    bool allows_reordering; /* the answer may have been summed in another order */
    const ToleranceFloors *floors;
    uint64_t inexact; /* numbers that differ at all */
    /* The numbers that are outside the tolerance, and those of them that rounding cannot explain. */
    Mismatches past_tolerance, past_rounding;
    /* Of the numbers outside the tolerance: how many are above the answer, and how many have a larger
     * magnitude. */
    uint64_t above, larger;
    uint64_t nearer; /* how many are nearer than the answer to an inout's first contents */
} CompareStats;

/* Compares `got` with `want`, which may have another number type, and adds the result to `stats`. `before` is
 * as for range_is_untouched. */
void compare_add(CompareStats *stats, const ArrayRange *got, const ArrayRange *want,
                 const ArrayRange *before);
/* Adds the totals of a later range of the same array. */
void compare_join(CompareStats *stats, const CompareStats *later);
/* Returns the mismatches that make the output wrong, or nullptr if the arrays agree. */
const Mismatches *compare_mismatches(const CompareStats *stats);

/* Returns the index of the first number from `from` on that is outside the tolerance, or the range's end. */
uint64_t compare_next_difference(const CompareStats *stats, const ArrayRange *got, const ArrayRange *want,
                                 const ArrayRange *before, uint64_t from);

/* Returns a tolerance without a floor, which the device can apply. Any number within it also passes on the
 * host. */
Tolerance compare_plain_bound(const CompareStats *stats, const Arg *arg);
