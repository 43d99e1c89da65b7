#include "analysis/contrast.h"

#include <math.h>

#include "analysis/robust.h"

/* Equal medians show a coarse timer, not the absence of noise. */
static constexpr double LEAST_VARIANCE = 1e-8;

static constexpr double LARGE_CHANGE = 0.1;

/* Of the logarithms of `times` over `bases`, which may be nullptr. */
static double log_variance(const double *times, const double *bases, size_t count, double *mean) {
    double sum = 0, squares = 0, n = (double)count;
    for (size_t i = 0; i < count; i++) {
        double value = log(bases ? times[i] / bases[i] : times[i]);
        sum += value;
        squares += value * value;
    }
    *mean = sum / n;
    return fmax((squares - sum * *mean) / (n - 1), LEAST_VARIANCE);
}

Doubt contrast_doubt_of_workers(Times medians) {
    if (medians.count < 2)
        return (Doubt){};
    double mean, n = (double)medians.count, of_median = medians.count > 2 ? 1.45 : 1;
    return (Doubt){of_median * log_variance(medians.times_ns, nullptr, medians.count, &mean) / n, n - 1};
}

Doubt contrast_doubt_of_runs(Times figures) {
    if (figures.count < 3)
        return (Doubt){};
    double *steps = figures.times_ns;
    size_t count = figures.count - 1;
    for (size_t i = 0; i < count; i++)
        steps[i] = fabs(log(steps[i + 1] / steps[i]));
    double limit = 4 * robust_median(steps, count), squares = 0;
    for (size_t i = 0; i < count; i++)
        squares += pow(fmin(steps[i], limit), 2);
    return (Doubt){fmax(squares / 2 / (double)count, LEAST_VARIANCE), fmax(1, 0.6 * (double)count)};
}

static Contrast contrast_within(double ratio, Doubt doubt) {
    double error = sqrt(doubt.variance), reach = exp(error * robust_reach(doubt.freedom));
    return (Contrast){ratio, ratio / reach, ratio * reach,
                      .chance = robust_chance(log(ratio) / error, doubt.freedom)};
}

Contrast contrast_of(double ratio, Doubt first, Doubt second) {
    if (!(first.freedom > 0 && second.freedom > 0))
        return (Contrast){ratio, NAN, NAN, .chance = NAN};
    double variance = first.variance + second.variance;
    double welch = pow(variance, 2) /
                   (pow(first.variance, 2) / first.freedom + pow(second.variance, 2) / second.freedom);
    return contrast_within(ratio, (Doubt){variance, fmax(1, welch + 1e-9)});
}

Contrast contrast_of_rounds(Times first, Times second) {
    double mean, n = (double)first.count;
    double variance = log_variance(second.times_ns, first.times_ns, first.count, &mean);
    return contrast_within(exp(mean), (Doubt){variance / n, n - 1});
}

static ContrastVerdict verdict_of(const Contrast *contrast, bool stands_out, double least_change) {
    bool is_small = fabs(log(contrast->ratio)) < log1p(least_change);
    if (isnan(contrast->chance))
        return is_small || (contrast->low <= 1 && contrast->high >= 1) ? CONTRAST_SAME : CONTRAST_UNKNOWN;
    if (!stands_out && !is_small && contrast->chance < 0.05 && fabs(log(contrast->ratio)) > LARGE_CHANGE)
        return CONTRAST_UNCLEAR;
    return !stands_out || is_small ? CONTRAST_SAME : contrast->ratio > 1 ? CONTRAST_SLOWER : CONTRAST_FASTER;
}

static size_t count_within(Contrast *const *contrasts, size_t count, double chance) {
    size_t within = 0;
    for (size_t i = 0; i < count; i++)
        within += contrasts[i]->chance <= chance;
    return within;
}

void contrast_judge(Contrast *const *contrasts, size_t count, double least_change, double level) {
    size_t tested = count_within(contrasts, count, INFINITY), passed = tested, before;
    double bar;
    do {
        before = passed;
        bar = tested ? level * (double)passed / (double)tested : 0;
        passed = count_within(contrasts, count, bar);
    } while (passed < before);
    for (size_t i = 0; i < count; i++)
        contrasts[i]->verdict = verdict_of(contrasts[i], contrasts[i]->chance <= bar, least_change);
}

Contrast contrast_mean(Contrast *const *contrasts, size_t count, double least_change) {
    Contrast mean = {1, 1, 1,
                     .chance = 1}; /* its interval decides; the chance says only whether that is known */
    for (size_t i = 0; i < count; i++) {
        mean.ratio *= pow(contrasts[i]->ratio, 1 / (double)count);
        mean.low *= pow(contrasts[i]->low, 1 / (double)count);
        mean.high *= pow(contrasts[i]->high, 1 / (double)count);
        mean.chance = isnan(contrasts[i]->chance) ? (double)NAN : mean.chance;
    }
    bool has_like_row = false;
    for (size_t i = 0; i < count; i++)
        has_like_row |= contrasts[i]->verdict == (mean.ratio > 1 ? CONTRAST_SLOWER : CONTRAST_FASTER);
    mean.verdict = verdict_of(&mean, has_like_row && (mean.low > 1 || mean.high < 1), least_change);
    return mean;
}
