#include "worker/cooling.h"

#include <stdlib.h>
#include <time.h>

#include "base/host.h"
#include "worker/session.h"

static constexpr int COOLING_S = 30;
static constexpr int POLL_NS = 100000000;

static bool has_timed_out;

SensorReading cooling_read_sensors(void) {
    static Arena lasting;
    static Sensors sensors;
    static bool has_searched;
    if (!has_searched)
        sensors = sensors_find(&lasting, &session.device);
    has_searched = true;
    SensorReading reading = sensors_read(&sensors);
    has_timed_out &= reading.is_throttled;
    return reading;
}

bool cooling_wait(void) {
    const char *timeout = getenv("CLSWEEP_COOLING_TIMEOUT");
    double end_s = host_now_s() + (timeout && *timeout ? strtod(timeout, nullptr) : COOLING_S);
    while (cooling_read_sensors().is_throttled) {
        has_timed_out |= !(host_now_s() < end_s);
        if (has_timed_out)
            return false;
        session_enter_phase(PHASE_CHECK);
        nanosleep(&(struct timespec){.tv_nsec = POLL_NS}, nullptr);
    }
    return true;
}
