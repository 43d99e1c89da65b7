#include "worker/compare.h"

#include <math.h>

#include "base/numbers.cl.h"

/* Identical bytes are skipped in blocks of this many numbers. */
static constexpr int SKIPPED_BLOCK_NUMBERS = 256;
/* Small differences count as a fault, and not as rounding, if there are at least 12 and nearly all go in one
 * direction, or if nearly all other numbers are exactly equal. */
static constexpr int FEWEST_IN_PATTERN = 12;
static constexpr double NEARLY_ALL = 0.95;
/* The rounding error, in units in the last place, of adding a change to an inout's first contents. */
static constexpr double SUM_ULPS = 4;

size_t compare_floor_index(const Arg *arg, uint64_t number) {
    return arg->type.is_struct ? (size_t)(number % arg->type.part_count % COMPARE_MOST_FLOORS) : 0;
}

/* A single byte never counts as unwritten, since it may equal the poison by chance. */
static bool is_unwritten(const ArrayRange *range, uint64_t number) {
    return scalar_facts[range_scalar(range, number)].size_bytes > 1 &&
           (range_holds_word(range, number, POISON) || range_holds_word(range, number, OTHER_POISON));
}

static double distance_of(Number a, Number b) {
    if (a.is_real || b.is_real || fabs(a.real - b.real) > 0x1p62)
        return fabs(a.real - b.real);
    return fabs((double)(int64_t)((uint64_t)a.whole - (uint64_t)b.whole));
}

typedef enum : uint8_t { GRADE_EQUAL, GRADE_CLOSE, GRADE_MAYBE_ROUNDING, GRADE_WRONG } NumberGrade;

static bool compares_change(const CompareStats *stats, const Arg *arg) {
    return stats->tolerance.has_floor && arg->role == ROLE_INOUT && !arg->is_unordered;
}

static NumberGrade grade_reals(const CompareStats *stats, const ArrayRange *got, const ArrayRange *before,
                               uint64_t number, double a, double b) {
    Tolerance tolerance = stats->tolerance;
    size_t index = compare_floor_index(got->arg, number);
    double absolute =
        tolerance.absolute + (tolerance.has_floor ? tolerance.relative * stats->floors->value[index] : 0);
    bool is_close = NUMBERS_CLOSE(a, b, absolute, tolerance.relative);
    double distance = fabs(a - b), loose = stats->allows_reordering ? tolerance.reordering : 0;
    bool may_be_rounding = is_close || NUMBERS_CLOSE(a, b, loose * stats->floors->value[index], loose);
    if (before && compares_change(stats, got->arg)) {
        double start = range_number(before, number).real,
               change = fabs(b - start) + stats->floors->change[index];
        double of_sum = SUM_ULPS * scalar_facts[range_scalar(got, number)].epsilon * fabs(b);
        may_be_rounding &= a != start && (is_close || !(distance > loose * change));
        is_close &= !(distance > tolerance.relative * change + of_sum);
    }
    return is_close ? GRADE_CLOSE : may_be_rounding ? GRADE_MAYBE_ROUNDING : GRADE_WRONG;
}

/* A NaN matches another NaN, unless one of them is the poison. Integers get only the absolute tolerance. */
static NumberGrade grade_of(const CompareStats *stats, const ArrayRange *got, const ArrayRange *want,
                            const ArrayRange *before, uint64_t number) {
    Number a = range_number(got, number), b = range_number(want, number);
    if (range_scalar(got, number) != range_scalar(want, number) && !before &&
        range_is_untouched(got, nullptr, number) && range_is_untouched(want, nullptr, number))
        return GRADE_EQUAL;
    if (!a.is_real && !b.is_real) {
        double distance = distance_of(a, b);
        return distance == 0                           ? GRADE_EQUAL
               : distance <= stats->tolerance.absolute ? GRADE_CLOSE
                                                       : GRADE_WRONG;
    }
    if (a.real == b.real)
        return GRADE_EQUAL;
    if (!isnan(a.real) || !isnan(b.real))
        return grade_reals(stats, got, before, number, a.real, b.real);
    return range_has_same_bytes(got, want, number, number) ||
                   (!is_unwritten(got, number) && !is_unwritten(want, number))
               ? GRADE_EQUAL
               : GRADE_WRONG;
}

/* Advances `*number` to the next number whose grade is at least `least`, and returns that grade. Returns
 * GRADE_EQUAL at the end of the range. */
static NumberGrade next_of_grade(const CompareStats *stats, const ArrayRange *got, const ArrayRange *want,
                                 const ArrayRange *before, uint64_t *number, NumberGrade least) {
    for (uint64_t i = *number; i < got->end; i++) {
        if (i % SKIPPED_BLOCK_NUMBERS == 0 && i + SKIPPED_BLOCK_NUMBERS <= got->end &&
            range_has_same_bytes(got, want, i, i + SKIPPED_BLOCK_NUMBERS - 1)) {
            i += SKIPPED_BLOCK_NUMBERS - 1;
            continue;
        }
        NumberGrade grade = grade_of(stats, got, want, before, i);
        if (grade >= least) {
            *number = i;
            return grade;
        }
    }
    *number = got->end;
    return GRADE_EQUAL;
}

uint64_t compare_next_difference(const CompareStats *stats, const ArrayRange *got, const ArrayRange *want,
                                 const ArrayRange *before, uint64_t from) {
    next_of_grade(stats, got, want, before, &from, GRADE_MAYBE_ROUNDING);
    return from;
}

static void join_mismatches(Mismatches *mismatches, const Mismatches *later) {
    if (!mismatches->count) {
        *mismatches = *later;
        return;
    }
    mismatches->count += later->count;
    mismatches->largest = fmax(mismatches->largest, later->largest);
    mismatches->total += later->total;
    mismatches->balance += later->balance;
}

static Mismatches mismatch_at(const ArrayRange *got, const ArrayRange *want, uint64_t number) {
    Number a = range_number(got, number), b = range_number(want, number);
    double distance = distance_of(a, b);
    return (Mismatches){1,
                        number,
                        a,
                        b,
                        is_unwritten(got, number),
                        is_unwritten(want, number),
                        .largest = isnan(distance) ? (double)INFINITY : distance,
                        .total = isfinite(distance) ? distance : 0,
                        .balance = isfinite(distance) ? a.real - b.real : 0};
}

void compare_add(CompareStats *stats, const ArrayRange *got, const ArrayRange *want,
                 const ArrayRange *before) {
    NumberGrade grade;
    for (uint64_t i = got->first; (grade = next_of_grade(stats, got, want, before, &i, GRADE_CLOSE)); i++) {
        stats->inexact++;
        if (grade == GRADE_CLOSE)
            continue;
        Mismatches mismatch = mismatch_at(got, want, i);
        double a = mismatch.got.real, b = mismatch.want.real;
        double start = before ? range_number(before, i).real : 0;
        stats->above += a > b;
        stats->larger += fabs(a) > fabs(b);
        stats->nearer += fabs(a - start) < fabs(b - start);
        join_mismatches(&stats->past_tolerance, &mismatch);
        if (grade == GRADE_WRONG)
            join_mismatches(&stats->past_rounding, &mismatch);
    }
}

void compare_join(CompareStats *stats, const CompareStats *later) {
    stats->inexact += later->inexact;
    stats->above += later->above;
    stats->larger += later->larger;
    stats->nearer += later->nearer;
    join_mismatches(&stats->past_tolerance, &later->past_tolerance);
    join_mismatches(&stats->past_rounding, &later->past_rounding);
}

static bool is_one_sided(uint64_t part, uint64_t count) {
    return count >= FEWEST_IN_PATTERN &&
           fmax((double)part, (double)(count - part)) >= NEARLY_ALL * (double)count;
}

const Mismatches *compare_mismatches(const CompareStats *stats) {
    uint64_t count = stats->past_tolerance.count;
    bool is_isolated = (double)stats->inexact <= (1 - NEARLY_ALL) * stats->floors->written;
    if (count && (is_isolated || is_one_sided(stats->above, count) || is_one_sided(stats->larger, count) ||
                  is_one_sided(stats->nearer, count)))
        return &stats->past_tolerance;
    return stats->past_rounding.count ? &stats->past_rounding : nullptr;
}

Tolerance compare_plain_bound(const CompareStats *stats, const Arg *arg) {
    Tolerance tolerance = stats->tolerance;
    double floor = tolerance.has_floor ? stats->floors->value[0] : 0, relative = tolerance.relative;
    if (compares_change(stats, arg)) {
        floor = fmin(floor, stats->floors->change[0]);
        relative = fmin(relative, SUM_ULPS * scalar_facts[arg->type.parts->scalar].epsilon);
    }
    return (Tolerance){.absolute = tolerance.absolute + tolerance.relative * floor, .relative = relative};
}
