/* Detects a slowdown that keeps coming back. A SeriesDetector takes each short episode for noise once it
 * ends, so this counts the episodes. Times are natural logarithms. No I/O, no allocation. */
#pragma once

#include <stddef.h>

/* Episodes are counted within this many nights. */
static constexpr int RECURRENCE_NIGHTS = 24;

/* Starts as {}. */
typedef struct {
    double fast_baseline,
        spread;      /* Of the faster half of the stable nights, which slow nights do not affect. */
    double accepted; /* The user has accepted slowdowns up to this size. */
    struct RecurrenceEpisode {
        int night, time_window; /* When the episode began. */
        size_t seen;            /* The number of nights that the series had then. */
        double size;
    } episodes[RECURRENCE_NIGHTS / 2];
    size_t count;     /* The number of episodes. */
    size_t seen;      /* The number of nights so far. */
    size_t last_slow; /* What `seen` was on the latest slow night. */
    bool is_found;
    int since; /* The night of the first episode. */
} Recurrence;

/* Estimates fast_baseline and `spread` from at least one stable night. Reorders `stable`. */
void recurrence_fit(Recurrence *recurrence, double *stable, size_t count);

typedef struct {
    int night, time_window;
    double log_ns, baseline;
    bool is_explained; /* The source or driver changed, so this is not a recurrence. */
} RecurrenceNight;

void recurrence_add(Recurrence *recurrence, RecurrenceNight night);

/* Gives the median, smallest and largest size of the episodes. Needs `is_found`. */
void recurrence_sizes(const Recurrence *recurrence, double *median, double *least, double *most);
/* Forgets the episodes, and ignores future ones of about their size or less. */
void recurrence_accept(Recurrence *recurrence);
