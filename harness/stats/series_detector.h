/* The regression rule for one series, fed one night at a time. No I/O, no allocation.
 *
 * Times are natural logarithms, so a difference is a ratio. A track holds a pinned level and the noise of its
 * calm nights. Nights that stray to one side are held apart while their evidence is pooled. If the series
 * comes back they were noise, and are learnt as such; if the evidence suffices the track has shifted, and
 * stays so until it comes back or is moved. docs/nightly.md gives the rule in words. */
#pragma once

#include "stats/recurrence.h"
#include <stddef.h>

static constexpr int DETECTOR_FEWEST = 5;  /* nights before any verdict but on a large slowdown */
static constexpr int DETECTOR_PINNED = 30; /* calm nights after which the level no longer follows */
static constexpr int DETECTOR_CALM = 60;   /* calm nights that the noise is learnt from */
static constexpr int DETECTOR_POOLED = 12; /* straying nights whose evidence is pooled */
static constexpr int DETECTOR_LAGS = 3;    /* nights that a verdict needs, unless the change is large */

/* The least change that is ever reported: 5%. */
#define DETECTOR_LEAST_CHANGE 0.0488

typedef struct {
    int night;         /* counts up */
    int spell;         /* shared by nights so close in time that one disturbance can cover them all */
    double log_ns;     /* as measured */
    double own_log_ns; /* less what the whole device moved that night */
    int changed_with;  /* how many series had their source or driver changed along with this one's; else 0 */
    bool is_edited;    /* its own source changed */
    bool is_confirmed; /* measured again in fresh workers */
    double crowd;      /* the share of the device's series that were slow that night, but not for long */
} SeriesNight;

/* Starts as {}. */
typedef struct {
    double level, own_noise;
    double noise; /* own_noise, drawn towards that of like series by series_detector_pool_noise() */
    size_t level_count, calm_count, seen_count; /* nights behind the level, the noise, and in all */
    int side;                                   /* of the straying nights: 1 slower, -1 faster */
    int since;                                  /* the night on which they, or the shift, began */
    int calm_spell;                             /* of the latest calm night */
    size_t stray_count, back_count;             /* nights apart; nights back at the level since a shift */
    double back_evidence;
    bool is_shifted, is_edited;
    double recent[DETECTOR_POOLED], calm[DETECTOR_CALM]; /* rings, by seen_count and calm_count */
    SeriesNight strays[DETECTOR_POOLED];
    Recurrence recurrence;
} SeriesDetector;

typedef enum { SHIFT_LEARNING, SHIFT_NONE, SHIFT_SUSPECT, SHIFT_SLOWER, SHIFT_FASTER } ShiftState;

typedef struct {
    ShiftState state;
    /* These describe the last three states: a ratio of times with its 95% interval, and its first night. */
    double ratio, low, high;
    int since;
    bool is_recurring; /* it is slower only on some nights */
} ShiftVerdict;

/* Gives the `usual` noise this `weight`, from 0 to 1, against the series' own. */
void series_detector_pool_noise(SeriesDetector *track, double usual, double weight);
/* `crowds[lag]` is the latest knowledge of SeriesNight.crowd for the night `lag` before this one. */
void series_detector_add(SeriesDetector *track, const SeriesNight *night, const double crowds[DETECTOR_LAGS]);
ShiftVerdict series_detector_verdict(const SeriesDetector *track);

/* Whether an improvement has lasted long enough to become the level. */
bool series_detector_has_settled(const SeriesDetector *track);
/* The level of the latest nights, at most `count`, that agree with the last one. Needs seen_count >= 1. */
double series_detector_recent_level(const SeriesDetector *track, size_t count);
/* Where the verdict is of a recurring slowdown, takes that as meant and returns true. */
bool series_detector_accept_recurrence(SeriesDetector *track);

/* Takes `level`, which rests on `count` nights, as the baseline. The noise is kept. */
void series_detector_move(SeriesDetector *track, double level, size_t count);
