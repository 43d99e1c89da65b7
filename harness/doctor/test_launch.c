#include "doctor/test_launch.h"

#include <math.h>
#include <unistd.h>

#include "base/embedded.h"
#include "base/system.h"
#include "model/display.h"
#include "model/settings.h"
#include "run/lock.h"
#include "supervisor/process.h"
#include "worker/sensors.h"

static constexpr int SAMPLES = 3;
static constexpr int LAUNCH_S = 10;
static constexpr int BUILD_S = 120;

static Reply try_launch(Arena *arena, const Device *device) {
    const char *path = "harness/doctor/test_launch.lua";
    Request request = {
        .kind = REQUEST_MEASURE,
        .device = device,
        .suite = {"doctor", path, (const char *)embedded_find(path)->bytes, true, nullptr},
        .point = {"trial", {}, settings_with(arena, (Settings){}, (Setting){LOCAL_SIZE, "auto", NAN, false})},
        .check = true,
        .sampling = {SAMPLES, SAMPLES, NAN, 0},
    };
    int lock = lock_device(device);
    Process process = process_start(device->driver_file, false);
    Reply reply = process_ask(&process, arena, &request, (Deadlines){LAUNCH_S, BUILD_S});
    process_stop(&process);
    if (lock >= 0)
        close(lock);
    return reply;
}

static Diagnosis diagnose_launch(Arena *arena, const Device *device, const char *subject, Reply reply) {
    const char *non_gpu = doctor_describe_non_gpu(device->type, device->name);
    if (reply.status == STATUS_BAD_TIMER)
        return (Diagnosis){
            LEVEL_PROBLEM, "timer", subject, reply.message,
            "Update the driver. Until then only benchmarks with clock = \"host\" get a time on it."};
    if (reply.status != STATUS_OK || !reply.time_count)
        return (Diagnosis){
            LEVEL_PROBLEM, "launch", subject,
            arena_format(arena, "a simple test kernel failed with the status '%s': %s",
                         status_name(reply.status), reply.message ? reply.message : ""),
            "Check that no other program holds the device, and what dmesg says; then update the driver."};
    return (Diagnosis){
        LEVEL_OK, "launch", subject,
        arena_format(arena,
                     "it is %s. A kernel gave the right answer in %s, and its timer agrees with the host's",
                     non_gpu ? non_gpu : "a GPU", display_time(arena, reply.times_ns[reply.time_count - 1])),
        nullptr};
}

static void examine_sensors(Doctor *doctor, const Device *device, const char *subject) {
    Arena *arena = doctor->arena;
    Sensors sensors = sensors_find(arena, device);
    for (size_t i = 0; i < sensors.clock_count; i++) {
        const char *file = sensors.clocks[i].governor, *governor = system_line(arena, file);
        if (!governor || text_equal(governor, "performance") || text_equal(governor, "userspace"))
            continue;
        doctor_add(
            doctor,
            (Diagnosis){
                LEVEL_WARNING, "governor", subject,
                arena_format(
                    arena,
                    "its governor, %s, lowers the clock to save power, so times can be long and uneven",
                    governor),
                arena_format(arena, "echo performance | sudo tee %s",
                             device_runs_on_host(device)
                                 ? "/sys/devices/system/cpu/cpufreq/policy*/scaling_governor"
                                 : file)});
    }
    SensorReading reading = sensors_read(&sensors);
    if (reading.is_throttled)
        doctor_add(doctor,
                   (Diagnosis){LEVEL_WARNING, "throttled", subject,
                               isnan(reading.temperature_c)
                                   ? "it is throttled because it is too hot"
                                   : arena_format(arena, "it is throttled because it is too hot, at %.0f C",
                                                  reading.temperature_c),
                               "Let it rest, or fit a heat sink or a fan."});
}

void doctor_examine_device(Doctor *doctor, const Device *device) {
    Arena *arena = doctor->arena;
    const char *subject = arena_format(arena, "%lld:%lld %s", (long long)device->platform_index,
                                       (long long)device->device_index, device->name);
    doctor_add(doctor, diagnose_launch(arena, device, subject, try_launch(arena, device)));
    examine_sensors(doctor, device, subject);
}
