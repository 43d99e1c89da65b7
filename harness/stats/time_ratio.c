#include "stats/time_ratio.h"

#include <math.h>

#include "stats/robust.h"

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

Uncertainty uncertainty_of_workers(Times medians) {
    if (medians.count < 2)
        return (Uncertainty){};
    double mean, n = (double)medians.count, of_median = medians.count > 2 ? 1.45 : 1;
    return (Uncertainty){of_median * log_variance(medians.times_ns, nullptr, medians.count, &mean) / n,
                         n - 1};
}

Uncertainty uncertainty_of_runs(Times figures) {
    if (figures.count < 3)
        return (Uncertainty){};
    double *steps = figures.times_ns;
    size_t count = figures.count - 1;
    for (size_t i = 0; i < count; i++)
        steps[i] = fabs(log(steps[i + 1] / steps[i]));
    double limit = 4 * median_of(steps, count), squares = 0;
    for (size_t i = 0; i < count; i++)
        squares += pow(fmin(steps[i], limit), 2);
    return (Uncertainty){fmax(squares / 2 / (double)count, LEAST_VARIANCE), fmax(1, 0.6 * (double)count)};
}

static TimeRatio time_ratio_within(double ratio, Uncertainty doubt) {
    double error = sqrt(doubt.variance), reach = exp(error * t_critical(doubt.freedom));
    return (TimeRatio){ratio, ratio / reach, ratio * reach,
                       .chance = t_p_value(log(ratio) / error, doubt.freedom)};
}

TimeRatio time_ratio_of(double ratio, Uncertainty first, Uncertainty second) {
    if (!(first.freedom > 0 && second.freedom > 0))
        return (TimeRatio){ratio, NAN, NAN, .chance = NAN};
    double variance = first.variance + second.variance;
    double welch = pow(variance, 2) /
                   (pow(first.variance, 2) / first.freedom + pow(second.variance, 2) / second.freedom);
    return time_ratio_within(ratio, (Uncertainty){variance, fmax(1, welch + 1e-9)});
}

TimeRatio time_ratio_of_rounds(Times first, Times second) {
    double mean, n = (double)first.count;
    double variance = log_variance(second.times_ns, first.times_ns, first.count, &mean);
    return time_ratio_within(exp(mean), (Uncertainty){variance / n, n - 1});
}

static RatioVerdict verdict_of(const TimeRatio *contrast, bool stands_out, double least_change) {
    bool is_small = fabs(log(contrast->ratio)) < log1p(least_change);
    if (isnan(contrast->chance))
        return is_small || (contrast->low <= 1 && contrast->high >= 1) ? RATIO_SAME : RATIO_UNKNOWN;
    if (!stands_out && !is_small && contrast->chance < 0.05 && fabs(log(contrast->ratio)) > LARGE_CHANGE)
        return RATIO_UNCLEAR;
    return !stands_out || is_small ? RATIO_SAME : contrast->ratio > 1 ? RATIO_SLOWER : RATIO_FASTER;
}

static size_t count_within(TimeRatio *const *contrasts, size_t count, double chance) {
    size_t within = 0;
    for (size_t i = 0; i < count; i++)
        within += contrasts[i]->chance <= chance;
    return within;
}

void time_ratio_judge(TimeRatio *const *contrasts, size_t count, double least_change, double level) {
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

TimeRatio time_ratio_mean(TimeRatio *const *contrasts, size_t count, double least_change) {
    TimeRatio mean = {1, 1, 1,
                      .chance = 1}; /* its interval decides; the chance says only whether that is known */
    for (size_t i = 0; i < count; i++) {
        mean.ratio *= pow(contrasts[i]->ratio, 1 / (double)count);
        mean.low *= pow(contrasts[i]->low, 1 / (double)count);
        mean.high *= pow(contrasts[i]->high, 1 / (double)count);
        mean.chance = isnan(contrasts[i]->chance) ? (double)NAN : mean.chance;
    }
    bool has_like_row = false;
    for (size_t i = 0; i < count; i++)
        has_like_row |= contrasts[i]->verdict == (mean.ratio > 1 ? RATIO_SLOWER : RATIO_FASTER);
    mean.verdict = verdict_of(&mean, has_like_row && (mean.low > 1 || mean.high < 1), least_change);
    return mean;
}
