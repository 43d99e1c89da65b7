#include "worker/compare.h"

#include <math.h>
#include <string.h>

#include "base/numbers.cl.h"

/* Equal bytes are passed over in stretches of this many numbers. */
enum { STRETCH = 256 };
/* Differences are a fault, not rounding, where nearly all of a dozen or more lean one way, or where nearly
 * all other numbers are exactly equal. */
enum { FEWEST_IN_PATTERN = 12 };
static constexpr double NEARLY_ALL = 0.95;
/* Units in the last place that adding a change to an inout may cost. */
static constexpr double SUM_ULPS = 4;

char *window_at(const Window *window, uint64_t number) {
    return window->bytes + (arg_offset(window->arg, number) - arg_offset(window->arg, window->first));
}

static Scalar scalar_at(const Window *window, uint64_t number) {
    return arg_part(window->arg, number)->scalar;
}

size_t window_bytes(const Window *window) {
    uint64_t last = window->end - 1;
    return (size_t)(window_at(window, last) - window->bytes) +
           scalar_facts[scalar_at(window, last)].size_bytes;
}

Number window_number(const Window *window, uint64_t number) {
    return scalar_load(scalar_at(window, number), window_at(window, number));
}

static bool has_same_bytes(const Window *left, const Window *right, uint64_t first, uint64_t last) {
    Scalar scalar = scalar_at(left, last);
    const char *start = window_at(left, first);
    return scalar == scalar_at(right, last) && left->arg->type.is_dense == right->arg->type.is_dense &&
           memcmp(start, window_at(right, first),
                  (size_t)(window_at(left, last) - start) + scalar_facts[scalar].size_bytes) == 0;
}

static bool holds(const Window *window, uint64_t number, uint32_t poison) {
    const uint32_t fill[] = {poison, poison, poison};
    return memcmp(window_at(window, number), (const char *)fill + arg_offset(window->arg, number) % 4,
                  scalar_facts[scalar_at(window, number)].size_bytes) == 0;
}

bool window_is_untouched(const Window *window, const Window *before, uint64_t number) {
    if (!before)
        return holds(window, number, window->poison);
    if (scalar_at(window, number) != scalar_at(before, number))
        return window_number(window, number).real == window_number(before, number).real;
    return has_same_bytes(window, before, number, number);
}

size_t compare_floor_index(const Arg *arg, uint64_t number) {
    return arg->type.is_struct ? (size_t)(number % arg->type.part_count % COMPARE_MOST_FLOORS) : 0;
}

/* A byte may equal the poison by chance. */
static bool is_unwritten(const Window *window, uint64_t number) {
    return scalar_facts[scalar_at(window, number)].size_bytes > 1 &&
           (holds(window, number, POISON) || holds(window, number, OTHER_POISON));
}

static double distance_of(Number a, Number b) {
    if (a.is_real || b.is_real || fabs(a.real - b.real) > 0x1p62)
        return fabs(a.real - b.real);
    return fabs((double)(int64_t)((uint64_t)a.whole - (uint64_t)b.whole));
}

typedef enum { GRADE_EQUAL, GRADE_CLOSE, GRADE_DOUBTFUL, GRADE_SURE } Grade;

static bool judges_change(const Tally *tally, const Arg *arg) {
    return tally->tolerance.has_floor && arg->role == ROLE_INOUT && !arg->is_unordered;
}

static Grade grade_reals(const Tally *tally, const Window *got, const Window *before, uint64_t number,
                         double a, double b) {
    Tolerance tolerance = tally->tolerance;
    size_t index = compare_floor_index(got->arg, number);
    double absolute =
        tolerance.absolute + (tolerance.has_floor ? tolerance.relative * tally->floors->value[index] : 0);
    bool is_close = NUMBERS_CLOSE(a, b, absolute, tolerance.relative);
    double distance = fabs(a - b), loose = tally->allows_reordering ? tolerance.reordering : 0;
    bool may_be_rounding = is_close || NUMBERS_CLOSE(a, b, loose * tally->floors->value[index], loose);
    if (before && judges_change(tally, got->arg)) {
        double start = window_number(before, number).real,
               change = fabs(b - start) + tally->floors->change[index];
        double of_sum = SUM_ULPS * scalar_facts[scalar_at(got, number)].epsilon * fabs(b);
        may_be_rounding &= a != start && (is_close || !(distance > loose * change));
        is_close &= !(distance > tolerance.relative * change + of_sum);
    }
    return is_close ? GRADE_CLOSE : may_be_rounding ? GRADE_DOUBTFUL : GRADE_SURE;
}

/* NaN matches only a NaN that is no poison. Integers may differ by the absolute tolerance alone. */
static Grade grade_of(const Tally *tally, const Window *got, const Window *want, const Window *before,
                      uint64_t number) {
    Number a = window_number(got, number), b = window_number(want, number);
    if (scalar_at(got, number) != scalar_at(want, number) && !before &&
        window_is_untouched(got, nullptr, number) && window_is_untouched(want, nullptr, number))
        return GRADE_EQUAL;
    if (!a.is_real && !b.is_real) {
        double distance = distance_of(a, b);
        return distance == 0 ? GRADE_EQUAL : distance <= tally->tolerance.absolute ? GRADE_CLOSE : GRADE_SURE;
    }
    if (a.real == b.real)
        return GRADE_EQUAL;
    if (!isnan(a.real) || !isnan(b.real))
        return grade_reals(tally, got, before, number, a.real, b.real);
    return has_same_bytes(got, want, number, number) ||
                   (!is_unwritten(got, number) && !is_unwritten(want, number))
               ? GRADE_EQUAL
               : GRADE_SURE;
}

/* The first number from `*number` on whose grade is at least `least`. */
static Grade next_of_grade(const Tally *tally, const Window *got, const Window *want, const Window *before,
                           uint64_t *number, Grade least) {
    for (uint64_t i = *number; i < got->end; i++) {
        if (i % STRETCH == 0 && i + STRETCH <= got->end && has_same_bytes(got, want, i, i + STRETCH - 1)) {
            i += STRETCH - 1;
            continue;
        }
        Grade grade = grade_of(tally, got, want, before, i);
        if (grade >= least) {
            *number = i;
            return grade;
        }
    }
    *number = got->end;
    return GRADE_EQUAL;
}

uint64_t compare_next_difference(const Tally *tally, const Window *got, const Window *want,
                                 const Window *before, uint64_t from) {
    next_of_grade(tally, got, want, before, &from, GRADE_DOUBTFUL);
    return from;
}

static void join_faults(Faults *faults, const Faults *later) {
    if (!faults->count) {
        *faults = *later;
        return;
    }
    faults->count += later->count;
    faults->largest = fmax(faults->largest, later->largest);
    faults->total += later->total;
    faults->balance += later->balance;
}

static Faults fault_at(const Window *got, const Window *want, uint64_t number) {
    Number a = window_number(got, number), b = window_number(want, number);
    double distance = distance_of(a, b);
    return (Faults){1,
                    number,
                    a,
                    b,
                    is_unwritten(got, number),
                    is_unwritten(want, number),
                    .largest = isnan(distance) ? (double)INFINITY : distance,
                    .total = isfinite(distance) ? distance : 0,
                    .balance = isfinite(distance) ? a.real - b.real : 0};
}

void compare_add(Tally *tally, const Window *got, const Window *want, const Window *before) {
    Grade grade;
    for (uint64_t i = got->first; (grade = next_of_grade(tally, got, want, before, &i, GRADE_CLOSE)); i++) {
        tally->inexact++;
        if (grade == GRADE_CLOSE)
            continue;
        Faults fault = fault_at(got, want, i);
        double a = fault.got.real, b = fault.want.real;
        double start = before ? window_number(before, i).real : 0;
        tally->above += a > b;
        tally->larger += fabs(a) > fabs(b);
        tally->nearer += fabs(a - start) < fabs(b - start);
        join_faults(&tally->doubtful, &fault);
        if (grade == GRADE_SURE)
            join_faults(&tally->sure, &fault);
    }
}

void compare_join(Tally *tally, const Tally *later) {
    tally->inexact += later->inexact;
    tally->above += later->above;
    tally->larger += later->larger;
    tally->nearer += later->nearer;
    join_faults(&tally->doubtful, &later->doubtful);
    join_faults(&tally->sure, &later->sure);
}

static bool is_one_sided(uint64_t part, uint64_t count) {
    return count >= FEWEST_IN_PATTERN &&
           fmax((double)part, (double)(count - part)) >= NEARLY_ALL * (double)count;
}

const Faults *compare_faults(const Tally *tally) {
    uint64_t count = tally->doubtful.count;
    bool is_isolated = (double)tally->inexact <= (1 - NEARLY_ALL) * tally->floors->written;
    if (count && (is_isolated || is_one_sided(tally->above, count) || is_one_sided(tally->larger, count) ||
                  is_one_sided(tally->nearer, count)))
        return &tally->doubtful;
    return tally->sure.count ? &tally->sure : nullptr;
}

Tolerance compare_plain_bound(const Tally *tally, const Arg *arg) {
    Tolerance tolerance = tally->tolerance;
    double floor = tolerance.has_floor ? tally->floors->value[0] : 0, relative = tolerance.relative;
    if (judges_change(tally, arg)) {
        floor = fmin(floor, tally->floors->change[0]);
        relative = fmin(relative, SUM_ULPS * scalar_facts[arg->type.parts->scalar].epsilon);
    }
    return (Tolerance){.absolute = tolerance.absolute + tolerance.relative * floor, .relative = relative};
}
