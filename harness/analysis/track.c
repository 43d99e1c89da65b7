#include "analysis/track.h"

#include <math.h>
#include <string.h>

#include "analysis/robust.h"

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
static double fit(const Track *track, size_t count, double *noise) {
    double values[TRACK_CALM], distances[TRACK_CALM], sum = 0, squares = 0, n = (double)count;
    for (size_t i = 0; i < count; i++)
        values[i] = track->calm[(track->calm_count - 1 - i) % TRACK_CALM];
    double median = robust_median(values, count);
    for (size_t i = 0; i < count; i++)
        distances[i] = fabs(values[i] - median);
    double spread = fmax(1.4826 * robust_median(distances, count), LEAST_NOISE) * (1 + 4 / n);
    for (size_t i = 0; i < count; i++) {
        double distance = clamp(values[i] - median, 2.5 * spread);
        sum += clamp(distance, 1.5 * spread);
        squares += distance * distance;
    }
    squares += USUAL_NOISE_NIGHTS * USUAL_NOISE * USUAL_NOISE;
    *noise = sqrt(squares / (n - 1 + USUAL_NOISE_NIGHTS)) * (1 + 2 / n);
    return median + sum / n;
}

static void learn(Track *track, double log_ns) {
    track->calm[track->calm_count++ % TRACK_CALM] = log_ns;
    bool is_pinned = track->level_count >= TRACK_PINNED;
    if (is_pinned && track->calm_count > TRACK_PINNED && track->calm_count % REFIT_NIGHTS)
        return;
    size_t count = at_most(track->calm_count, TRACK_CALM);
    double level = fit(track, count, &track->own_noise), unused;
    double calm[TRACK_CALM];
    memcpy(calm, track->calm, count * sizeof *calm);
    recurrence_fit(&track->recurrence, calm, count);
    track->noise = track->own_noise;
    if (!is_pinned)
        track->level = ++track->level_count == count ? level : fit(track, track->level_count, &unused);
    else if (count == TRACK_CALM && level < track->level - fmax(0.01, track->noise))
        track->level = level; /* a gain too small to report must not hide a later loss */
}

/* How far a night lies from the level, towards the side that the track strays to. */
static double excess(const Track *track, const TrackNight *night) {
    return track->side * (night->own_log_ns - track->level);
}

static double median_excess(const Track *track, size_t first) {
    double values[TRACK_POOLED];
    for (size_t i = first; i < track->stray_count; i++)
        values[i - first] = excess(track, &track->strays[i]);
    return robust_median(values, track->stray_count - first);
}

/* For a shift of `size` against none, under Student's distribution with 6 degrees of freedom. */
static double evidence_of(const Track *track, double distance, double size) {
    double width = 5 * track->noise * track->noise;
    return 3.5 * log((width + distance * distance) / (width + (distance - size) * (distance - size)));
}

/* The share of calm nights that strayed as far, forgiving `forgiven` of them. */
static double habit(const Track *track, double size, double forgiven) {
    size_t count = at_most(track->calm_count, TRACK_CALM);
    double times = -forgiven;
    for (size_t i = 0; i < count; i++)
        times += track->side * (track->calm[i] - track->level) >= 0.7 * size;
    return times > 0 ? times / (double)count : 0;
}

/* The level is an estimate too, and its error is the same every night. Among hundreds of young ones some are
 * far off. */
static double level_doubt(const Track *track) {
    double count = (double)track->level_count, youth = fmax(0, 1 / count - 1.0 / TRACK_PINNED);
    return track->noise / sqrt(count) + 3 * youth * fmax(track->noise, track->own_noise);
}

/* By how much the strays from `first` on pass the bar. What is common, in this series or on that night,
 * is weak evidence. */
static double surplus(const Track *track, size_t first) {
    double size = median_excess(track, first), sum = 0;
    double doubt = level_doubt(track);
    if (size < TRACK_LEAST_CHANGE || size - doubt < 0.8 * TRACK_LEAST_CHANGE)
        return -INFINITY;
    double most = fmin(MOST_OF_A_NIGHT, -log(habit(track, size, 2)));
    for (size_t i = first; i < track->stray_count; i++) {
        const TrackNight *night = &track->strays[i];
        sum += fmin(evidence_of(track, excess(track, night) - doubt, size - doubt),
                    fmin(most, 0.6 - log(night->crowd)));
    }
    int tested = track->strays[first].changed_with;
    return sum - BAR_PER_NIGHT * (double)(track->stray_count - first - TRACK_LAGS) -
           (tested ? fmin(BAR, BAR_OF_ONE + log(tested)) : BAR);
}

/* In the first nights the noise is unknown, and the level may rest on one lucky process. */
static double least_large(const Track *track, const TrackNight *night) {
    if (track->calm_count >= TRACK_FEWEST)
        return !night->changed_with ? LARGE : night->is_confirmed ? LARGE_CONFIRMED : LARGE_EXPLAINED;
    bool has_support = track->stray_count > 1 ||
                       (track->calm_count > 1 && (night->changed_with || night->spell != track->calm_spell));
    return has_support ? LARGE : LARGE_ALONE;
}

static bool is_large(const Track *track, const TrackNight *night) {
    double size = excess(track, night), least = least_large(track, night);
    return size >= least && size >= CLEAR_NOISES * track->noise && habit(track, size, 1) == 0;
}

/* The first stray of a shift, or stray_count where there is none. */
static size_t find_onset(const Track *track) {
    size_t count = track->stray_count, onset = count;
    double best = 0, last = excess(track, &track->strays[count - 1]);
    for (size_t first = 0; first + TRACK_LAGS <= count && last > TRACK_LEAST_CHANGE * 0.8; first++) {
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

static void drop_strays(Track *track, size_t count) {
    track->stray_count -= count;
    memmove(track->strays, track->strays + count, track->stray_count * sizeof *track->strays);
}

static bool is_explained(const Track *track) {
    for (size_t i = 0; i < track->stray_count; i++)
        if (track->strays[i].changed_with)
            return true;
    return false;
}

/* Unless something was changed, the nights of one spell count as one. */
static void add_stray(Track *track, const TrackNight *night) {
    TrackNight *last = track->stray_count ? &track->strays[track->stray_count - 1] : nullptr;
    track->is_edited |= night->is_edited;
    if (last && last->spell == night->spell && !night->changed_with && !is_explained(track)) {
        last->log_ns = night->log_ns;
        last->own_log_ns = night->own_log_ns;
        return;
    }
    if (track->stray_count == TRACK_POOLED)
        drop_strays(track, 1);
    track->strays[track->stray_count++] = *night;
}

static void forget_strays(Track *track) {
    track->stray_count = track->back_count = 0;
    track->back_evidence = 0;
    track->side = 0;
    track->is_shifted = track->is_edited = false;
}

/* Strays that came back were noise. A shift that was reported teaches little, and a mended edit nothing. */
static void end_straying(Track *track) {
    size_t count = track->is_shifted ? at_most(track->stray_count, 2) : track->stray_count;
    for (size_t i = 0; i < count && !(track->is_shifted && track->is_edited); i++)
        learn(track, track->strays[i].own_log_ns);
    forget_strays(track);
}

/* A young shift is the likelier to have been an accident, and is given up sooner. */
static bool is_back(const Track *track) {
    return track->back_evidence >= fmin(BAR_TO_RETURN, (double)track->stray_count / 3);
}

/* Whether the nights since a shift, all taken together, show it to be too small to report after all. */
static bool has_faded(const Track *track) {
    double values[TRACK_POOLED];
    size_t count = track->stray_count;
    if (count < TRACK_LAGS)
        return false;
    for (size_t i = 0; i < count; i++)
        values[i] = track->side * (track->recent[(track->seen_count - 1 - i) % TRACK_POOLED] - track->level);
    return robust_median(values, count) - level_doubt(track) < 0.7 * TRACK_LEAST_CHANGE;
}

/* One night back at the level can pass, but it takes two to forget a shift. False once it is forgotten. */
static bool follow_shift(Track *track, const TrackNight *night) {
    double size = median_excess(track, 0), distance = excess(track, night);
    double near = fmax(TRACK_LEAST_CHANGE, 3 * track->noise);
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
static bool is_stray(const Track *track, double distance) {
    if (track->seen_count <= TRACK_FEWEST)
        return track->calm_count && distance > (track->calm_count > 1 ? LARGE_EARLY : LARGE);
    return fabs(distance) > TRACK_LEAST_CHANGE / 2 && fabs(distance) > track->noise / 2;
}

void track_pool_noise(Track *track, double usual, double weight) {
    track->noise = track->own_noise + weight * (usual - track->own_noise);
}

void track_add(Track *track, const TrackNight *night, const double crowds[TRACK_LAGS]) {
    if (track_has_settled(track))
        track_move(track, track->level - median_excess(track, 0), track->stray_count);
    track->recent[track->seen_count++ % TRACK_POOLED] = night->log_ns;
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
        if (night->night - track->strays[i].night < TRACK_LAGS)
            track->strays[i].crowd = crowds[night->night - track->strays[i].night];
    size_t onset = find_onset(track);
    track->is_shifted = onset < track->stray_count;
    if (track->is_shifted && onset) {
        track->since = track->strays[onset].night;
        drop_strays(track, onset);
    }
}

static bool is_suspect(const Track *track) {
    const TrackNight *last = &track->strays[track->stray_count - 1];
    double noises = is_explained(track) ? 1.5 : 3;
    return excess(track, last) >= fmax(TRACK_LEAST_CHANGE, noises * track->noise) ||
           (track->stray_count >= TRACK_LAGS && surplus(track, 0) > -BAR / 2);
}

static bool is_only_recurring(const Track *track) {
    return track->recurrence.is_found &&
           !(track->is_shifted && track->side > 0 && track->stray_count >= TRACK_LAGS);
}

bool track_accept_recurrence(Track *track) {
    bool is_only = is_only_recurring(track);
    if (track->recurrence.is_found)
        recurrence_accept(&track->recurrence);
    if (is_only)
        end_straying(track);
    return is_only;
}

TrackVerdict track_verdict(const Track *track) {
    if (is_only_recurring(track)) {
        double median, least, most;
        recurrence_sizes(&track->recurrence, &median, &least, &most);
        return (TrackVerdict){TRACK_SLOWER, exp(median), exp(least), exp(most), track->recurrence.since,
                              true};
    }
    TrackVerdict verdict = {
        track->seen_count > TRACK_FEWEST ? TRACK_STEADY : TRACK_LEARNING, NAN, NAN, NAN, track->since, false};
    if (track->is_shifted && !is_back(track))
        verdict.state = track->side > 0 ? TRACK_SLOWER : TRACK_FASTER;
    else if (!track->is_shifted && track->side > 0 && is_suspect(track))
        verdict.state = TRACK_SUSPECT;
    else
        return verdict;
    /* The latest half of the nights, so that the size of a drift is near what it is now. */
    size_t count = at_most(track->stray_count, TRACK_POOLED / 2), first = track->stray_count - count;
    while (!track->is_shifted && first + 1 < track->stray_count &&
           excess(track, &track->strays[first]) < excess(track, &track->strays[track->stray_count - 1]) / 2)
        verdict.since = track->strays[++first].night;
    count = track->stray_count - first;
    double values[TRACK_POOLED];
    for (size_t i = 0; i < count; i++)
        values[i] = track->strays[first + i].log_ns - track->level;
    double size = robust_median(values, count);
    double error = track->noise * sqrt(1.4 / (double)count + 1 / (double)track->level_count);
    double reach = error * robust_reach(fmax(4, (double)at_most(track->calm_count, TRACK_CALM) - 1));
    verdict.ratio = exp(size);
    verdict.low = exp(size - reach);
    verdict.high = exp(size + reach);
    return verdict;
}

bool track_has_settled(const Track *track) {
    return track->is_shifted && track->side < 0 && !track->back_count &&
           track->stray_count >= (is_explained(track) ? TRACK_LAGS : SETTLING_NIGHTS);
}

double track_recent_level(const Track *track, size_t count) {
    double values[TRACK_POOLED], near = fmax(TRACK_LEAST_CHANGE, 4 * track->noise);
    size_t agreeing = 0;
    for (count = at_most(at_most(count, track->seen_count), TRACK_POOLED); agreeing < count; agreeing++) {
        values[agreeing] = track->recent[(track->seen_count - 1 - agreeing) % TRACK_POOLED];
        if (fabs(values[agreeing] - values[0]) > near)
            break;
    }
    return robust_median(values, agreeing);
}

void track_move(Track *track, double level, size_t count) {
    for (size_t i = 0; i < TRACK_CALM; i++)
        track->calm[i] += level - track->level;
    track->recurrence.fast_level += level - track->level;
    track->level = level;
    track->level_count = at_most(count, track->calm_count);
    forget_strays(track);
}
