/* The session's device's clock and heat, and waiting for it to cool. */
#pragma once

#include "worker/sensors.h"

SensorReading heat_read(void);

/* Waits until the device is not throttled, for $CLSWEEP_COOLING_TIMEOUT seconds at most (30), and returns
 * whether it cooled. After a wait in vain there is no other until it has been seen cool, so a board that is
 * always throttled costs one wait. */
bool heat_await_cooling(void);
