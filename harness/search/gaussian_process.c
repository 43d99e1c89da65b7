#include "search/gaussian_process.h"

#include <math.h>

/* Each weight has a log-normal prior with this median. */
static const double prior_weights[] = {
    [FEATURE_CATEGORY] = 0.01, [FEATURE_ORDER] = 0.35, [FEATURE_ROUNDNESS] = 0.1};
static constexpr double PRIOR_NOISE = 0.003;
static constexpr double PRIOR_SPREAD = 0.9;
/* The weights follow a Metropolis walk. At a temperature of 1 it would sample their posterior, and at 0 it
 * would climb to its peak. */
static constexpr double TEMPERATURE = 0.6;
static constexpr double LARGEST_LOG_STEP = 1.5;

/* Of each matrix, only the lower triangle is used. */
typedef struct {
    double distances[GP_MOST_POINTS][GP_MOST_POINTS];
    double factor[GP_MOST_POINTS][GP_MOST_POINTS]; /* Cholesky's, with reciprocals on the diagonal */
    double whitened_scores[GP_MOST_POINTS];
    double variance, log_likelihood;
} GpFit;

struct GaussianProcess {
    const Features *features;
    double *weights; /* one for each feature, then the noise's share of the variance */
    const double *points, *scores;
    size_t count, steps_taken;
    GpFit *fit, *proposed_fit;
};

static double prior_weight(const Features *features, size_t index) {
    return index < features->count ? prior_weights[features->items[index].kind] : PRIOR_NOISE;
}

GaussianProcess *gp_new(Arena *arena, const Features *features) {
    GaussianProcess *gp = ARENA_NEW(arena, GaussianProcess, 1);
    *gp = (GaussianProcess){.features = features,
                            .weights = ARENA_NEW(arena, double, features->count + 1),
                            .fit = ARENA_NEW(arena, GpFit, 1),
                            .proposed_fit = ARENA_NEW(arena, GpFit, 1)};
    for (size_t i = 0; i <= features->count; i++)
        gp->weights[i] = prior_weight(features, i);
    return gp;
}

static const double *point_at(const GaussianProcess *gp, size_t index) {
    return &gp->points[index * gp->features->count];
}

/* Only category features differ by more than 1, so the cap puts all categories equally far apart. */
static double capped_squared_difference(double left, double right) {
    double squared = (left - right) * (left - right);
    return squared < 1 ? squared : 1;
}

static double distance(const GaussianProcess *gp, const double *left, const double *right) {
    double sum = 0;
    for (size_t i = 0; i < gp->features->count; i++)
        sum += gp->weights[i] * capped_squared_difference(left[i], right[i]);
    return sum;
}

/* The rational quadratic kernel. Its long tail lets one axis's effect carry over to far configurations. */
static double correlation(double weighted_distance) {
    return 1 / (1 + weighted_distance);
}

/* Keeps four partial sums, because the compiler may not reorder a single one to vectorize it. */
static double dot(const double *left, const double *right, size_t count) {
    double sums[4] = {};
    size_t i = 0;
    for (; i + 4 <= count; i += 4)
        for (size_t lane = 0; lane < 4; lane++)
            sums[lane] += left[i + lane] * right[i + lane];
    for (; i < count; i++)
        sums[0] += left[i] * right[i];
    return (sums[0] + sums[2]) + (sums[1] + sums[3]);
}

/* Solves factor * x = vector in place, by forward substitution. */
static void whiten(const GpFit *fit, double *vector, size_t count) {
    for (size_t i = 0; i < count; i++)
        vector[i] = (vector[i] - dot(fit->factor[i], vector, i)) * fit->factor[i][i];
}

/* Computes the rest of `fit` from its distances. The variance is the maximum-likelihood estimate. */
static void factorize(const GaussianProcess *gp, GpFit *fit) {
    size_t count = gp->count;
    double noise = gp->weights[gp->features->count];
    double log_determinant = 0;
    for (size_t i = 0; i < count; i++) {
        double *row = fit->factor[i];
        for (size_t j = 0; j < i; j++)
            row[j] = correlation(fit->distances[i][j]);
        whiten(fit, row, i);
        double unexplained = fmax(1 + noise - dot(row, row, i), 1e-9);
        row[i] = 1 / sqrt(unexplained);
        log_determinant += log(unexplained);
        fit->whitened_scores[i] = gp->scores[i];
    }
    whiten(fit, fit->whitened_scores, count);
    fit->variance = dot(fit->whitened_scores, fit->whitened_scores, count) / (double)count + 1e-9;
    fit->log_likelihood = -0.5 * ((double)count * log(fit->variance) + log_determinant);
}

static double log_posterior(const GaussianProcess *gp, const GpFit *fit, size_t index) {
    double z = log(gp->weights[index] / prior_weight(gp->features, index)) / PRIOR_SPREAD;
    return fit->log_likelihood - 0.5 * z * z;
}

static void metropolis_step(GaussianProcess *gp, Rng *rng) {
    size_t index = gp->steps_taken++ % (gp->features->count + 1);
    bool is_noise = index == gp->features->count;
    double old_weight = gp->weights[index];
    double before = log_posterior(gp, gp->fit, index);
    gp->weights[index] *= exp(LARGEST_LOG_STEP * (2 * rng_fraction(rng) - 1));
    double change = gp->weights[index] - old_weight;
    for (size_t i = 0; i < gp->count; i++)
        for (size_t j = 0; j < i; j++)
            gp->proposed_fit->distances[i][j] =
                gp->fit->distances[i][j] +
                (is_noise
                     ? 0
                     : change * capped_squared_difference(point_at(gp, i)[index], point_at(gp, j)[index]));
    factorize(gp, gp->proposed_fit);
    if (log_posterior(gp, gp->proposed_fit, index) - before > TEMPERATURE * log(1 - rng_fraction(rng))) {
        GpFit *spare = gp->fit;
        gp->fit = gp->proposed_fit;
        gp->proposed_fit = spare;
    } else {
        gp->weights[index] = old_weight;
    }
}

void gp_fit(GaussianProcess *gp, const double *points, const double *scores, size_t count, size_t steps,
            Rng *rng) {
    gp->points = points;
    gp->scores = scores;
    gp->count = count;
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < i; j++)
            gp->fit->distances[i][j] = distance(gp, point_at(gp, i), point_at(gp, j));
    factorize(gp, gp->fit);
    for (size_t i = 0; i < steps; i++)
        metropolis_step(gp, rng);
}

void gp_predict(const GaussianProcess *gp, GpPrediction *prediction) {
    const GpFit *fit = gp->fit;
    for (size_t i = 0; i < gp->count; i++)
        prediction->whitened[i] = correlation(distance(gp, prediction->point, point_at(gp, i)));
    whiten(fit, prediction->whitened, gp->count);
    prediction->mean = dot(prediction->whitened, fit->whitened_scores, gp->count);
    prediction->variance = gp_covariance(gp, prediction, prediction);
}

double gp_covariance(const GaussianProcess *gp, const GpPrediction *left, const GpPrediction *right) {
    double explained = dot(left->whitened, right->whitened, gp->count);
    return gp->fit->variance * (correlation(distance(gp, left->point, right->point)) - explained);
}
