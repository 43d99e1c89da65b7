/* Reads the sensors of the worker's device, and waits for a throttled device to cool. */
#pragma once

#include "worker/sensors.h"

SensorReading cooling_read_sensors(void);

/* Waits until the device is not throttled, and returns whether it cooled within $CLSWEEP_COOLING_TIMEOUT
 * seconds (30 by default). After a timeout it does not wait again until it has seen the device cool, so a
 * board that is always throttled costs only one wait. */
[[nodiscard]] bool cooling_wait(void);
