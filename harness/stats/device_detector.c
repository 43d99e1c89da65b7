#include "stats/device_detector.h"

#include <math.h>

#include "stats/median.h"

/* A shift of the whole device needs at least this many different benchmarks. */
static constexpr size_t FEWEST_BENCHMARKS = 4;

void device_detector_add_series(DeviceDetector *detector, int64_t benchmark) {
    ARENA_PUSH(detector->arena, detector->series, detector->series_count)->benchmark = benchmark;
    *ARENA_PUSH(detector->arena, detector->scratch, detector->scratch_count) = 0;
}

DeviceDetector device_detector_copy(const DeviceDetector *detector) {
    DeviceDetector copy = {.arena = detector->arena, .common = detector->common};
    for (size_t i = 0; i < detector->series_count; i++) {
        device_detector_add_series(&copy, 0);
        copy.series[i] = detector->series[i];
    }
    return copy;
}

static bool is_judged(const DeviceSeries *series) {
    return series->time_ns > 0 && series->detector.seen_count >= DETECTOR_LEARNING_NIGHTS;
}

/* Returns the mean noise of the series. Each series' noise is moved towards it, to the extent that the noises
 * differ only by the error of estimating them. */
static double pool_noise(DeviceDetector *detector) {
    DeviceSeries *end = detector->series + detector->series_count;
    double count = 0, sum = 0, squares = 0, expected_squares = 0;
    for (const DeviceSeries *series = detector->series; series < end; series++) {
        if (!is_judged(series))
            continue;
        const SeriesDetector *series_detector = &series->detector;
        double square = series_detector->own_noise * series_detector->own_noise;
        count++;
        sum += series_detector->own_noise;
        squares += square;
        expected_squares +=
            0.7 * square /
            (double)(series_detector->stable_count < DETECTOR_NOISE_NIGHTS ? series_detector->stable_count
                                                                           : DETECTOR_NOISE_NIGHTS);
    }
    double weight = count > 3 ? (count - 3) / count * expected_squares /
                                    fmax(expected_squares, squares - sum * sum / count)
                              : 0;
    for (DeviceSeries *series = detector->series; series < end; series++)
        if (is_judged(series))
            series_detector_pool_noise(&series->detector, sum / count, weight);
    return sum / count;
}

/* Returns the shift that at least four series in five have, so that a slowdown of many series is not yet one
 * of the device. Edited series are left out, because they have a cause of their own. Returns NAN if too few
 * benchmarks remain. */
static double common_shift(DeviceDetector *detector, double usual_noise) {
    int64_t benchmarks[FEWEST_BENCHMARKS];
    size_t count = 0, distinct = 0;
    double *shifts = detector->scratch;
    for (const DeviceSeries *series = detector->series; series < detector->series + detector->series_count;
         series++) {
        if (!is_judged(series) || series->is_edited || series->detector.is_edited)
            continue;
        shifts[count++] = series->night.log_ns - series->detector.baseline;
        bool is_new = distinct < FEWEST_BENCHMARKS;
        for (size_t i = 0; is_new && i < distinct; i++)
            is_new = benchmarks[i] != series->benchmark;
        if (is_new)
            benchmarks[distinct++] = series->benchmark;
    }
    if (distinct < FEWEST_BENCHMARKS)
        return NAN;
    double median = median_of(shifts, count), allowance = fmin(usual_noise, DETECTOR_LEAST_CHANGE / 2);
    if (median > 0)
        return fmin(median, fmax(0, value_of_rank(shifts, count, (count - 1) / 5) + allowance));
    return fmax(median, fmin(0, value_of_rank(shifts, count, count - 1 - (count - 1) / 5) - allowance));
}

/* Subtracting the device's shift may bring a series back to its baseline, but never moves it away from there.
 */
static double without_common_shift(const DeviceSeries *series, double common) {
    double shift = series->night.log_ns - series->detector.baseline;
    if (!is_judged(series) || !(shift * common > 0))
        return series->night.log_ns;
    return fabs(shift) > fabs(common) ? series->night.log_ns - common : series->detector.baseline;
}

/* A night was noisy if many series were slow on it and did not stay slow. This finds their share for each of
 * the latest nights. */
static void count_transients(DeviceDetector *detector, double transient_shares[DETECTOR_VERDICT_NIGHTS]) {
    constexpr unsigned ALL_SLOW = (1U << DETECTOR_VERDICT_NIGHTS) - 1;
    size_t count = 0, slow[DETECTOR_VERDICT_NIGHTS] = {};
    for (DeviceSeries *series = detector->series; series < detector->series + detector->series_count;
         series++) {
        if (!is_judged(series))
            continue;
        double shift = series->night.own_log_ns - series->detector.baseline;
        bool is_slow = shift > DETECTOR_LEAST_CHANGE && shift > 2 * series->detector.noise;
        series->slow_nights = (series->slow_nights << 1 | is_slow) & ALL_SLOW;
        count++;
        for (size_t lag = 0; lag < DETECTOR_VERDICT_NIGHTS && series->slow_nights != ALL_SLOW; lag++)
            slow[lag] += series->slow_nights >> lag & 1;
    }
    for (size_t lag = 0; lag < DETECTOR_VERDICT_NIGHTS; lag++)
        transient_shares[lag] = slow[lag] > 1 ? (double)(slow[lag] - 1) / (double)count : 0;
}

/* Adds a night to a series or to WHOLE_DEVICE, and records an event if a shift began or ended. */
static void advance_series(DeviceDetector *detector, size_t series, const SeriesNight *night,
                           const double transient_shares[DETECTOR_VERDICT_NIGHTS]) {
    SeriesDetector *series_detector =
        series == WHOLE_DEVICE ? &detector->common : &detector->series[series].detector;
    bool was_shifted = series_detector->is_shifted && !series_detector_has_settled(series_detector);
    int since = series_detector->since;
    series_detector_add(series_detector, night, transient_shares);
    bool continues = was_shifted && series_detector->is_shifted && series_detector->since == since;
    if (was_shifted && !series_detector->is_shifted)
        *ARENA_PUSH(detector->arena, detector->events, detector->event_count) =
            (ShiftEvent){series, night->night, NAN};
    if (series_detector->is_shifted && !continues)
        *ARENA_PUSH(detector->arena, detector->events, detector->event_count) =
            (ShiftEvent){series, series_detector->since, series_detector_verdict(series_detector).ratio};
}

/* The device's shift is relative to the baselines of its series, so its own baseline is 0 by definition, and
 * is known from the start. */
static void reset_device(SeriesDetector *device) {
    series_detector_set_baseline(device, 0, 0);
    device->baseline_count = DETECTOR_BASELINE_NIGHTS;
    if (device->seen_count < DETECTOR_LEARNING_NIGHTS)
        device->seen_count = DETECTOR_LEARNING_NIGHTS;
}

/* When an improvement of the whole device has lasted, each series takes its own part of it into its baseline.
 */
static void settle_device(DeviceDetector *detector) {
    for (size_t i = 0; i < detector->series_count; i++) {
        SeriesDetector *series_detector = &detector->series[i].detector;
        double baseline =
            series_detector->seen_count
                ? series_detector_recent_median(series_detector, detector->common.deviation_count)
                : 0;
        if (series_detector->seen_count && baseline < series_detector->baseline)
            series_detector_set_baseline(series_detector, baseline, detector->common.deviation_count);
    }
    reset_device(&detector->common);
}

static void judge_device(DeviceDetector *detector, SeriesNight night, double common, double usual_noise) {
    static const double no_transients[DETECTOR_VERDICT_NIGHTS];
    if (!detector->common.seen_count)
        reset_device(&detector->common);
    if (detector->common.stable_count < DETECTOR_LEARNING_NIGHTS)
        detector->common.noise = usual_noise;
    night.log_ns = night.own_log_ns = common;
    advance_series(detector, WHOLE_DEVICE, &night, no_transients);
}

void device_detector_add_night(DeviceDetector *detector, int night, int time_window, bool driver_changed) {
    if (!detector->series_count)
        return;
    DeviceSeries *end = detector->series + detector->series_count;
    int changed = 0;
    if (series_detector_has_settled(&detector->common))
        settle_device(detector);
    for (DeviceSeries *series = detector->series; series < end; series++) {
        if (!(series->time_ns > 0))
            continue;
        changed += driver_changed || series->is_edited;
        series->night = (SeriesNight){night, time_window, log(series->time_ns),
                                      .is_edited = series->is_edited, .is_confirmed = series->is_confirmed};
    }
    double usual_noise = pool_noise(detector), common = common_shift(detector, usual_noise),
           transient_shares[DETECTOR_VERDICT_NIGHTS];
    detector->is_device_judged = !isnan(common);
    if (detector->is_device_judged)
        judge_device(detector, (SeriesNight){night, time_window, .changed_series_count = driver_changed},
                     common, usual_noise);
    /* A smaller common shift may come only from the series that really did get slower. */
    common = fabs(common) > fmin(usual_noise, DETECTOR_LEAST_CHANGE) / 2 ? common : 0;
    for (DeviceSeries *series = detector->series; series < end; series++)
        series->night.own_log_ns = without_common_shift(series, common);
    count_transients(detector, transient_shares);
    for (DeviceSeries *series = detector->series; series < end; series++) {
        series->night.changed_series_count = driver_changed || series->is_edited ? changed : 0;
        if (series->time_ns > 0)
            advance_series(detector, (size_t)(series - detector->series), &series->night, transient_shares);
        series->time_ns = 0;
        series->is_edited = series->is_confirmed = false;
    }
}

ShiftVerdict device_detector_verdict(const DeviceDetector *detector, size_t series) {
    static const ShiftVerdict no_shift = {SHIFT_NONE, NAN, NAN, NAN, 0, false};
    ShiftVerdict device = detector->is_device_judged ? series_detector_verdict(&detector->common) : no_shift;
    if (series == WHOLE_DEVICE)
        return device;
    const SeriesDetector *series_detector = &detector->series[series].detector;
    ShiftVerdict own = series_detector_verdict(series_detector);
    /* No shift moves all series equally. So a series' shift is part of the device's if it began at the same
     * time and is of a similar size. */
    bool is_alike = own.state == device.state || (own.state == SHIFT_SUSPECT && device.state == SHIFT_SLOWER);
    bool is_part = own.state >= SHIFT_SUSPECT && is_alike && !series_detector->is_edited &&
                   own.since >= device.since - 1 && own.since < device.since + DETECTOR_VERDICT_NIGHTS &&
                   fabs(log(own.ratio)) < 3 * fabs(log(device.ratio));
    return is_part ? no_shift : own;
}

void device_detector_accept(DeviceDetector *detector, size_t series) {
    if (series == WHOLE_DEVICE) {
        series_detector_accept_recurrence(&detector->common);
        reset_device(&detector->common);
        return;
    }
    SeriesDetector *series_detector = &detector->series[series].detector;
    if (series_detector_accept_recurrence(series_detector) ||
        (!series_detector->is_shifted && series_detector_verdict(&detector->common).is_recurring))
        return;
    size_t count = series_detector->deviation_count ? series_detector->deviation_count
                                                    : detector->common.deviation_count;
    if (count && series_detector->seen_count)
        series_detector_set_baseline(series_detector, series_detector_recent_median(series_detector, count),
                                     count);
}
