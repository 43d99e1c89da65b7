/* Encodes a configuration as a vector of numbers, so that a model can tell which configurations are similar.
 */
#pragma once

#include "base/memory.h"
#include "search/space.h"

typedef enum : uint8_t {
    FEATURE_CATEGORY,  /* which of the axis's values it is; two values are either equal or unrelated */
    FEATURE_ORDER,     /* where a value lies among those of its axis, from 0 to 1 */
    FEATURE_ROUNDNESS, /* 1 for a power of two, else 1 over the largest odd factor */
} FeatureKind;

typedef struct {
    FeatureKind kind;
    size_t axis;
    const double *value_by_digit; /* the feature's value for each of the axis's values */
} Feature;

typedef struct {
    const Space *space;
    Feature *items;
    size_t count;
} Features;

/* Keeps `space`. A size such as "16x8" gets an order feature for each side and one for their product. */
Features features_of_space(Arena *arena, const Space *space);
/* Writes `features->count` numbers to `point`. */
void features_of_config(const Features *features, uint64_t index, double *point);
/* Returns roughly how many of the point's values are not powers of two. Only axes whose values differ in
 * roundness count. */
double features_count_non_powers_of_two(const Features *features, const double *point);
