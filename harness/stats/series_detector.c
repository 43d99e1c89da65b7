#include "stats/series_detector.h"

#include <math.h>
#include <string.h>

#include "stats/median.h"
#include "stats/student_t.h"

/* Evidence is a log-likelihood ratio. tests/unit/test_simulation.c measures the error rates that these
 * constants give. */

/* The evidence that a shift needs. It allows one false alarm in 100 nights of 500 series. */
static constexpr double THRESHOLD = 8.5;
/* Each further night raises the threshold, because a longer stretch has more chances to look slow. */
static constexpr double THRESHOLD_PER_NIGHT = 1.5;
/* The threshold for a single series that is tested because its source changed. */
static constexpr double THRESHOLD_OF_ONE_SERIES = 5;
/* The evidence needed that a shift is over. */
static constexpr double THRESHOLD_TO_RETURN = 3.5;
/* One night's evidence is capped, because any one night may be an accident. */
static constexpr double MOST_EVIDENCE_PER_NIGHT = 4;

/* A change is large, and needs only one night, if it is CLEAR_NOISES times the noise and reaches these. */
static constexpr double LARGE = 0.56;           /* 1.75 times. */
static constexpr double LARGE_EXPLAINED = 0.34; /* 1.4 times, if the source or driver changed. */
static constexpr double LARGE_CONFIRMED = 0.18; /* 1.2 times, if fresh workers agree as well. */
static constexpr double LARGE_ALONE = 0.92;     /* 2.5 times, in the first nights with no other support. */
static constexpr double CLEAR_NOISES = 6;
/* Before the noise is known, a night of 1.35 times the baseline counts as a deviation. */
static constexpr double EARLY_DEVIATION = 0.3;

/* The estimate of the noise starts from this prior, which weighs as much as this many nights. */
static constexpr double PRIOR_NOISE = 0.02;
static constexpr double PRIOR_NOISE_NIGHTS = 2;
static constexpr double LEAST_NOISE = 0.005;

/* Once the baseline is fixed, the noise is estimated again after this many stable nights. */
static constexpr int REFIT_NIGHTS = 15;
/* An unexplained improvement becomes the baseline after this many nights. */
static constexpr int SETTLING_NIGHTS = 10;

static size_t at_most(size_t count, size_t limit) {
    return count < limit ? count : limit;
}

static double clamp(double value, double limit) {
    return value > limit ? limit : value < -limit ? -limit : value;
}

/* Returns the mean of the last `count` stable nights, and sets `noise` to their standard deviation. Outliers
 * are clamped first. */
static double fit_stable_nights(const SeriesDetector *detector, size_t count, double *noise) {
    double values[DETECTOR_NOISE_NIGHTS], distances[DETECTOR_NOISE_NIGHTS], sum = 0, squares = 0,
                                                                            n = (double)count;
    for (size_t i = 0; i < count; i++)
        values[i] = detector->stable[(detector->stable_count - 1 - i) % DETECTOR_NOISE_NIGHTS];
    double median = median_of(values, count);
    for (size_t i = 0; i < count; i++)
        distances[i] = fabs(values[i] - median);
    double spread = fmax(1.4826 * median_of(distances, count), LEAST_NOISE) * (1 + 4 / n);
    for (size_t i = 0; i < count; i++) {
        double distance = clamp(values[i] - median, 2.5 * spread);
        sum += clamp(distance, 1.5 * spread);
        squares += distance * distance;
    }
    squares += PRIOR_NOISE_NIGHTS * PRIOR_NOISE * PRIOR_NOISE;
    *noise = sqrt(squares / (n - 1 + PRIOR_NOISE_NIGHTS)) * (1 + 2 / n);
    return median + sum / n;
}

static void add_stable_night(SeriesDetector *detector, double log_ns) {
    detector->stable[detector->stable_count++ % DETECTOR_NOISE_NIGHTS] = log_ns;
    bool is_fixed = detector->baseline_count >= DETECTOR_BASELINE_NIGHTS;
    if (is_fixed && detector->stable_count > DETECTOR_BASELINE_NIGHTS &&
        detector->stable_count % REFIT_NIGHTS)
        return;
    size_t count = at_most(detector->stable_count, DETECTOR_NOISE_NIGHTS);
    double baseline = fit_stable_nights(detector, count, &detector->own_noise), unused;
    double stable[DETECTOR_NOISE_NIGHTS];
    memcpy(stable, detector->stable, count * sizeof *stable);
    recurrence_fit(&detector->recurrence, stable, count);
    detector->noise = detector->own_noise;
    if (!is_fixed)
        detector->baseline = ++detector->baseline_count == count
                                 ? baseline
                                 : fit_stable_nights(detector, detector->baseline_count, &unused);
    else if (count == DETECTOR_NOISE_NIGHTS && baseline < detector->baseline - fmax(0.01, detector->noise))
        detector->baseline = baseline; /* A gain too small to report must not hide a later loss. */
}

/* Returns how far a night lies from the baseline, towards the side of the deviations. */
static double excess(const SeriesDetector *detector, const SeriesNight *night) {
    return detector->side * (night->own_log_ns - detector->baseline);
}

static double median_excess(const SeriesDetector *detector, size_t first) {
    double values[DETECTOR_EVIDENCE_NIGHTS];
    for (size_t i = first; i < detector->deviation_count; i++)
        values[i - first] = excess(detector, &detector->deviations[i]);
    return median_of(values, detector->deviation_count - first);
}

/* Returns the evidence of a night at `distance` for a shift of `size` against no shift, under Student's t
 * distribution with 6 degrees of freedom. */
static double evidence_of(const SeriesDetector *detector, double distance, double size) {
    double width = 5 * detector->noise * detector->noise;
    return 3.5 * log((width + distance * distance) / (width + (distance - size) * (distance - size)));
}

/* Returns the share of stable nights that deviated about as far as `size`, not counting `ignored` of them. */
static double share_as_far(const SeriesDetector *detector, double size, double ignored) {
    size_t count = at_most(detector->stable_count, DETECTOR_NOISE_NIGHTS);
    double times = -ignored;
    for (size_t i = 0; i < count; i++)
        times += detector->side * (detector->stable[i] - detector->baseline) >= 0.7 * size;
    return times > 0 ? times / (double)count : 0;
}

/* The baseline is an estimate too, and its error is the same on every night. Among hundreds of series with
 * short histories some baselines are far off, so a short history gets a wider error. */
static double baseline_error(const SeriesDetector *detector) {
    double count = (double)detector->baseline_count,
           youth = fmax(0, 1 / count - 1.0 / DETECTOR_BASELINE_NIGHTS);
    return detector->noise / sqrt(count) + 3 * youth * fmax(detector->noise, detector->own_noise);
}

/* Returns by how much the evidence of the deviations from `first` on exceeds the threshold. A night counts
 * for less if such nights are common in this series, or if many series were briefly slow on it. */
static double evidence_over_threshold(const SeriesDetector *detector, size_t first) {
    double size = median_excess(detector, first), sum = 0;
    double error = baseline_error(detector);
    if (size < DETECTOR_LEAST_CHANGE || size - error < 0.8 * DETECTOR_LEAST_CHANGE)
        return -INFINITY;
    double most = fmin(MOST_EVIDENCE_PER_NIGHT, -log(share_as_far(detector, size, 2)));
    for (size_t i = first; i < detector->deviation_count; i++) {
        const SeriesNight *night = &detector->deviations[i];
        sum += fmin(evidence_of(detector, excess(detector, night) - error, size - error),
                    fmin(most, 0.6 - log(night->transient_share)));
    }
    int tested = detector->deviations[first].changed_series_count;
    return sum - THRESHOLD_PER_NIGHT * (double)(detector->deviation_count - first - DETECTOR_VERDICT_NIGHTS) -
           (tested ? fmin(THRESHOLD, THRESHOLD_OF_ONE_SERIES + log(tested)) : THRESHOLD);
}

/* Returns the size from which a change is large. In the first nights the noise is unknown, and the baseline
 * may rest on one lucky process, so it is higher then. */
static double large_threshold(const SeriesDetector *detector, const SeriesNight *night) {
    if (detector->stable_count >= DETECTOR_LEARNING_NIGHTS)
        return !night->changed_series_count ? LARGE : night->is_confirmed ? LARGE_CONFIRMED : LARGE_EXPLAINED;
    bool has_support = detector->deviation_count > 1 ||
                       (detector->stable_count > 1 &&
                        (night->changed_series_count || night->time_window != detector->stable_time_window));
    return has_support ? LARGE : LARGE_ALONE;
}

static bool is_large(const SeriesDetector *detector, const SeriesNight *night) {
    double size = excess(detector, night), least = large_threshold(detector, night);
    return size >= least && size >= CLEAR_NOISES * detector->noise && share_as_far(detector, size, 1) == 0;
}

/* Returns the position of the deviation with which a shift began, or deviation_count if there is no shift. */
static size_t find_onset(const SeriesDetector *detector) {
    size_t count = detector->deviation_count, onset = count;
    double best = 0, last = excess(detector, &detector->deviations[count - 1]);
    for (size_t first = 0; first + DETECTOR_VERDICT_NIGHTS <= count && last > DETECTOR_LEAST_CHANGE * 0.8;
         first++) {
        double margin = evidence_over_threshold(detector, first);
        if (margin > best) {
            best = margin;
            onset = first;
        }
    }
    if (onset == count && is_large(detector, &detector->deviations[count - 1]))
        for (onset--; onset && !detector->deviations[onset].changed_series_count; onset--)
            if (excess(detector, &detector->deviations[onset - 1]) < last / 2)
                break;
    return onset;
}

static void drop_deviations(SeriesDetector *detector, size_t count) {
    detector->deviation_count -= count;
    memmove(detector->deviations, detector->deviations + count,
            detector->deviation_count * sizeof *detector->deviations);
}

static bool is_explained(const SeriesDetector *detector) {
    for (size_t i = 0; i < detector->deviation_count; i++)
        if (detector->deviations[i].changed_series_count)
            return true;
    return false;
}

/* The nights of one time window count as one, unless the source or driver changed. */
static void add_deviation(SeriesDetector *detector, const SeriesNight *night) {
    SeriesNight *last =
        detector->deviation_count ? &detector->deviations[detector->deviation_count - 1] : nullptr;
    detector->is_edited |= night->is_edited;
    if (last && last->time_window == night->time_window && !night->changed_series_count &&
        !is_explained(detector)) {
        last->log_ns = night->log_ns;
        last->own_log_ns = night->own_log_ns;
        return;
    }
    if (detector->deviation_count == DETECTOR_EVIDENCE_NIGHTS)
        drop_deviations(detector, 1);
    detector->deviations[detector->deviation_count++] = *night;
}

static void clear_deviations(SeriesDetector *detector) {
    detector->deviation_count = detector->return_count = 0;
    detector->return_evidence = 0;
    detector->side = 0;
    detector->is_shifted = detector->is_edited = false;
}

/* Deviations that ended were noise, and become stable nights. A reported shift contributes only two nights to
 * the noise, and one that came from an edit contributes none. */
static void end_deviations(SeriesDetector *detector) {
    size_t count = detector->is_shifted ? at_most(detector->deviation_count, 2) : detector->deviation_count;
    for (size_t i = 0; i < count && !(detector->is_shifted && detector->is_edited); i++)
        add_stable_night(detector, detector->deviations[i].own_log_ns);
    clear_deviations(detector);
}

/* A recent shift is more likely to have been an accident, so less evidence ends it. */
static bool has_returned(const SeriesDetector *detector) {
    return detector->return_evidence >= fmin(THRESHOLD_TO_RETURN, (double)detector->deviation_count / 3);
}

/* Returns whether the nights since a shift, taken together, show that it is too small to report after all. */
static bool has_faded(const SeriesDetector *detector) {
    double values[DETECTOR_EVIDENCE_NIGHTS];
    size_t count = detector->deviation_count;
    if (count < DETECTOR_VERDICT_NIGHTS)
        return false;
    for (size_t i = 0; i < count; i++)
        values[i] =
            detector->side * (detector->recent[(detector->seen_count - 1 - i) % DETECTOR_EVIDENCE_NIGHTS] -
                              detector->baseline);
    return median_of(values, count) - baseline_error(detector) < 0.7 * DETECTOR_LEAST_CHANGE;
}

/* Adds a night to a shifted series, and returns false if the shift is over. One night at the baseline can
 * make the verdict pass, but it takes two to forget the shift. */
static bool follow_shift(SeriesDetector *detector, const SeriesNight *night) {
    double size = median_excess(detector, 0), distance = excess(detector, night);
    double near = fmax(DETECTOR_LEAST_CHANGE, 3 * detector->noise);
    if (distance >= fmin(size / 2, near)) {
        if (has_returned(detector) && distance < size / 2)
            return false;
        detector->return_count = 0;
        detector->return_evidence = 0;
        add_deviation(detector, night);
        return true;
    }
    detector->return_evidence += evidence_of(detector, size - fmax(distance, 0), size);
    return distance > -near && (++detector->return_count < 2 || !has_returned(detector));
}

/* A large step in the first nights is a deviation too, because it would otherwise become part of the
 * baseline. */
static bool is_deviation(const SeriesDetector *detector, double distance) {
    if (detector->seen_count <= DETECTOR_LEARNING_NIGHTS)
        return detector->stable_count && distance > (detector->stable_count > 1 ? EARLY_DEVIATION : LARGE);
    return fabs(distance) > DETECTOR_LEAST_CHANGE / 2 && fabs(distance) > detector->noise / 2;
}

void series_detector_pool_noise(SeriesDetector *detector, double usual, double weight) {
    detector->noise = detector->own_noise + weight * (usual - detector->own_noise);
}

void series_detector_add(SeriesDetector *detector, const SeriesNight *night,
                         const double transient_shares[DETECTOR_VERDICT_NIGHTS]) {
    if (series_detector_has_settled(detector))
        series_detector_set_baseline(detector, detector->baseline - median_excess(detector, 0),
                                     detector->deviation_count);
    detector->recent[detector->seen_count++ % DETECTOR_EVIDENCE_NIGHTS] = night->log_ns;
    recurrence_add(&detector->recurrence,
                   (RecurrenceNight){night->night, night->time_window, night->own_log_ns, detector->baseline,
                                     night->changed_series_count > 0});
    if (detector->is_shifted && !has_faded(detector) && follow_shift(detector, night))
        return;
    double distance = night->own_log_ns - detector->baseline;
    int side = !is_deviation(detector, distance) ? 0 : distance > 0 ? 1 : -1;
    if (detector->is_shifted || side != detector->side) {
        end_deviations(detector);
        detector->side = side;
        detector->since = night->night;
    }
    if (!side) {
        add_stable_night(detector, night->own_log_ns);
        detector->stable_time_window = night->time_window;
        return;
    }
    add_deviation(detector, night);
    for (size_t i = 0; i < detector->deviation_count && side > 0; i++)
        if (night->night - detector->deviations[i].night < DETECTOR_VERDICT_NIGHTS)
            detector->deviations[i].transient_share =
                transient_shares[night->night - detector->deviations[i].night];
    size_t onset = find_onset(detector);
    detector->is_shifted = onset < detector->deviation_count;
    if (detector->is_shifted && onset) {
        detector->since = detector->deviations[onset].night;
        drop_deviations(detector, onset);
    }
}

static bool is_suspect(const SeriesDetector *detector) {
    const SeriesNight *last = &detector->deviations[detector->deviation_count - 1];
    double noises = is_explained(detector) ? 1.5 : 3;
    return excess(detector, last) >= fmax(DETECTOR_LEAST_CHANGE, noises * detector->noise) ||
           (detector->deviation_count >= DETECTOR_VERDICT_NIGHTS &&
            evidence_over_threshold(detector, 0) > -THRESHOLD / 2);
}

static bool is_only_recurring(const SeriesDetector *detector) {
    return detector->recurrence.is_found && !(detector->is_shifted && detector->side > 0 &&
                                              detector->deviation_count >= DETECTOR_VERDICT_NIGHTS);
}

bool series_detector_accept_recurrence(SeriesDetector *detector) {
    bool is_only = is_only_recurring(detector);
    if (detector->recurrence.is_found)
        recurrence_accept(&detector->recurrence);
    if (is_only)
        end_deviations(detector);
    return is_only;
}

ShiftVerdict series_detector_verdict(const SeriesDetector *detector) {
    if (is_only_recurring(detector)) {
        double median, least, most;
        recurrence_sizes(&detector->recurrence, &median, &least, &most);
        return (ShiftVerdict){SHIFT_SLOWER, exp(median), exp(least), exp(most), detector->recurrence.since,
                              true};
    }
    ShiftVerdict verdict = {detector->seen_count > DETECTOR_LEARNING_NIGHTS ? SHIFT_NONE : SHIFT_LEARNING,
                            NAN,
                            NAN,
                            NAN,
                            detector->since,
                            false};
    if (detector->is_shifted && !has_returned(detector))
        verdict.state = detector->side > 0 ? SHIFT_SLOWER : SHIFT_FASTER;
    else if (!detector->is_shifted && detector->side > 0 && is_suspect(detector))
        verdict.state = SHIFT_SUSPECT;
    else
        return verdict;
    /* The size is taken from the latest nights only, so that the size of a drift is near what it is now. */
    size_t count = at_most(detector->deviation_count, DETECTOR_EVIDENCE_NIGHTS / 2),
           first = detector->deviation_count - count;
    while (!detector->is_shifted && first + 1 < detector->deviation_count &&
           excess(detector, &detector->deviations[first]) <
               excess(detector, &detector->deviations[detector->deviation_count - 1]) / 2)
        verdict.since = detector->deviations[++first].night;
    count = detector->deviation_count - first;
    double values[DETECTOR_EVIDENCE_NIGHTS];
    for (size_t i = 0; i < count; i++)
        values[i] = detector->deviations[first + i].log_ns - detector->baseline;
    double size = median_of(values, count);
    double error = detector->noise * sqrt(1.4 / (double)count + 1 / (double)detector->baseline_count);
    double margin =
        error * t_critical(fmax(4, (double)at_most(detector->stable_count, DETECTOR_NOISE_NIGHTS) - 1));
    verdict.ratio = exp(size);
    verdict.low = exp(size - margin);
    verdict.high = exp(size + margin);
    return verdict;
}

bool series_detector_has_settled(const SeriesDetector *detector) {
    return detector->is_shifted && detector->side < 0 && !detector->return_count &&
           detector->deviation_count >= (is_explained(detector) ? DETECTOR_VERDICT_NIGHTS : SETTLING_NIGHTS);
}

double series_detector_recent_median(const SeriesDetector *detector, size_t count) {
    double values[DETECTOR_EVIDENCE_NIGHTS], near = fmax(DETECTOR_LEAST_CHANGE, 4 * detector->noise);
    size_t agreeing = 0;
    for (count = at_most(at_most(count, detector->seen_count), DETECTOR_EVIDENCE_NIGHTS); agreeing < count;
         agreeing++) {
        values[agreeing] = detector->recent[(detector->seen_count - 1 - agreeing) % DETECTOR_EVIDENCE_NIGHTS];
        if (fabs(values[agreeing] - values[0]) > near)
            break;
    }
    return median_of(values, agreeing);
}

void series_detector_set_baseline(SeriesDetector *detector, double baseline, size_t count) {
    for (size_t i = 0; i < DETECTOR_NOISE_NIGHTS; i++)
        detector->stable[i] += baseline - detector->baseline;
    detector->recurrence.fast_baseline += baseline - detector->baseline;
    detector->baseline = baseline;
    detector->baseline_count = at_most(count, detector->stable_count);
    clear_deviations(detector);
}
