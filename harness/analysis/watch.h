/* The regression rule for all series of one device. It tells what moved the whole device on a night from what
 * moved one series, and keeps a track for each. No I/O. */
#pragma once

#include <stdint.h>

#include "analysis/track.h"
#include "base/memory.h"

typedef struct {
    Track track;
    int64_t benchmark; /* shared by the sizes of one benchmark */
    /* The caller sets these before each night; watch_add_night() clears them. */
    double time_ns; /* 0 where it was not measured */
    bool is_edited, is_confirmed;
    /* The rest is the watch's own. */
    TrackNight night;
    unsigned slow_nights; /* one bit a night, the latest lowest */
} WatchSeries;

/* A shift that began or ended. */
typedef struct {
    size_t series; /* WATCH_DEVICE for the whole device */
    int night;
    double ratio; /* NAN where it ended */
} WatchEvent;

#define WATCH_DEVICE SIZE_MAX

/* Starts as {.arena = ...}. */
typedef struct {
    Arena *arena;
    WatchSeries *series;
    size_t series_count;
    Track device;          /* of what its series have in common */
    bool is_device_judged; /* the last night had enough benchmarks to tell */
    WatchEvent *events;
    size_t event_count;
    double *scratch;
    size_t scratch_count;
} Watch;

/* Series are numbered from 0 as they are added. */
void watch_add_series(Watch *watch, int64_t benchmark);
/* A watch with the same past and no events, to go its own way. */
Watch watch_copy(const Watch *watch);

/* `night` and `spell` are as in TrackNight. */
void watch_add_night(Watch *watch, int night, int spell, bool driver_changed);

/* Of a series, or of WATCH_DEVICE. A series that only moved with its device is steady. */
TrackVerdict watch_verdict(const Watch *watch, size_t series);
/* Takes the present level of a series as its baseline. WATCH_DEVICE follows once all of them were taken. */
void watch_accept(Watch *watch, size_t series);
