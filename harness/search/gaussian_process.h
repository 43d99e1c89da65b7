/* Gaussian process regression: from the scores of some points, predicts the mean and variance of the score of
 * any other. */
#pragma once

#include "search/features.h"
#include "search/rng.h"

/* The cost of a fit grows with the cube of the number of points. */
static constexpr size_t GP_MOST_POINTS = 128;

typedef struct GaussianProcess GaussianProcess;

typedef struct {
    double *point;
    double mean, variance;
    double whitened[GP_MOST_POINTS]; /* private: its decorrelated covariance with each fitted point */
} GpPrediction;

/* Keeps `features`. */
[[nodiscard]] GaussianProcess *gp_new(Arena *arena, const Features *features);

/* Fits `count` points, stored one after another, to `scores`, whose mean must be 0. Keeps both arrays. Takes
 * `steps` more steps in learning each feature's weight, starting from the weights of the last fit. */
void gp_fit(GaussianProcess *gp, const double *points, const double *scores, size_t count, size_t steps,
            Rng *rng);

/* Reads `prediction->point` and fills in the other fields. */
void gp_predict(const GaussianProcess *gp, GpPrediction *prediction);
/* The posterior covariance of two points that gp_predict() has filled in. */
double gp_covariance(const GaussianProcess *gp, const GpPrediction *left, const GpPrediction *right);
