/* The regression rule for all series of one device. It tells what moved the whole device on a night from what
 * moved one series, and keeps a track for each. No I/O. */
#pragma once

#include <stdint.h>

#include "base/memory.h"
#include "stats/series_detector.h"

typedef struct {
    SeriesDetector track;
    int64_t benchmark; /* shared by the sizes of one benchmark */
    /* The caller sets these before each night; device_detector_add_night() clears them. */
    double time_ns; /* 0 where it was not measured */
    bool is_edited, is_confirmed;
    /* The rest is the watch's own. */
    SeriesNight night;
    unsigned slow_nights; /* one bit a night, the latest lowest */
} DeviceSeries;

/* A shift that began or ended. */
typedef struct {
    size_t series; /* WHOLE_DEVICE for the whole device */
    int night;
    double ratio; /* NAN where it ended */
} ShiftEvent;

#define WHOLE_DEVICE SIZE_MAX

/* Starts as {.arena = ...}. */
typedef struct {
    Arena *arena;
    DeviceSeries *series;
    size_t series_count;
    SeriesDetector device; /* of what its series have in common */
    bool is_device_judged; /* the last night had enough benchmarks to tell */
    ShiftEvent *events;
    size_t event_count;
    double *scratch;
    size_t scratch_count;
} DeviceDetector;

/* Series are numbered from 0 as they are added. */
void device_detector_add_series(DeviceDetector *watch, int64_t benchmark);
/* A watch with the same past and no events, to go its own way. */
DeviceDetector device_detector_copy(const DeviceDetector *watch);

/* `night` and `spell` are as in SeriesNight. */
void device_detector_add_night(DeviceDetector *watch, int night, int spell, bool driver_changed);

/* Of a series, or of WHOLE_DEVICE. A series that only moved with its device is steady. */
ShiftVerdict device_detector_verdict(const DeviceDetector *watch, size_t series);
/* Takes the present level of a series as its baseline. WHOLE_DEVICE follows once all of them were taken. */
void device_detector_accept(DeviceDetector *watch, size_t series);
