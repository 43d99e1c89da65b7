/* Numbers against numbers, on the host. No I/O. docs/checking.md gives the rules in words. */
#pragma once

#include "suite/plan.h"

/* NaN as half, float and double, and rare as an integer. Two words, so that an unwritten number cannot match
 * both. */
static constexpr uint32_t POISON = 0x7FF97FF9U;
static constexpr uint32_t OTHER_POISON = 0xFFFCFFFCU;

/* The numbers of an array from `first` up to `end`. */
typedef struct {
    const Arg *arg;
    char *bytes; /* those of number `first` on */
    uint64_t first, end;
    uint32_t poison; /* that an output was filled with */
} Window;

char *window_at(const Window *window, uint64_t number);
size_t window_bytes(const Window *window);
Number window_number(const Window *window, uint64_t number);
/* Whether a launch left the number alone. `before` has an inout's first contents, and is nullptr for an
 * output.
 */
bool window_is_untouched(const Window *window, const Window *before, uint64_t number);

enum { COMPARE_MOST_FLOORS = 32 };

/* The typical size of an answer's numbers, and of the change in an inout's. A struct's fields each have their
 * own. Starts as {}, which is the strictest. */
typedef struct {
    double value[COMPARE_MOST_FLOORS], change[COMPARE_MOST_FLOORS];
    double written; /* about how many numbers are neither untouched nor zero */
} Floors;

/* Which of them applies to a number. */
size_t compare_floor_index(const Arg *arg, uint64_t number);

/* Numbers that lie outside a bound. */
typedef struct {
    uint64_t count, first;
    Number got, want;                       /* at `first` */
    bool is_unwritten, is_answer_unwritten; /* likewise */
    double largest, total; /* of the differences; one from NaN is infinite in `largest` alone */
    double balance;        /* their sum with signs */
} Faults;

/* Starts with its first three fields set. */
typedef struct {
    Tolerance tolerance;
    bool allows_reordering; /* the answer may be a sum in another order too */
    const Floors *floors;
    uint64_t inexact;       /* numbers that differ at all */
    Faults doubtful, sure;  /* past the tolerance; past what rounding could explain */
    uint64_t above, larger; /* doubtful ones that are above the answer; larger in size */
    uint64_t nearer;        /* or nearer to an inout's first contents */
} Tally;

/* `got` and `want` may be of different number types. `before` is as for window_is_untouched. */
void compare_add(Tally *tally, const Window *got, const Window *want, const Window *before);
/* Adds a tally of later numbers. */
void compare_join(Tally *tally, const Tally *later);
/* nullptr where the arrays agree. */
const Faults *compare_faults(const Tally *tally);

/* The first number from `from` on that is past the tally's tolerance, else the window's end. */
uint64_t compare_next_difference(const Tally *tally, const Window *got, const Window *want,
                                 const Window *before, uint64_t from);

/* A bound without a floor that no number within it can fail by, for the device to apply. */
Tolerance compare_plain_bound(const Tally *tally, const Arg *arg);
