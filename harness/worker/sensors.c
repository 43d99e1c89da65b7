#include "worker/sensors.h"

#include <math.h>
#include <string.h>

#include "base/files.h"
#include "base/system.h"
#include "model/metrics.h"
#include "model/settings.h"

/* A server has a clock for each core, and only the first few are read. That covers all clusters of a
 * board. */
static constexpr int MOST_OF_A_KIND = 8;
static constexpr double THROTTLED_RATIO = 0.98;

typedef struct {
    /* The clocks' folders, and words of which a folder's name must contain one (nullptr for any). */
    const char *folders, *names;
    const char *current, *ceiling, *governor;
    double units_per_mhz;
    const char *zones, *throttles; /* words to look for in the `type` files */
} SensorLayout;

static const SensorLayout cpu = {"/sys/devices/system/cpu/cpufreq/policy*",
                                 nullptr,
                                 "scaling_cur_freq",
                                 "scaling_max_freq",
                                 "scaling_governor",
                                 1e3,
                                 "cpu core x86_pkg",
                                 "cpufreq"};
static const SensorLayout gpu = {"/sys/class/devfreq/*",
                                 "gpu mali g3d kgsl",
                                 "cur_freq",
                                 "max_freq",
                                 "governor",
                                 1e6,
                                 "gpu mali g3d",
                                 "gpu mali g3d kgsl thermal-devfreq"};

static bool contains_any_word(Arena *arena, const char *text, const char *words) {
    Strings each = text_split(arena, words, " ");
    for (size_t i = 0; text && i < each.count; i++)
        if (text_contains(text, each.items[i]))
            return true;
    return false;
}

static Strings files_by_type(Arena *arena, const char *pattern, const char *types, const char *file) {
    Strings folders = system_find(arena, pattern), files = {};
    for (size_t i = 0; i < folders.count && files.count < MOST_OF_A_KIND; i++)
        if (contains_any_word(arena, system_line(arena, path_join(arena, folders.items[i], "type")), types))
            *ARENA_PUSH(arena, files.items, files.count) = path_join(arena, folders.items[i], file);
    return files;
}

static void find_clocks(Arena *arena, Sensors *sensors, const SensorLayout *layout) {
    Strings folders = system_find(arena, layout->folders);
    for (size_t i = 0; i < folders.count && sensors->clock_count < MOST_OF_A_KIND; i++) {
        const char *folder = folders.items[i], *governor = path_join(arena, folder, layout->governor);
        if (layout->names && !contains_any_word(arena, strrchr(folder, '/'), layout->names))
            continue;
        /* A CPU is never pinned, since its turbo clock varies under any governor. */
        bool is_pinned = layout == &gpu && text_equal(system_line(arena, governor), "performance");
        *ARENA_PUSH(arena, sensors->clocks, sensors->clock_count) =
            (ClockSensor){path_join(arena, folder, layout->current),
                          path_join(arena, folder, layout->ceiling),
                          governor,
                          layout->units_per_mhz,
                          is_pinned,
                          0};
    }
}

Sensors sensors_find(Arena *arena, const Device *device) {
    static const char *const zones = "/sys/class/thermal/thermal_zone*";
    const SensorLayout *layout = device_runs_on_host(device)  ? &cpu
                                 : device->has_unified_memory ? &gpu
                                                              : nullptr;
    Sensors sensors = {};
    if (!layout)
        return sensors;
    find_clocks(arena, &sensors, layout);
    sensors.throttles =
        files_by_type(arena, "/sys/class/thermal/cooling_device*", layout->throttles, "cur_state");
    sensors.temperatures = files_by_type(arena, zones, layout->zones, "temp");
    if (!sensors.temperatures.count) /* fall back on a sensor for the whole chip */
        sensors.temperatures = files_by_type(arena, zones, "soc cpu x86_pkg", "temp");
    return sensors;
}

SensorReading sensors_read(Sensors *sensors) {
    SensorReading reading = {NAN, NAN, false};
    for (size_t i = 0; i < sensors->clock_count; i++) {
        ClockSensor *clock = &sensors->clocks[i];
        double current = system_number(clock->current);
        double allowed = clock->is_pinned ? current : system_number(clock->ceiling);
        clock->highest_allowed = fmax(clock->highest_allowed, allowed);
        reading.is_throttled |= allowed < THROTTLED_RATIO * clock->highest_allowed;
        reading.clock_mhz = fmax(reading.clock_mhz, current / clock->units_per_mhz);
    }
    for (size_t i = 0; i < sensors->temperatures.count; i++)
        reading.temperature_c =
            fmax(reading.temperature_c, system_number(sensors->temperatures.items[i]) / 1000);
    for (size_t i = 0; i < sensors->throttles.count; i++)
        reading.is_throttled |= system_number(sensors->throttles.items[i]) > 0;
    return reading;
}

Settings sensors_add_metrics(Arena *arena, Settings metrics, SensorReading reading) {
    metrics = metrics_add(arena, metrics, "clock_mhz", reading.clock_mhz);
    metrics = metrics_add(arena, metrics, "temperature_c", reading.temperature_c);
    return metrics_add(arena, metrics, "throttled", reading.is_throttled);
}
