/* Lock files that keep two runs from timing the same hardware at once. */
#pragma once

#include "model/device.h"

/* Waits, with a note, while another run holds the device's hardware. Returns a descriptor; closing it or
 * exiting releases the lock. Where no lock file can be made, prints a warning and returns -1. */
[[nodiscard]] int lock_device(const Device *device);

/* As lock_device(), but a separate lock, which excludes only other nightly runs under the same host name. */
[[nodiscard]] int lock_nightly(const Device *device);
