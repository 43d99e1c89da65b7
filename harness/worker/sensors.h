/* A device's clock and heat, as Linux tells them. A CPU and a GPU that shares its memory have sensors here; a
 * discrete GPU keeps them to its driver. */
#pragma once

#include "model/device.h"
#include "model/records.h"

typedef struct {
    const char *current, *ceiling, *governor; /* files */
    double units_per_mhz;
    bool is_pinned; /* its governor never lowers it */
    double highest_allowed;
} SensedClock;

typedef struct {
    SensedClock *clocks;
    size_t clock_count;
    Strings temperatures, brakes; /* files; a brake is a cooling device that works by lowering the clock */
} Sensors;

typedef struct {
    double clock_mhz, temperature_c; /* NAN where unknown */
    bool is_throttled;
} SensorReading;

Sensors sensors_find(Arena *arena, const Device *device);

/* Throttled means that a brake is on, or that the clock is held lower than it was at an earlier reading. A
 * governor that idles is not throttling. Without sensors this touches no file. */
SensorReading sensors_read(Sensors *sensors);

/* Returns `metrics` with the reading added. */
[[nodiscard]] Settings sensors_add_metrics(Arena *arena, Settings metrics, SensorReading reading);
