/* A configuration as numbers, so that a model can tell which configurations are alike. */
#pragma once

#include "base/memory.h"
#include "search/space.h"

typedef enum {
    FEATURE_IDENTITY,  /* which value of an axis: two are equal or not, never near */
    FEATURE_ORDER,     /* where a value lies among those of its axis, from 0 to 1 */
    FEATURE_ROUNDNESS, /* 1 for a power of two, else 1 over the largest odd factor */
} FeatureKind;

typedef struct {
    FeatureKind kind;
    size_t axis;
    const double *of_digit;
} Feature;

typedef struct {
    const Space *space;
    Feature *items;
    size_t count;
} Features;

/* A size such as "16x8" has an order for each side and for their product. */
Features features_of_space(Arena *arena, const Space *space);
/* Writes `features->count` numbers. */
void features_of_config(const Features *features, uint64_t index, double *point);
/* About how many of the point's values are no power of two, where their axis offers a choice. */
double features_oddness(const Features *features, const double *point);
