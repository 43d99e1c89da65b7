/* Keeps two runs from timing one piece of hardware at once. */
#pragma once

#include "model/device.h"

/* Waits, and says so, while another run holds the device's hardware. The lock ends with the process, or with
 * close() of the descriptor returned; that is -1, after a warning, where no lock file can be made. */
int lock_device(const Device *device);

/* A like lock, named by `hardware_id`, which keeps out only those who ask for it under one host name. */
int lock_hardware(const Device *device);
