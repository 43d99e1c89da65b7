/* The regression rule for one series, which is fed one night at a time. No I/O, no allocation.
 *
 * Times are natural logarithms, so a difference is a ratio. A detector holds a baseline, and the noise of the
 * series' stable nights. Consecutive nights that deviate to one side are kept out of both while their
 * evidence is added up. If the series returns to its baseline, they were noise and count as stable nights. If
 * the evidence suffices, the series has shifted, and stays so until it returns or gets a new baseline.
 * docs/nightly.md describes the rule for users. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "stats/recurrence.h"

/* During this many first nights, only a large slowdown gets a verdict. */
static constexpr int DETECTOR_LEARNING_NIGHTS = 5;
/* The baseline is fixed after this many stable nights. */
static constexpr int DETECTOR_BASELINE_NIGHTS = 30;
/* The noise is estimated from this many of the latest stable nights. */
static constexpr int DETECTOR_NOISE_NIGHTS = 60;
/* The evidence of at most this many deviating nights is added up. */
static constexpr int DETECTOR_EVIDENCE_NIGHTS = 12;
/* A verdict needs this many nights, unless the change is large. */
static constexpr int DETECTOR_VERDICT_NIGHTS = 3;
/* The smallest change that is ever reported: 5%. */
static constexpr double DETECTOR_LEAST_CHANGE = 0.0488;

typedef struct {
    int night; /* It increases from night to night. */
    /* Nights that are so close in time that one disturbance can affect them all share this number. */
    int time_window;
    double log_ns;     /* The time as measured. */
    double own_log_ns; /* The time without the shift of the whole device on that night. */
    /* If the series' source or driver changed, how many series that happened to on this night; else 0. */
    int changed_series_count;
    bool is_edited;         /* Its own source changed. */
    bool is_confirmed;      /* It was measured again in fresh workers. */
    double transient_share; /* The share of the device's series that were only briefly slow on that night. */
} SeriesNight;

/* Starts as {}. */
typedef struct {
    double baseline, own_noise;
    double noise; /* own_noise, moved towards that of other series by series_detector_pool_noise(). */
    size_t baseline_count;  /* The number of nights behind the baseline. */
    size_t stable_count;    /* The number of stable nights so far. */
    size_t seen_count;      /* The number of all nights so far. */
    int side;               /* The side of the deviations: 1 is slower, -1 is faster, and 0 is none. */
    int since;              /* The night on which the deviations, or the shift, began. */
    int stable_time_window; /* The time window of the latest stable night. */
    size_t return_count;    /* The consecutive nights at the baseline since a shift. */
    double return_evidence; /* The evidence of those nights that the shift is over. */
    bool is_shifted;
    bool is_edited;                          /* The source changed during the deviations. */
    double recent[DETECTOR_EVIDENCE_NIGHTS]; /* A ring of the latest times, indexed by seen_count. */
    double stable[DETECTOR_NOISE_NIGHTS];    /* A ring of stable times, indexed by stable_count. */
    SeriesNight deviations[DETECTOR_EVIDENCE_NIGHTS];
    size_t deviation_count;
    Recurrence recurrence;
} SeriesDetector;

typedef enum : uint8_t { SHIFT_LEARNING, SHIFT_NONE, SHIFT_SUSPECT, SHIFT_SLOWER, SHIFT_FASTER } ShiftState;

typedef struct {
    ShiftState state;
    /* For the last three states: the ratio of the times with its 95% interval, and the first night. */
    double ratio, low, high;
    int since;
    bool is_recurring; /* The series is slower only on some nights. */
} ShiftVerdict;

/* Moves the series' noise towards the `usual` noise of its device, by a `weight` from 0 to 1. */
void series_detector_pool_noise(SeriesDetector *detector, double usual, double weight);
/* Adds a night. `transient_shares[lag]` is the latest estimate of SeriesNight.transient_share for the night
 * that lies `lag` nights before this one. */
void series_detector_add(SeriesDetector *detector, const SeriesNight *night,
                         const double transient_shares[DETECTOR_VERDICT_NIGHTS]);
ShiftVerdict series_detector_verdict(const SeriesDetector *detector);

/* Returns whether an improvement has lasted long enough to become the baseline. */
bool series_detector_has_settled(const SeriesDetector *detector);
/* Returns the median of up to `count` latest nights that agree with the last one. Needs seen_count >= 1. */
double series_detector_recent_median(const SeriesDetector *detector, size_t count);
/* Accepts a recurring slowdown, if there is one. Returns whether the verdict was only about that. */
bool series_detector_accept_recurrence(SeriesDetector *detector);

/* Sets a new baseline, which rests on `count` nights, and ends any shift. The noise is kept. */
void series_detector_set_baseline(SeriesDetector *detector, double baseline, size_t count);
