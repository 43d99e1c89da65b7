#include "search/features.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_SIDES = 3, WHOLE = MOST_SIDES };

/* One side of a size such as "16x8", or the WHOLE of it or of a number. NAN for a word. */
static double magnitude(const Setting *value, size_t side) {
    if (!isnan(value->number))
        return side == WHOLE ? value->number : NAN;
    double sides[MOST_SIDES + 1] = {1, 1, 1, 1};
    const char *at = value->text;
    for (size_t i = 0; i < MOST_SIDES; i++) {
        char *end = nullptr;
        sides[i] = (double)strtoul(at, &end, 10);
        sides[WHOLE] *= sides[i];
        if (end == at || (*end && *end != 'x'))
            return NAN;
        if (!*end)
            return i > 0 || side == WHOLE ? sides[side] : NAN;
        at = end + 1;
    }
    return NAN;
}

static int ascending(const void *left, const void *right) {
    return (*(const double *)left > *(const double *)right) -
           (*(const double *)left < *(const double *)right);
}

/* Writes the distinct finite numbers in order, and returns how many there are. */
static size_t sort_distinct(const double *numbers, size_t count, double *sorted) {
    size_t finite = 0;
    for (size_t i = 0; i < count; i++)
        if (isfinite(numbers[i]))
            sorted[finite++] = numbers[i];
    qsort(sorted, finite, sizeof *sorted, ascending);
    size_t distinct = 0;
    for (size_t i = 0; i < finite; i++)
        if (!distinct || sorted[i] != sorted[distinct - 1])
            sorted[distinct++] = sorted[i];
    return distinct;
}

/* Halfway between its rank and its place on a log scale: 8 to 16 is a larger step than 248 to 256, but the
 * user's choice of values says something too. A word lies in the middle. */
static double place_among(double number, const double *sorted, size_t count) {
    if (!isfinite(number))
        return 0.5;
    const double *at = bsearch(&number, sorted, count, sizeof *sorted, ascending);
    double rank = (double)(at - sorted) / (double)(count - 1);
    double on_log_scale = log(number / sorted[0]) / log(sorted[count - 1] / sorted[0]);
    return sorted[0] > 0 && isfinite(on_log_scale) ? (rank + on_log_scale) / 2 : rank;
}

/* nullptr where the axis has no order by this side. */
static double *order_of(Arena *arena, const Axis *axis, size_t side) {
    double *order = ARENA_NEW(arena, double, axis->count);
    double *sorted = memory_zeroed(axis->count, sizeof *sorted);
    for (size_t i = 0; i < axis->count; i++)
        order[i] = magnitude(&axis->values[i], side);
    size_t distinct = sort_distinct(order, axis->count, sorted);
    for (size_t i = 0; i < axis->count && distinct > 1; i++)
        order[i] = place_among(order[i], sorted, distinct);
    free(sorted);
    return distinct > 1 ? order : nullptr;
}

static double roundness(double number) {
    if (!isfinite(number) || number < 1 || number != floor(number))
        return 1;
    while (fmod(number, 2) == 0)
        number /= 2;
    return 1 / number;
}

/* nullptr where all values are equally round. */
static double *roundness_of(Arena *arena, const Axis *axis) {
    double *of_digit = ARENA_NEW(arena, double, axis->count);
    bool varies = false;
    for (size_t i = 0; i < axis->count; i++) {
        of_digit[i] = roundness(magnitude(&axis->values[i], WHOLE));
        varies |= of_digit[i] != of_digit[0];
    }
    return varies ? of_digit : nullptr;
}

static void add(Arena *arena, Features *features, Feature feature) {
    if (feature.of_digit)
        *ARENA_PUSH(arena, features->items, features->count) = feature;
}

static void add_axis(Arena *arena, Features *features, size_t at) {
    const Axis *axis = &features->space->axes[at];
    double *digits = ARENA_NEW(arena, double, axis->count);
    for (size_t i = 0; i < axis->count; i++)
        digits[i] = (double)i;
    if (axis->count == 2) {
        add(arena, features, (Feature){FEATURE_ORDER, at, digits});
        return;
    }
    add(arena, features, (Feature){FEATURE_IDENTITY, at, digits});
    add(arena, features, (Feature){FEATURE_ROUNDNESS, at, roundness_of(arena, axis)});
    for (size_t side = 0; side <= WHOLE; side++)
        add(arena, features, (Feature){FEATURE_ORDER, at, order_of(arena, axis, side)});
}

Features features_of_space(Arena *arena, const Space *space) {
    Features features = {.space = space};
    for (size_t axis = 0; axis < space->axis_count; axis++)
        if (space->axes[axis].count > 1)
            add_axis(arena, &features, axis);
    return features;
}

void features_of_config(const Features *features, uint64_t index, double *point) {
    size_t digits[SPACE_MOST_AXES];
    space_digits(features->space, index, digits);
    for (size_t i = 0; i < features->count; i++)
        point[i] = features->items[i].of_digit[digits[features->items[i].axis]];
}

double features_oddness(const Features *features, const double *point) {
    double sum = 0;
    for (size_t i = 0; i < features->count; i++)
        if (features->items[i].kind == FEATURE_ROUNDNESS)
            sum += 1 - point[i];
    return sum;
}
