#include "stats/series_detector.h"

#include <math.h>
#include <string.h>

#include "stats/robust.h"

/* Evidence is a log-likelihood ratio. tests/unit/test_simulation.c measures what these figures give. */
static constexpr double BAR = 8.5;           /* for one false alarm in 100 nights of 500 series */
static constexpr double BAR_PER_NIGHT = 1.5; /* a longer stretch has more chances to look slow */
static constexpr double BAR_OF_ONE = 5;      /* for a single series, tested because its source changed */
static constexpr double BAR_TO_RETURN = 3.5; /* that a shift is over */
static constexpr double MOST_OF_A_NIGHT = 4; /* any one night may be an accident */

static constexpr double LARGE = 0.56;           /* 1.75 times: needs one night */
static constexpr double LARGE_EXPLAINED = 0.34; /* 1.4 times, where the source or driver changed */
static constexpr double LARGE_CONFIRMED = 0.18; /* 1.2 times, where fresh workers agree as well */
static constexpr double LARGE_ALONE = 0.92;     /* 2.5 times, where nothing else speaks for it */
static constexpr double LARGE_EARLY = 0.3;      /* 1.35 times: held apart before the noise is known */
static constexpr double CLEAR_NOISES = 6;

/* Assumed until a series knows better. */
static constexpr double USUAL_NOISE = 0.02;
static constexpr double USUAL_NOISE_NIGHTS = 2;
static constexpr double LEAST_NOISE = 0.005;

enum { REFIT_NIGHTS = 15, SETTLING_NIGHTS = 10 };

static size_t at_most(size_t count, size_t limit) {
    return count < limit ? count : limit;
}

static double clamp(double value, double limit) {
    return value > limit ? limit : value < -limit ? -limit : value;
}

/* The mean and deviation of the last `count` calm nights, with outliers drawn in. */
static double fit(const SeriesDetector *track, size_t count, double *noise) {
    double values[DETECTOR_CALM], distances[DETECTOR_CALM], sum = 0, squares = 0, n = (double)count;
    for (size_t i = 0; i < count; i++)
        values[i] = track->calm[(track->calm_count - 1 - i) % DETECTOR_CALM];
    double median = median_of(values, count);
    for (size_t i = 0; i < count; i++)
        distances[i] = fabs(values[i] - median);
    double spread = fmax(1.4826 * median_of(distances, count), LEAST_NOISE) * (1 + 4 / n);
    for (size_t i = 0; i < count; i++) {
        double distance = clamp(values[i] - median, 2.5 * spread);
        sum += clamp(distance, 1.5 * spread);
        squares += distance * distance;
    }
    squares += USUAL_NOISE_NIGHTS * USUAL_NOISE * USUAL_NOISE;
    *noise = sqrt(squares / (n - 1 + USUAL_NOISE_NIGHTS)) * (1 + 2 / n);
    return median + sum / n;
}

static void learn(SeriesDetector *track, double log_ns) {
    track->calm[track->calm_count++ % DETECTOR_CALM] = log_ns;
    bool is_pinned = track->level_count >= DETECTOR_PINNED;
    if (is_pinned && track->calm_count > DETECTOR_PINNED && track->calm_count % REFIT_NIGHTS)
        return;
    size_t count = at_most(track->calm_count, DETECTOR_CALM);
    double level = fit(track, count, &track->own_noise), unused;
    double calm[DETECTOR_CALM];
    memcpy(calm, track->calm, count * sizeof *calm);
    recurrence_fit(&track->recurrence, calm, count);
    track->noise = track->own_noise;
    if (!is_pinned)
        track->level = ++track->level_count == count ? level : fit(track, track->level_count, &unused);
    else if (count == DETECTOR_CALM && level < track->level - fmax(0.01, track->noise))
        track->level = level; /* a gain too small to report must not hide a later loss */
}

/* How far a night lies from the level, towards the side that the track strays to. */
static double excess(const SeriesDetector *track, const SeriesNight *night) {
    return track->side * (night->own_log_ns - track->level);
}

static double median_excess(const SeriesDetector *track, size_t first) {
    double values[DETECTOR_POOLED];
    for (size_t i = first; i < track->stray_count; i++)
        values[i - first] = excess(track, &track->strays[i]);
    return median_of(values, track->stray_count - first);
}

/* For a shift of `size` against none, under Student's distribution with 6 degrees of freedom. */
static double evidence_of(const SeriesDetector *track, double distance, double size) {
    double width = 5 * track->noise * track->noise;
    return 3.5 * log((width + distance * distance) / (width + (distance - size) * (distance - size)));
}

/* The share of calm nights that strayed as far, forgiving `forgiven` of them. */
static double habit(const SeriesDetector *track, double size, double forgiven) {
    size_t count = at_most(track->calm_count, DETECTOR_CALM);
    double times = -forgiven;
    for (size_t i = 0; i < count; i++)
        times += track->side * (track->calm[i] - track->level) >= 0.7 * size;
    return times > 0 ? times / (double)count : 0;
}

/* The level is an estimate too, and its error is the same every night. Among hundreds of young ones some are
 * far off. */
static double level_doubt(const SeriesDetector *track) {
    double count = (double)track->level_count, youth = fmax(0, 1 / count - 1.0 / DETECTOR_PINNED);
    return track->noise / sqrt(count) + 3 * youth * fmax(track->noise, track->own_noise);
}

/* By how much the strays from `first` on pass the bar. What is common, in this series or on that night,
 * is weak evidence. */
static double surplus(const SeriesDetector *track, size_t first) {
    double size = median_excess(track, first), sum = 0;
    double doubt = level_doubt(track);
    if (size < DETECTOR_LEAST_CHANGE || size - doubt < 0.8 * DETECTOR_LEAST_CHANGE)
        return -INFINITY;
    double most = fmin(MOST_OF_A_NIGHT, -log(habit(track, size, 2)));
    for (size_t i = first; i < track->stray_count; i++) {
        const SeriesNight *night = &track->strays[i];
        sum += fmin(evidence_of(track, excess(track, night) - doubt, size - doubt),
                    fmin(most, 0.6 - log(night->crowd)));
    }
    int tested = track->strays[first].changed_with;
    return sum - BAR_PER_NIGHT * (double)(track->stray_count - first - DETECTOR_LAGS) -
           (tested ? fmin(BAR, BAR_OF_ONE + log(tested)) : BAR);
}

/* In the first nights the noise is unknown, and the level may rest on one lucky process. */
static double least_large(const SeriesDetector *track, const SeriesNight *night) {
    if (track->calm_count >= DETECTOR_FEWEST)
        return !night->changed_with ? LARGE : night->is_confirmed ? LARGE_CONFIRMED : LARGE_EXPLAINED;
    bool has_support = track->stray_count > 1 ||
                       (track->calm_count > 1 && (night->changed_with || night->spell != track->calm_spell));
    return has_support ? LARGE : LARGE_ALONE;
}

static bool is_large(const SeriesDetector *track, const SeriesNight *night) {
    double size = excess(track, night), least = least_large(track, night);
    return size >= least && size >= CLEAR_NOISES * track->noise && habit(track, size, 1) == 0;
}

/* The first stray of a shift, or stray_count where there is none. */
static size_t find_onset(const SeriesDetector *track) {
    size_t count = track->stray_count, onset = count;
    double best = 0, last = excess(track, &track->strays[count - 1]);
    for (size_t first = 0; first + DETECTOR_LAGS <= count && last > DETECTOR_LEAST_CHANGE * 0.8; first++) {
        double passed_by = surplus(track, first);
        if (passed_by > best) {
            best = passed_by;
            onset = first;
        }
    }
    if (onset == count && is_large(track, &track->strays[count - 1]))
        for (onset--; onset && !track->strays[onset].changed_with; onset--)
            if (excess(track, &track->strays[onset - 1]) < last / 2)
                break;
    return onset;
}

static void drop_strays(SeriesDetector *track, size_t count) {
    track->stray_count -= count;
    memmove(track->strays, track->strays + count, track->stray_count * sizeof *track->strays);
}

static bool is_explained(const SeriesDetector *track) {
    for (size_t i = 0; i < track->stray_count; i++)
        if (track->strays[i].changed_with)
            return true;
    return false;
}

/* Unless something was changed, the nights of one spell count as one. */
static void add_stray(SeriesDetector *track, const SeriesNight *night) {
    SeriesNight *last = track->stray_count ? &track->strays[track->stray_count - 1] : nullptr;
    track->is_edited |= night->is_edited;
    if (last && last->spell == night->spell && !night->changed_with && !is_explained(track)) {
        last->log_ns = night->log_ns;
        last->own_log_ns = night->own_log_ns;
        return;
    }
    if (track->stray_count == DETECTOR_POOLED)
        drop_strays(track, 1);
    track->strays[track->stray_count++] = *night;
}

static void forget_strays(SeriesDetector *track) {
    track->stray_count = track->back_count = 0;
    track->back_evidence = 0;
    track->side = 0;
    track->is_shifted = track->is_edited = false;
}

/* Strays that came back were noise. A shift that was reported teaches little, and a mended edit nothing. */
static void end_straying(SeriesDetector *track) {
    size_t count = track->is_shifted ? at_most(track->stray_count, 2) : track->stray_count;
    for (size_t i = 0; i < count && !(track->is_shifted && track->is_edited); i++)
        learn(track, track->strays[i].own_log_ns);
    forget_strays(track);
}

/* A young shift is the likelier to have been an accident, and is given up sooner. */
static bool is_back(const SeriesDetector *track) {
    return track->back_evidence >= fmin(BAR_TO_RETURN, (double)track->stray_count / 3);
}

/* Whether the nights since a shift, all taken together, show it to be too small to report after all. */
static bool has_faded(const SeriesDetector *track) {
    double values[DETECTOR_POOLED];
    size_t count = track->stray_count;
    if (count < DETECTOR_LAGS)
        return false;
    for (size_t i = 0; i < count; i++)
        values[i] =
            track->side * (track->recent[(track->seen_count - 1 - i) % DETECTOR_POOLED] - track->level);
    return median_of(values, count) - level_doubt(track) < 0.7 * DETECTOR_LEAST_CHANGE;
}

/* One night back at the level can pass, but it takes two to forget a shift. False once it is forgotten. */
static bool follow_shift(SeriesDetector *track, const SeriesNight *night) {
    double size = median_excess(track, 0), distance = excess(track, night);
    double near = fmax(DETECTOR_LEAST_CHANGE, 3 * track->noise);
    if (distance >= fmin(size / 2, near)) {
        if (is_back(track) && distance < size / 2)
            return false;
        track->back_count = 0;
        track->back_evidence = 0;
        add_stray(track, night);
        return true;
    }
    track->back_evidence += evidence_of(track, size - fmax(distance, 0), size);
    return distance > -near && (++track->back_count < 2 || !is_back(track));
}

/* A step in the first nights would otherwise become part of the level. */
static bool is_stray(const SeriesDetector *track, double distance) {
    if (track->seen_count <= DETECTOR_FEWEST)
        return track->calm_count && distance > (track->calm_count > 1 ? LARGE_EARLY : LARGE);
    return fabs(distance) > DETECTOR_LEAST_CHANGE / 2 && fabs(distance) > track->noise / 2;
}

void series_detector_pool_noise(SeriesDetector *track, double usual, double weight) {
    track->noise = track->own_noise + weight * (usual - track->own_noise);
}

void series_detector_add(SeriesDetector *track, const SeriesNight *night,
                         const double crowds[DETECTOR_LAGS]) {
    if (series_detector_has_settled(track))
        series_detector_move(track, track->level - median_excess(track, 0), track->stray_count);
    track->recent[track->seen_count++ % DETECTOR_POOLED] = night->log_ns;
    recurrence_add(&track->recurrence, (RecurrenceNight){night->night, night->spell, night->own_log_ns,
                                                         track->level, night->changed_with > 0});
    if (track->is_shifted && !has_faded(track) && follow_shift(track, night))
        return;
    double distance = night->own_log_ns - track->level;
    int side = !is_stray(track, distance) ? 0 : distance > 0 ? 1 : -1;
    if (track->is_shifted || side != track->side) {
        end_straying(track);
        track->side = side;
        track->since = night->night;
    }
    if (!side) {
        learn(track, night->own_log_ns);
        track->calm_spell = night->spell;
        return;
    }
    add_stray(track, night);
    for (size_t i = 0; i < track->stray_count && side > 0; i++)
        if (night->night - track->strays[i].night < DETECTOR_LAGS)
            track->strays[i].crowd = crowds[night->night - track->strays[i].night];
    size_t onset = find_onset(track);
    track->is_shifted = onset < track->stray_count;
    if (track->is_shifted && onset) {
        track->since = track->strays[onset].night;
        drop_strays(track, onset);
    }
}

static bool is_suspect(const SeriesDetector *track) {
    const SeriesNight *last = &track->strays[track->stray_count - 1];
    double noises = is_explained(track) ? 1.5 : 3;
    return excess(track, last) >= fmax(DETECTOR_LEAST_CHANGE, noises * track->noise) ||
           (track->stray_count >= DETECTOR_LAGS && surplus(track, 0) > -BAR / 2);
}

static bool is_only_recurring(const SeriesDetector *track) {
    return track->recurrence.is_found &&
           !(track->is_shifted && track->side > 0 && track->stray_count >= DETECTOR_LAGS);
}

bool series_detector_accept_recurrence(SeriesDetector *track) {
    bool is_only = is_only_recurring(track);
    if (track->recurrence.is_found)
        recurrence_accept(&track->recurrence);
    if (is_only)
        end_straying(track);
    return is_only;
}

ShiftVerdict series_detector_verdict(const SeriesDetector *track) {
    if (is_only_recurring(track)) {
        double median, least, most;
        recurrence_sizes(&track->recurrence, &median, &least, &most);
        return (ShiftVerdict){SHIFT_SLOWER, exp(median), exp(least), exp(most), track->recurrence.since,
                              true};
    }
    ShiftVerdict verdict = {track->seen_count > DETECTOR_FEWEST ? SHIFT_NONE : SHIFT_LEARNING,
                            NAN,
                            NAN,
                            NAN,
                            track->since,
                            false};
    if (track->is_shifted && !is_back(track))
        verdict.state = track->side > 0 ? SHIFT_SLOWER : SHIFT_FASTER;
    else if (!track->is_shifted && track->side > 0 && is_suspect(track))
        verdict.state = SHIFT_SUSPECT;
    else
        return verdict;
    /* The latest half of the nights, so that the size of a drift is near what it is now. */
    size_t count = at_most(track->stray_count, DETECTOR_POOLED / 2), first = track->stray_count - count;
    while (!track->is_shifted && first + 1 < track->stray_count &&
           excess(track, &track->strays[first]) < excess(track, &track->strays[track->stray_count - 1]) / 2)
        verdict.since = track->strays[++first].night;
    count = track->stray_count - first;
    double values[DETECTOR_POOLED];
    for (size_t i = 0; i < count; i++)
        values[i] = track->strays[first + i].log_ns - track->level;
    double size = median_of(values, count);
    double error = track->noise * sqrt(1.4 / (double)count + 1 / (double)track->level_count);
    double reach = error * t_critical(fmax(4, (double)at_most(track->calm_count, DETECTOR_CALM) - 1));
    verdict.ratio = exp(size);
    verdict.low = exp(size - reach);
    verdict.high = exp(size + reach);
    return verdict;
}

bool series_detector_has_settled(const SeriesDetector *track) {
    return track->is_shifted && track->side < 0 && !track->back_count &&
           track->stray_count >= (is_explained(track) ? DETECTOR_LAGS : SETTLING_NIGHTS);
}

double series_detector_recent_level(const SeriesDetector *track, size_t count) {
    double values[DETECTOR_POOLED], near = fmax(DETECTOR_LEAST_CHANGE, 4 * track->noise);
    size_t agreeing = 0;
    for (count = at_most(at_most(count, track->seen_count), DETECTOR_POOLED); agreeing < count; agreeing++) {
        values[agreeing] = track->recent[(track->seen_count - 1 - agreeing) % DETECTOR_POOLED];
        if (fabs(values[agreeing] - values[0]) > near)
            break;
    }
    return median_of(values, agreeing);
}

void series_detector_move(SeriesDetector *track, double level, size_t count) {
    for (size_t i = 0; i < DETECTOR_CALM; i++)
        track->calm[i] += level - track->level;
    track->recurrence.fast_level += level - track->level;
    track->level = level;
    track->level_count = at_most(count, track->calm_count);
    forget_strays(track);
}
