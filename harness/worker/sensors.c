#include "worker/sensors.h"

#include <math.h>
#include <string.h>

#include "base/files.h"
#include "base/system.h"
#include "model/metrics.h"
#include "model/settings.h"

/* A server has a clock for each core; a board's few clusters are all among the first. */
enum { MOST_OF_A_KIND = 8 };
static constexpr double HELD_BELOW = 0.98;

typedef struct {
    const char *folders, *names; /* of its clocks; nullptr names for all */
    const char *current, *ceiling, *governor;
    double units_per_mhz;
    const char *zones, *brakes; /* pieces of their types */
} Kind;

static const Kind cpu = {"/sys/devices/system/cpu/cpufreq/policy*",
                         nullptr,
                         "scaling_cur_freq",
                         "scaling_max_freq",
                         "scaling_governor",
                         1e3,
                         "cpu core x86_pkg",
                         "cpufreq"};
static const Kind gpu = {"/sys/class/devfreq/*",
                         "gpu mali g3d kgsl",
                         "cur_freq",
                         "max_freq",
                         "governor",
                         1e6,
                         "gpu mali g3d",
                         "gpu mali g3d kgsl thermal-devfreq"};

static bool holds_any(Arena *arena, const char *text, const char *pieces) {
    Strings each = text_split(arena, pieces, " ");
    for (size_t i = 0; text && i < each.count; i++)
        if (text_contains(text, each.items[i]))
            return true;
    return false;
}

static Strings files_by_type(Arena *arena, const char *pattern, const char *types, const char *file) {
    Strings folders = system_find(arena, pattern), files = {};
    for (size_t i = 0; i < folders.count && files.count < MOST_OF_A_KIND; i++)
        if (holds_any(arena, system_line(arena, path_join(arena, folders.items[i], "type")), types))
            *ARENA_PUSH(arena, files.items, files.count) = path_join(arena, folders.items[i], file);
    return files;
}

static void find_clocks(Arena *arena, Sensors *sensors, const Kind *kind) {
    Strings folders = system_find(arena, kind->folders);
    for (size_t i = 0; i < folders.count && sensors->clock_count < MOST_OF_A_KIND; i++) {
        const char *folder = folders.items[i], *governor = path_join(arena, folder, kind->governor);
        if (kind->names && !holds_any(arena, strrchr(folder, '/'), kind->names))
            continue;
        /* A CPU's own turbo comes and goes under any governor. */
        bool is_pinned = kind == &gpu && text_equal(system_line(arena, governor), "performance");
        *ARENA_PUSH(arena, sensors->clocks, sensors->clock_count) =
            (SensedClock){path_join(arena, folder, kind->current),
                          path_join(arena, folder, kind->ceiling),
                          governor,
                          kind->units_per_mhz,
                          is_pinned,
                          0};
    }
}

Sensors sensors_find(Arena *arena, const Device *device) {
    static const char *const zones = "/sys/class/thermal/thermal_zone*";
    const Kind *kind = device_runs_on_host(device) ? &cpu : device->has_unified_memory ? &gpu : nullptr;
    Sensors sensors = {};
    if (!kind)
        return sensors;
    find_clocks(arena, &sensors, kind);
    sensors.brakes = files_by_type(arena, "/sys/class/thermal/cooling_device*", kind->brakes, "cur_state");
    sensors.temperatures = files_by_type(arena, zones, kind->zones, "temp");
    if (!sensors.temperatures.count) /* one sensor for the whole chip */
        sensors.temperatures = files_by_type(arena, zones, "soc cpu x86_pkg", "temp");
    return sensors;
}

SensorReading sensors_read(Sensors *sensors) {
    SensorReading reading = {NAN, NAN, false};
    for (size_t i = 0; i < sensors->clock_count; i++) {
        SensedClock *clock = &sensors->clocks[i];
        double current = system_number(clock->current);
        double allowed = clock->is_pinned ? current : system_number(clock->ceiling);
        clock->highest_allowed = fmax(clock->highest_allowed, allowed);
        reading.is_throttled |= allowed < HELD_BELOW * clock->highest_allowed;
        reading.clock_mhz = fmax(reading.clock_mhz, current / clock->units_per_mhz);
    }
    for (size_t i = 0; i < sensors->temperatures.count; i++)
        reading.temperature_c =
            fmax(reading.temperature_c, system_number(sensors->temperatures.items[i]) / 1000);
    for (size_t i = 0; i < sensors->brakes.count; i++)
        reading.is_throttled |= system_number(sensors->brakes.items[i]) > 0;
    return reading;
}

Settings sensors_add_metrics(Arena *arena, Settings metrics, SensorReading reading) {
    metrics = metrics_add(arena, metrics, "clock_mhz", reading.clock_mhz);
    metrics = metrics_add(arena, metrics, "temperature_c", reading.temperature_c);
    return metrics_add(arena, metrics, "throttled", reading.is_throttled);
}
