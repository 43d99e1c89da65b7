#include "analysis/watch.h"

#include <math.h>

#include "analysis/robust.h"

enum { FEWEST_BENCHMARKS = 4 }; /* that can speak for a device */

void watch_add_series(Watch *watch, int64_t benchmark) {
    ARENA_PUSH(watch->arena, watch->series, watch->series_count)->benchmark = benchmark;
    *ARENA_PUSH(watch->arena, watch->scratch, watch->scratch_count) = 0;
}

Watch watch_copy(const Watch *watch) {
    Watch copy = {.arena = watch->arena, .device = watch->device};
    for (size_t i = 0; i < watch->series_count; i++) {
        watch_add_series(&copy, 0);
        copy.series[i] = watch->series[i];
    }
    return copy;
}

static bool is_judged(const WatchSeries *series) {
    return series->time_ns > 0 && series->track.seen_count >= TRACK_FEWEST;
}

/* Returns the usual noise. As far as the series' noises differ only as estimates do, each takes that one. */
static double pool_noise(Watch *watch) {
    WatchSeries *end = watch->series + watch->series_count;
    double count = 0, sum = 0, squares = 0, chance = 0;
    for (const WatchSeries *series = watch->series; series < end; series++) {
        if (!is_judged(series))
            continue;
        const Track *track = &series->track;
        double square = track->own_noise * track->own_noise;
        count++;
        sum += track->own_noise;
        squares += square;
        chance += 0.7 * square / (double)(track->calm_count < TRACK_CALM ? track->calm_count : TRACK_CALM);
    }
    double weight = count > 3 ? (count - 3) / count * chance / fmax(chance, squares - sum * sum / count) : 0;
    for (WatchSeries *series = watch->series; series < end; series++)
        if (is_judged(series))
            track_pool_noise(&series->track, sum / count, weight);
    return sum / count;
}

/* What four series in five moved at least, so that a slowdown of many is not yet one of the device. Edited
 * series have a cause of their own, and no vote. NAN where too few benchmarks vote. */
static double common_shift(Watch *watch, double usual_noise) {
    int64_t benchmarks[FEWEST_BENCHMARKS];
    size_t count = 0, distinct = 0;
    double *shifts = watch->scratch;
    for (const WatchSeries *series = watch->series; series < watch->series + watch->series_count; series++) {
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
    double median = robust_median(shifts, count), allowance = fmin(usual_noise, TRACK_LEAST_CHANGE / 2);
    if (median > 0)
        return fmin(median, fmax(0, robust_rank(shifts, count, (count - 1) / 5) + allowance));
    return fmax(median, fmin(0, robust_rank(shifts, count, count - 1 - (count - 1) / 5) - allowance));
}

/* The device's move may excuse a series, but never accuses one that stood still. */
static double own_part(const WatchSeries *series, double common) {
    double shift = series->night.log_ns - series->track.level;
    if (!is_judged(series) || !(shift * common > 0))
        return series->night.log_ns;
    return fabs(shift) > fabs(common) ? series->night.log_ns - common : series->track.level;
}

/* A night on which many series were slow, and did not stay so, was a noisy one. */
static void count_crowds(Watch *watch, double crowds[TRACK_LAGS]) {
    enum { ALL_SLOW = (1 << TRACK_LAGS) - 1 };
    size_t count = 0, slow[TRACK_LAGS] = {};
    for (WatchSeries *series = watch->series; series < watch->series + watch->series_count; series++) {
        if (!is_judged(series))
            continue;
        double shift = series->night.own_log_ns - series->track.level;
        bool is_slow = shift > TRACK_LEAST_CHANGE && shift > 2 * series->track.noise;
        series->slow_nights = (series->slow_nights << 1 | is_slow) & ALL_SLOW;
        count++;
        for (size_t lag = 0; lag < TRACK_LAGS && series->slow_nights != ALL_SLOW; lag++)
            slow[lag] += series->slow_nights >> lag & 1;
    }
    for (size_t lag = 0; lag < TRACK_LAGS; lag++)
        crowds[lag] = slow[lag] > 1 ? (double)(slow[lag] - 1) / (double)count : 0;
}

static void advance(Watch *watch, size_t series, const TrackNight *night, const double crowds[TRACK_LAGS]) {
    Track *track = series == WATCH_DEVICE ? &watch->device : &watch->series[series].track;
    bool was_shifted = track->is_shifted && !track_has_settled(track);
    int since = track->since;
    track_add(track, night, crowds);
    bool goes_on = was_shifted && track->is_shifted && track->since == since;
    if (was_shifted && !track->is_shifted)
        *ARENA_PUSH(watch->arena, watch->events, watch->event_count) =
            (WatchEvent){series, night->night, NAN};
    if (track->is_shifted && !goes_on)
        *ARENA_PUSH(watch->arena, watch->events, watch->event_count) =
            (WatchEvent){series, track->since, track_verdict(track).ratio};
}

/* The device's level is that of its series, so it is 0 by definition, and known from the start. */
static void reset_device(Track *device) {
    track_move(device, 0, 0);
    device->level_count = TRACK_PINNED;
    if (device->seen_count < TRACK_FEWEST)
        device->seen_count = TRACK_FEWEST;
}

/* Each series keeps as much of the device's lasting gain as it had. */
static void settle_device(Watch *watch) {
    for (size_t i = 0; i < watch->series_count; i++) {
        Track *track = &watch->series[i].track;
        double level = track->seen_count ? track_recent_level(track, watch->device.stray_count) : 0;
        if (track->seen_count && level < track->level)
            track_move(track, level, watch->device.stray_count);
    }
    reset_device(&watch->device);
}

static void judge_device(Watch *watch, TrackNight night, double common, double usual_noise) {
    static const double no_crowds[TRACK_LAGS];
    if (!watch->device.seen_count)
        reset_device(&watch->device);
    if (watch->device.calm_count < TRACK_FEWEST)
        watch->device.noise = usual_noise;
    night.log_ns = night.own_log_ns = common;
    advance(watch, WATCH_DEVICE, &night, no_crowds);
}

void watch_add_night(Watch *watch, int night, int spell, bool driver_changed) {
    if (!watch->series_count)
        return;
    WatchSeries *end = watch->series + watch->series_count;
    int changed = 0;
    if (track_has_settled(&watch->device))
        settle_device(watch);
    for (WatchSeries *series = watch->series; series < end; series++) {
        if (!(series->time_ns > 0))
            continue;
        changed += driver_changed || series->is_edited;
        series->night = (TrackNight){night, spell, log(series->time_ns), .is_edited = series->is_edited,
                                     .is_confirmed = series->is_confirmed};
    }
    double usual_noise = pool_noise(watch), common = common_shift(watch, usual_noise), crowds[TRACK_LAGS];
    watch->is_device_judged = !isnan(common);
    if (watch->is_device_judged)
        judge_device(watch, (TrackNight){night, spell, .changed_with = driver_changed}, common, usual_noise);
    /* Less than this may be only the pull of the series that did get slower. */
    common = fabs(common) > fmin(usual_noise, TRACK_LEAST_CHANGE) / 2 ? common : 0;
    for (WatchSeries *series = watch->series; series < end; series++)
        series->night.own_log_ns = own_part(series, common);
    count_crowds(watch, crowds);
    for (WatchSeries *series = watch->series; series < end; series++) {
        series->night.changed_with = driver_changed || series->is_edited ? changed : 0;
        if (series->time_ns > 0)
            advance(watch, (size_t)(series - watch->series), &series->night, crowds);
        series->time_ns = 0;
        series->is_edited = series->is_confirmed = false;
    }
}

TrackVerdict watch_verdict(const Watch *watch, size_t series) {
    static const TrackVerdict steady = {TRACK_STEADY, NAN, NAN, NAN, 0, false};
    TrackVerdict device = watch->is_device_judged ? track_verdict(&watch->device) : steady;
    if (series == WATCH_DEVICE)
        return device;
    const Track *track = &watch->series[series].track;
    TrackVerdict own = track_verdict(track);
    /* No shift moves all series alike: one that began with it, and is of its order, is part of it. */
    bool is_alike = own.state == device.state || (own.state == TRACK_SUSPECT && device.state == TRACK_SLOWER);
    bool is_part = own.state >= TRACK_SUSPECT && is_alike && !track->is_edited &&
                   own.since >= device.since - 1 && own.since < device.since + TRACK_LAGS &&
                   fabs(log(own.ratio)) < 3 * fabs(log(device.ratio));
    return is_part ? steady : own;
}

void watch_accept(Watch *watch, size_t series) {
    if (series == WATCH_DEVICE) {
        track_accept_recurrence(&watch->device);
        reset_device(&watch->device);
        return;
    }
    Track *track = &watch->series[series].track;
    if (track_accept_recurrence(track) || (!track->is_shifted && track_verdict(&watch->device).is_recurring))
        return;
    size_t count = track->stray_count ? track->stray_count : watch->device.stray_count;
    if (count && track->seen_count)
        track_move(track, track_recent_level(track, count), count);
}
