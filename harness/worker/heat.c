#include "worker/heat.h"

#include <stdlib.h>
#include <time.h>

#include "base/host.h"
#include "worker/session.h"

static constexpr int COOLING_S = 30;
static constexpr int LOOK_NS = 100000000;

static bool has_waited_in_vain;

SensorReading heat_read(void) {
    static Arena lasting;
    static Sensors sensors;
    static bool has_looked;
    if (!has_looked)
        sensors = sensors_find(&lasting, &session.device);
    has_looked = true;
    SensorReading reading = sensors_read(&sensors);
    has_waited_in_vain &= reading.is_throttled;
    return reading;
}

bool heat_await_cooling(void) {
    const char *patience = getenv("CLSWEEP_COOLING_TIMEOUT");
    double end_s = host_now_s() + (patience && *patience ? strtod(patience, nullptr) : COOLING_S);
    while (heat_read().is_throttled) {
        has_waited_in_vain |= !(host_now_s() < end_s);
        if (has_waited_in_vain)
            return false;
        session_announce(PHASE_CHECK);
        nanosleep(&(struct timespec){.tv_nsec = LOOK_NS}, nullptr);
    }
    return true;
}
