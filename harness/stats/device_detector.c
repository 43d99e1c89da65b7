#include "stats/device_detector.h"

#include <math.h>

#include "stats/robust.h"

enum { FEWEST_BENCHMARKS = 4 }; /* that can speak for a device */

void device_detector_add_series(DeviceDetector *watch, int64_t benchmark) {
    ARENA_PUSH(watch->arena, watch->series, watch->series_count)->benchmark = benchmark;
    *ARENA_PUSH(watch->arena, watch->scratch, watch->scratch_count) = 0;
}

DeviceDetector device_detector_copy(const DeviceDetector *watch) {
    DeviceDetector copy = {.arena = watch->arena, .device = watch->device};
    for (size_t i = 0; i < watch->series_count; i++) {
        device_detector_add_series(&copy, 0);
        copy.series[i] = watch->series[i];
    }
    return copy;
}

static bool is_judged(const DeviceSeries *series) {
    return series->time_ns > 0 && series->track.seen_count >= DETECTOR_FEWEST;
}

/* Returns the usual noise. As far as the series' noises differ only as estimates do, each takes that one. */
static double pool_noise(DeviceDetector *watch) {
    DeviceSeries *end = watch->series + watch->series_count;
    double count = 0, sum = 0, squares = 0, chance = 0;
    for (const DeviceSeries *series = watch->series; series < end; series++) {
        if (!is_judged(series))
            continue;
        const SeriesDetector *track = &series->track;
        double square = track->own_noise * track->own_noise;
        count++;
        sum += track->own_noise;
        squares += square;
        chance +=
            0.7 * square / (double)(track->calm_count < DETECTOR_CALM ? track->calm_count : DETECTOR_CALM);
    }
    double weight = count > 3 ? (count - 3) / count * chance / fmax(chance, squares - sum * sum / count) : 0;
    for (DeviceSeries *series = watch->series; series < end; series++)
        if (is_judged(series))
            series_detector_pool_noise(&series->track, sum / count, weight);
    return sum / count;
}

/* What four series in five moved at least, so that a slowdown of many is not yet one of the device. Edited
 * series have a cause of their own, and no vote. NAN where too few benchmarks vote. */
static double common_shift(DeviceDetector *watch, double usual_noise) {
    int64_t benchmarks[FEWEST_BENCHMARKS];
    size_t count = 0, distinct = 0;
    double *shifts = watch->scratch;
    for (const DeviceSeries *series = watch->series; series < watch->series + watch->series_count; series++) {
        if (!is_judged(series) || series->is_edited || series->track.is_edited)
            continue;
        shifts[count++] = series->night.log_ns - series->track.level;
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

/* The device's move may excuse a series, but never accuses one that stood still. */
static double own_part(const DeviceSeries *series, double common) {
    double shift = series->night.log_ns - series->track.level;
    if (!is_judged(series) || !(shift * common > 0))
        return series->night.log_ns;
    return fabs(shift) > fabs(common) ? series->night.log_ns - common : series->track.level;
}

/* A night on which many series were slow, and did not stay so, was a noisy one. */
static void count_crowds(DeviceDetector *watch, double crowds[DETECTOR_LAGS]) {
    enum { ALL_SLOW = (1 << DETECTOR_LAGS) - 1 };
    size_t count = 0, slow[DETECTOR_LAGS] = {};
    for (DeviceSeries *series = watch->series; series < watch->series + watch->series_count; series++) {
        if (!is_judged(series))
            continue;
        double shift = series->night.own_log_ns - series->track.level;
        bool is_slow = shift > DETECTOR_LEAST_CHANGE && shift > 2 * series->track.noise;
        series->slow_nights = (series->slow_nights << 1 | is_slow) & ALL_SLOW;
        count++;
        for (size_t lag = 0; lag < DETECTOR_LAGS && series->slow_nights != ALL_SLOW; lag++)
            slow[lag] += series->slow_nights >> lag & 1;
    }
    for (size_t lag = 0; lag < DETECTOR_LAGS; lag++)
        crowds[lag] = slow[lag] > 1 ? (double)(slow[lag] - 1) / (double)count : 0;
}

static void advance(DeviceDetector *watch, size_t series, const SeriesNight *night,
                    const double crowds[DETECTOR_LAGS]) {
    SeriesDetector *track = series == WHOLE_DEVICE ? &watch->device : &watch->series[series].track;
    bool was_shifted = track->is_shifted && !series_detector_has_settled(track);
    int since = track->since;
    series_detector_add(track, night, crowds);
    bool goes_on = was_shifted && track->is_shifted && track->since == since;
    if (was_shifted && !track->is_shifted)
        *ARENA_PUSH(watch->arena, watch->events, watch->event_count) =
            (ShiftEvent){series, night->night, NAN};
    if (track->is_shifted && !goes_on)
        *ARENA_PUSH(watch->arena, watch->events, watch->event_count) =
            (ShiftEvent){series, track->since, series_detector_verdict(track).ratio};
}

/* The device's level is that of its series, so it is 0 by definition, and known from the start. */
static void reset_device(SeriesDetector *device) {
    series_detector_move(device, 0, 0);
    device->level_count = DETECTOR_PINNED;
    if (device->seen_count < DETECTOR_FEWEST)
        device->seen_count = DETECTOR_FEWEST;
}

/* Each series keeps as much of the device's lasting gain as it had. */
static void settle_device(DeviceDetector *watch) {
    for (size_t i = 0; i < watch->series_count; i++) {
        SeriesDetector *track = &watch->series[i].track;
        double level = track->seen_count ? series_detector_recent_level(track, watch->device.stray_count) : 0;
        if (track->seen_count && level < track->level)
            series_detector_move(track, level, watch->device.stray_count);
    }
    reset_device(&watch->device);
}

static void judge_device(DeviceDetector *watch, SeriesNight night, double common, double usual_noise) {
    static const double no_crowds[DETECTOR_LAGS];
    if (!watch->device.seen_count)
        reset_device(&watch->device);
    if (watch->device.calm_count < DETECTOR_FEWEST)
        watch->device.noise = usual_noise;
    night.log_ns = night.own_log_ns = common;
    advance(watch, WHOLE_DEVICE, &night, no_crowds);
}

void device_detector_add_night(DeviceDetector *watch, int night, int spell, bool driver_changed) {
    if (!watch->series_count)
        return;
    DeviceSeries *end = watch->series + watch->series_count;
    int changed = 0;
    if (series_detector_has_settled(&watch->device))
        settle_device(watch);
    for (DeviceSeries *series = watch->series; series < end; series++) {
        if (!(series->time_ns > 0))
            continue;
        changed += driver_changed || series->is_edited;
        series->night = (SeriesNight){night, spell, log(series->time_ns), .is_edited = series->is_edited,
                                      .is_confirmed = series->is_confirmed};
    }
    double usual_noise = pool_noise(watch), common = common_shift(watch, usual_noise), crowds[DETECTOR_LAGS];
    watch->is_device_judged = !isnan(common);
    if (watch->is_device_judged)
        judge_device(watch, (SeriesNight){night, spell, .changed_with = driver_changed}, common, usual_noise);
    /* Less than this may be only the pull of the series that did get slower. */
    common = fabs(common) > fmin(usual_noise, DETECTOR_LEAST_CHANGE) / 2 ? common : 0;
    for (DeviceSeries *series = watch->series; series < end; series++)
        series->night.own_log_ns = own_part(series, common);
    count_crowds(watch, crowds);
    for (DeviceSeries *series = watch->series; series < end; series++) {
        series->night.changed_with = driver_changed || series->is_edited ? changed : 0;
        if (series->time_ns > 0)
            advance(watch, (size_t)(series - watch->series), &series->night, crowds);
        series->time_ns = 0;
        series->is_edited = series->is_confirmed = false;
    }
}

ShiftVerdict device_detector_verdict(const DeviceDetector *watch, size_t series) {
    static const ShiftVerdict steady = {SHIFT_NONE, NAN, NAN, NAN, 0, false};
    ShiftVerdict device = watch->is_device_judged ? series_detector_verdict(&watch->device) : steady;
    if (series == WHOLE_DEVICE)
        return device;
    const SeriesDetector *track = &watch->series[series].track;
    ShiftVerdict own = series_detector_verdict(track);
    /* No shift moves all series alike: one that began with it, and is of its order, is part of it. */
    bool is_alike = own.state == device.state || (own.state == SHIFT_SUSPECT && device.state == SHIFT_SLOWER);
    bool is_part = own.state >= SHIFT_SUSPECT && is_alike && !track->is_edited &&
                   own.since >= device.since - 1 && own.since < device.since + DETECTOR_LAGS &&
                   fabs(log(own.ratio)) < 3 * fabs(log(device.ratio));
    return is_part ? steady : own;
}

void device_detector_accept(DeviceDetector *watch, size_t series) {
    if (series == WHOLE_DEVICE) {
        series_detector_accept_recurrence(&watch->device);
        reset_device(&watch->device);
        return;
    }
    SeriesDetector *track = &watch->series[series].track;
    if (series_detector_accept_recurrence(track) ||
        (!track->is_shifted && series_detector_verdict(&watch->device).is_recurring))
        return;
    size_t count = track->stray_count ? track->stray_count : watch->device.stray_count;
    if (count && track->seen_count)
        series_detector_move(track, series_detector_recent_level(track, count), count);
}
