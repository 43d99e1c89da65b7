/* A Gaussian process: from the scores of some points, the likely score of any other, and how unsure that is.
 */
#pragma once

#include "search/features.h"
#include "search/rng.h"

/* A fit costs the cube of this. */
enum { GAUSS_MOST_POINTS = 128 };

typedef struct Gauss Gauss;

typedef struct {
    double *point;
    double mean, variance;
    double whitened[GAUSS_MOST_POINTS]; /* private: its likeness to each fitted point, decorrelated */
} Forecast;

/* Keeps `features`. */
Gauss *gauss_open(Arena *arena, const Features *features);

/* Keeps `points`, one after another, and `scores`, whose mean must be 0. Takes `steps` more in learning how
 * much each feature matters, going on from where the last fit stopped. */
void gauss_fit(Gauss *gauss, const double *points, const double *scores, size_t count, size_t steps,
               Rng *rng);

/* Reads `forecast->point` and writes the rest. */
void gauss_forecast(const Gauss *gauss, Forecast *forecast);
double gauss_covariance(const Gauss *gauss, const Forecast *left, const Forecast *right);
