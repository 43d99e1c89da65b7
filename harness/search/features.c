#include "search/features.h"

#include <math.h>
#include <stdlib.h>

static constexpr size_t MOST_SIDES = 3;
static constexpr size_t ALL_SIDES = MOST_SIDES;

/* Returns one side of a size such as "16x8". For ALL_SIDES, returns their product, or the value of a plain
 * number. Returns NAN for a word. */
static double size_of_side(const Setting *value, size_t side) {
    if (!isnan(value->number))
        return side == ALL_SIDES ? value->number : NAN;
    double sides[MOST_SIDES + 1] = {1, 1, 1, 1};
    const char *at = value->text;
    for (size_t i = 0; i < MOST_SIDES; i++) {
        char *end = nullptr;
        sides[i] = (double)strtoul(at, &end, 10);
        sides[ALL_SIDES] *= sides[i];
        if (end == at || (*end && *end != 'x'))
            return NAN;
        if (!*end)
            return i > 0 || side == ALL_SIDES ? sides[side] : NAN;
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

/* Returns a position from 0 to 1: the mean of the number's rank and its place on a log scale. The step from 8
 * to 16 is larger than that from 248 to 256, but the user's choice of values matters too. A word gets 0.5. */
static double scaled_position(double number, const double *sorted, size_t count) {
    if (!isfinite(number))
        return 0.5;
    const double *at = bsearch(&number, sorted, count, sizeof *sorted, ascending);
    double rank = (double)(at - sorted) / (double)(count - 1);
    double on_log_scale = log(number / sorted[0]) / log(sorted[count - 1] / sorted[0]);
    return sorted[0] > 0 && isfinite(on_log_scale) ? (rank + on_log_scale) / 2 : rank;
}

/* Returns nullptr where the axis's values do not differ in this side. */
static double *order_feature(Arena *arena, const Axis *axis, size_t side) {
    double *order = ARENA_NEW(arena, double, axis->count);
    double *sorted = memory_zeroed(axis->count, sizeof *sorted);
    for (size_t i = 0; i < axis->count; i++)
        order[i] = size_of_side(&axis->values[i], side);
    size_t distinct = sort_distinct(order, axis->count, sorted);
    for (size_t i = 0; i < axis->count && distinct > 1; i++)
        order[i] = scaled_position(order[i], sorted, distinct);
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

/* Returns nullptr where all values are equally round. */
static double *roundness_feature(Arena *arena, const Axis *axis) {
    double *value_by_digit = ARENA_NEW(arena, double, axis->count);
    bool varies = false;
    for (size_t i = 0; i < axis->count; i++) {
        value_by_digit[i] = roundness(size_of_side(&axis->values[i], ALL_SIDES));
        varies |= value_by_digit[i] != value_by_digit[0];
    }
    return varies ? value_by_digit : nullptr;
}

static void add_feature(Arena *arena, Features *features, Feature feature) {
    if (feature.value_by_digit)
        *ARENA_PUSH(arena, features->items, features->count) = feature;
}

static void add_axis_features(Arena *arena, Features *features, size_t axis_index) {
    const Axis *axis = &features->space->axes[axis_index];
    double *digits = ARENA_NEW(arena, double, axis->count);
    for (size_t i = 0; i < axis->count; i++)
        digits[i] = (double)i;
    if (axis->count == 2) {
        add_feature(arena, features, (Feature){FEATURE_ORDER, axis_index, digits});
        return;
    }
    add_feature(arena, features, (Feature){FEATURE_CATEGORY, axis_index, digits});
    add_feature(arena, features, (Feature){FEATURE_ROUNDNESS, axis_index, roundness_feature(arena, axis)});
    for (size_t side = 0; side <= ALL_SIDES; side++)
        add_feature(arena, features, (Feature){FEATURE_ORDER, axis_index, order_feature(arena, axis, side)});
}

Features features_of_space(Arena *arena, const Space *space) {
    Features features = {.space = space};
    for (size_t axis = 0; axis < space->axis_count; axis++)
        if (space->axes[axis].count > 1)
            add_axis_features(arena, &features, axis);
    return features;
}

void features_of_config(const Features *features, uint64_t index, double *point) {
    size_t digits[SPACE_MOST_AXES];
    space_digits(features->space, index, digits);
    for (size_t i = 0; i < features->count; i++)
        point[i] = features->items[i].value_by_digit[digits[features->items[i].axis]];
}

double features_count_non_powers_of_two(const Features *features, const double *point) {
    double sum = 0;
    for (size_t i = 0; i < features->count; i++)
        if (features->items[i].kind == FEATURE_ROUNDNESS)
            sum += 1 - point[i];
    return sum;
}
