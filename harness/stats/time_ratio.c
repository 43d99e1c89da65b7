#include "stats/time_ratio.h"

#include <math.h>

#include "stats/median.h"
#include "stats/student_t.h"

/* Equal medians mean that the timer is coarse, not that there is no noise. */
static constexpr double LEAST_VARIANCE = 1e-8;

static constexpr double LARGE_CHANGE = 0.1;

/* Returns the variance of log(times[i] / bases[i]), and writes its mean. `bases` may be nullptr, for all 1.
 */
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
    double mean, n = (double)medians.count, median_factor = medians.count > 2 ? 1.45 : 1;
    return (Uncertainty){median_factor * log_variance(medians.times_ns, nullptr, medians.count, &mean) / n,
                         n - 1};
}

Uncertainty uncertainty_of_runs(Times times) {
    if (times.count < 3)
        return (Uncertainty){};
    double *steps = times.times_ns;
    size_t count = times.count - 1;
    for (size_t i = 0; i < count; i++)
        steps[i] = fabs(log(steps[i + 1] / steps[i]));
    double limit = 4 * median_of(steps, count), squares = 0;
    for (size_t i = 0; i < count; i++)
        squares += pow(fmin(steps[i], limit), 2);
    return (Uncertainty){fmax(squares / 2 / (double)count, LEAST_VARIANCE), fmax(1, 0.6 * (double)count)};
}

static TimeRatio with_interval(double ratio, Uncertainty uncertainty) {
    double error = sqrt(uncertainty.variance), factor = exp(error * t_critical(uncertainty.freedom));
    return (TimeRatio){ratio, ratio / factor, ratio * factor,
                       .p_value = t_p_value(log(ratio) / error, uncertainty.freedom)};
}

TimeRatio time_ratio_of(double ratio, Uncertainty first, Uncertainty second) {
    if (!(first.freedom > 0 && second.freedom > 0))
        return (TimeRatio){ratio, NAN, NAN, .p_value = NAN};
    double variance = first.variance + second.variance;
    double welch_freedom = pow(variance, 2) / (pow(first.variance, 2) / first.freedom +
                                               pow(second.variance, 2) / second.freedom);
    return with_interval(ratio, (Uncertainty){variance, fmax(1, welch_freedom + 1e-9)});
}

TimeRatio time_ratio_of_rounds(Times first, Times second) {
    double mean, n = (double)first.count;
    double variance = log_variance(second.times_ns, first.times_ns, first.count, &mean);
    return with_interval(exp(mean), (Uncertainty){variance / n, n - 1});
}

static RatioVerdict verdict_of(const TimeRatio *time_ratio, bool is_significant, double least_change) {
    bool is_small = fabs(log(time_ratio->ratio)) < log1p(least_change);
    if (isnan(time_ratio->p_value))
        return is_small || (time_ratio->low <= 1 && time_ratio->high >= 1) ? RATIO_SAME : RATIO_UNKNOWN;
    if (!is_significant && !is_small && time_ratio->p_value < 0.05 &&
        fabs(log(time_ratio->ratio)) > LARGE_CHANGE)
        return RATIO_UNCLEAR;
    return !is_significant || is_small ? RATIO_SAME : time_ratio->ratio > 1 ? RATIO_SLOWER : RATIO_FASTER;
}

static size_t count_p_values_up_to(TimeRatio *const *ratios, size_t count, double limit) {
    size_t within = 0;
    for (size_t i = 0; i < count; i++)
        within += ratios[i]->p_value <= limit;
    return within;
}

void time_ratio_judge(TimeRatio *const *ratios, size_t count, double least_change,
                      double false_discovery_rate) {
    size_t tested = count_p_values_up_to(ratios, count, INFINITY), passed = tested, before;
    double threshold;
    do {
        before = passed;
        threshold = tested ? false_discovery_rate * (double)passed / (double)tested : 0;
        passed = count_p_values_up_to(ratios, count, threshold);
    } while (passed < before);
    for (size_t i = 0; i < count; i++)
        ratios[i]->verdict = verdict_of(ratios[i], ratios[i]->p_value <= threshold, least_change);
}

TimeRatio time_ratio_mean(TimeRatio *const *ratios, size_t count, double least_change) {
    /* The interval decides the verdict. The p-value only records whether the noise is known. */
    TimeRatio mean = {1, 1, 1, .p_value = 1};
    for (size_t i = 0; i < count; i++) {
        mean.ratio *= pow(ratios[i]->ratio, 1 / (double)count);
        mean.low *= pow(ratios[i]->low, 1 / (double)count);
        mean.high *= pow(ratios[i]->high, 1 / (double)count);
        mean.p_value = isnan(ratios[i]->p_value) ? (double)NAN : mean.p_value;
    }
    bool has_same_verdict = false;
    for (size_t i = 0; i < count; i++)
        has_same_verdict |= ratios[i]->verdict == (mean.ratio > 1 ? RATIO_SLOWER : RATIO_FASTER);
    mean.verdict = verdict_of(&mean, has_same_verdict && (mean.low > 1 || mean.high < 1), least_change);
    return mean;
}
