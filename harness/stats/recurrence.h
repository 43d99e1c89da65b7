/* A slowdown that keeps coming back. Each time that it ends, a track learns it as noise; this counts the
 * times. Times are natural logarithms. No I/O, no allocation. */
#pragma once

#include <stddef.h>

enum { RECURRENCE_NIGHTS = 24 };

/* Starts as {}. */
typedef struct {
    double fast_level, spread; /* of the faster half of the calm nights, which slow nights leave alone */
    double accepted;           /* slowdowns up to this size are meant */
    struct RecurrenceEpisode {
        int night, spell; /* on which it began */
        size_t seen;      /* the series' nights until then */
        double size;
    } episodes[RECURRENCE_NIGHTS / 2];
    size_t count, seen, last_slow;
    bool is_found;
    int since; /* the night of its first episode */
} Recurrence;

/* Reorders `calm`, which has at least one night. */
void recurrence_fit(Recurrence *recurrence, double *calm, size_t count);

typedef struct {
    int night, spell;
    double log_ns, level;
    bool is_explained; /* by a change of source or driver, so it is no return of an earlier one */
} RecurrenceNight;

void recurrence_add(Recurrence *recurrence, RecurrenceNight night);

/* Once it is found: the median, least and largest size of the episodes. */
void recurrence_sizes(const Recurrence *recurrence, double *median, double *least, double *most);
void recurrence_accept(Recurrence *recurrence);
