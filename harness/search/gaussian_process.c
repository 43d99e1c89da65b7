#include "search/gaussian_process.h"

#include <math.h>

/* Each weight has a log-normal prior about its usual value. */
static const double usual_weights[] = {
    [FEATURE_IDENTITY] = 0.01, [FEATURE_ORDER] = 0.35, [FEATURE_ROUNDNESS] = 0.1};
static const double usual_noise = 0.003;
static const double prior_spread = 0.9;
/* The weights take a Metropolis walk. At 1 it would sample their posterior; at 0 it would climb to its peak.
 */
static const double temperature = 0.6;
static const double longest_stride = 1.5;

/* Of each matrix, only the lower triangle is used. */
typedef struct {
    double distances[GAUSS_MOST_POINTS][GAUSS_MOST_POINTS];
    double factor[GAUSS_MOST_POINTS][GAUSS_MOST_POINTS]; /* Cholesky's, with reciprocals on the diagonal */
    double whitened_scores[GAUSS_MOST_POINTS];
    double variance, log_likelihood;
} Fit;

struct Gauss {
    const Features *features;
    double *weights; /* one for each feature, then the noise's share of the variance */
    const double *points, *scores;
    size_t count, steps_taken;
    Fit *fit, *trial;
};

static double usual_weight(const Features *features, size_t at) {
    return at < features->count ? usual_weights[features->items[at].kind] : usual_noise;
}

Gauss *gauss_open(Arena *arena, const Features *features) {
    Gauss *gauss = ARENA_NEW(arena, Gauss, 1);
    *gauss = (Gauss){.features = features,
                     .weights = ARENA_NEW(arena, double, features->count + 1),
                     .fit = ARENA_NEW(arena, Fit, 1),
                     .trial = ARENA_NEW(arena, Fit, 1)};
    for (size_t i = 0; i <= features->count; i++)
        gauss->weights[i] = usual_weight(features, i);
    return gauss;
}

static const double *point_at(const Gauss *gauss, size_t at) {
    return &gauss->points[at * gauss->features->count];
}

/* Only identities differ by more than 1, so the cap makes all of them equally far apart. */
static double gap(double left, double right) {
    double squared = (left - right) * (left - right);
    return squared < 1 ? squared : 1;
}

static double distance(const Gauss *gauss, const double *left, const double *right) {
    double sum = 0;
    for (size_t i = 0; i < gauss->features->count; i++)
        sum += gauss->weights[i] * gap(left[i], right[i]);
    return sum;
}

/* The rational quadratic kernel. Its long tail lets one axis's effect carry over to far configurations. */
static double likeness(double apart) {
    return 1 / (1 + apart);
}

/* Four sums, since the compiler may not reorder one. */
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

static void whiten(const Fit *fit, double *vector, size_t count) {
    for (size_t i = 0; i < count; i++)
        vector[i] = (vector[i] - dot(fit->factor[i], vector, i)) * fit->factor[i][i];
}

/* From `fit->distances`, the rest. The variance is the one that makes the scores likeliest. */
static void solve(const Gauss *gauss, Fit *fit) {
    size_t count = gauss->count;
    double noise = gauss->weights[gauss->features->count];
    double log_determinant = 0;
    for (size_t i = 0; i < count; i++) {
        double *row = fit->factor[i];
        for (size_t j = 0; j < i; j++)
            row[j] = likeness(fit->distances[i][j]);
        whiten(fit, row, i);
        double unexplained = fmax(1 + noise - dot(row, row, i), 1e-9);
        row[i] = 1 / sqrt(unexplained);
        log_determinant += log(unexplained);
        fit->whitened_scores[i] = gauss->scores[i];
    }
    whiten(fit, fit->whitened_scores, count);
    fit->variance = dot(fit->whitened_scores, fit->whitened_scores, count) / (double)count + 1e-9;
    fit->log_likelihood = -0.5 * ((double)count * log(fit->variance) + log_determinant);
}

static double log_posterior(const Gauss *gauss, const Fit *fit, size_t changing) {
    double away = log(gauss->weights[changing] / usual_weight(gauss->features, changing)) / prior_spread;
    return fit->log_likelihood - 0.5 * away * away;
}

static void step(Gauss *gauss, Rng *rng) {
    size_t at = gauss->steps_taken++ % (gauss->features->count + 1);
    bool is_noise = at == gauss->features->count;
    double old_weight = gauss->weights[at];
    double before = log_posterior(gauss, gauss->fit, at);
    gauss->weights[at] *= exp(longest_stride * (2 * rng_fraction(rng) - 1));
    double change = gauss->weights[at] - old_weight;
    for (size_t i = 0; i < gauss->count; i++)
        for (size_t j = 0; j < i; j++)
            gauss->trial->distances[i][j] =
                gauss->fit->distances[i][j] +
                (is_noise ? 0 : change * gap(point_at(gauss, i)[at], point_at(gauss, j)[at]));
    solve(gauss, gauss->trial);
    if (log_posterior(gauss, gauss->trial, at) - before > temperature * log(1 - rng_fraction(rng))) {
        Fit *spare = gauss->fit;
        gauss->fit = gauss->trial;
        gauss->trial = spare;
    } else {
        gauss->weights[at] = old_weight;
    }
}

void gauss_fit(Gauss *gauss, const double *points, const double *scores, size_t count, size_t steps,
               Rng *rng) {
    gauss->points = points;
    gauss->scores = scores;
    gauss->count = count;
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < i; j++)
            gauss->fit->distances[i][j] = distance(gauss, point_at(gauss, i), point_at(gauss, j));
    solve(gauss, gauss->fit);
    for (size_t i = 0; i < steps; i++)
        step(gauss, rng);
}

void gauss_forecast(const Gauss *gauss, Forecast *forecast) {
    const Fit *fit = gauss->fit;
    for (size_t i = 0; i < gauss->count; i++)
        forecast->whitened[i] = likeness(distance(gauss, forecast->point, point_at(gauss, i)));
    whiten(fit, forecast->whitened, gauss->count);
    forecast->mean = dot(forecast->whitened, fit->whitened_scores, gauss->count);
    forecast->variance = gauss_covariance(gauss, forecast, forecast);
}

double gauss_covariance(const Gauss *gauss, const Forecast *left, const Forecast *right) {
    double explained = dot(left->whitened, right->whitened, gauss->count);
    return gauss->fit->variance * (likeness(distance(gauss, left->point, right->point)) - explained);
}
