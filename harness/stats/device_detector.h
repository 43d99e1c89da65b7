/* The regression rule for all series of one device. It separates what moved the whole device on a night from
 * what moved a single series, and keeps a SeriesDetector for the device and for each series. No I/O. */
#pragma once

#include <stdint.h>

#include "base/memory.h"
#include "stats/series_detector.h"

typedef struct {
    SeriesDetector detector;
    int64_t benchmark; /* All sizes of one benchmark share this number. */
    /* The caller sets these before each night; device_detector_add_night() clears them. */
    double time_ns; /* 0 if it was not measured. */
    bool is_edited, is_confirmed;
    /* The remaining fields are private. */
    SeriesNight night;
    unsigned slow_nights; /* One bit for each night; the lowest is the latest. */
} DeviceSeries;

/* A shift that began or ended. */
typedef struct {
    size_t series; /* A series' number, or WHOLE_DEVICE. */
    int night;
    double ratio; /* NAN if the shift ended. */
} ShiftEvent;

/* Stands for the whole device where the number of a series is expected. */
static constexpr size_t WHOLE_DEVICE = SIZE_MAX;

/* Starts as {.arena = ...}. */
typedef struct {
    Arena *arena;
    DeviceSeries *series;
    size_t series_count;
    SeriesDetector common; /* It judges the shift that the series have in common. */
    bool is_device_judged; /* The last night had enough benchmarks to judge the device. */
    ShiftEvent *events;
    size_t event_count;
    double *scratch;
    size_t scratch_count;
} DeviceDetector;

/* Series are numbered from 0 as they are added. */
void device_detector_add_series(DeviceDetector *detector, int64_t benchmark);
/* Returns an independent detector with the same state and no events. */
DeviceDetector device_detector_copy(const DeviceDetector *detector);

/* `night` and `time_window` are as in SeriesNight. */
void device_detector_add_night(DeviceDetector *detector, int night, int time_window, bool driver_changed);

/* Returns the verdict on a series or on WHOLE_DEVICE. A series that only moved with its device has none of
 * its own. */
ShiftVerdict device_detector_verdict(const DeviceDetector *detector, size_t series);
/* Makes the current time of a series its baseline. Call it for WHOLE_DEVICE only after all the series. */
void device_detector_accept(DeviceDetector *detector, size_t series);
