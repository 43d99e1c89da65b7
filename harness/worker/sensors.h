/* Reads a device's clock and temperature from Linux's /sys. That covers a CPU, and a GPU that shares the
 * CPU's memory. A discrete GPU reports them only through its own driver. */
#pragma once

#include "model/device.h"
#include "model/records.h"

typedef struct {
    const char *current, *ceiling, *governor; /* paths of files */
    double units_per_mhz;
    bool is_pinned; /* its governor never lowers it */
    double highest_allowed;
} ClockSensor;

typedef struct {
    ClockSensor *clocks;
    size_t clock_count;
    /* Paths of files. A throttle is a Linux cooling device that works by lowering the clock. */
    Strings temperatures, throttles;
} Sensors;

typedef struct {
    double clock_mhz, temperature_c; /* NAN where unknown */
    bool is_throttled;
} SensorReading;

Sensors sensors_find(Arena *arena, const Device *device);

/* The device counts as throttled if a throttle is active, or if its clock is limited to less than at an
 * earlier reading. A governor that lowers an idle clock does not count. Without sensors, this reads no
 * file. */
SensorReading sensors_read(Sensors *sensors);

/* Returns `metrics` with the reading added. */
[[nodiscard]] Settings sensors_add_metrics(Arena *arena, Settings metrics, SensorReading reading);
