/* Matching a device, a benchmark or a size to a word that the user typed. Every command uses these, on live
 * devices and on stored results alike. Names match in any letter case. No I/O. */
#pragma once

#include "model/records.h"

/* What a device can be selected by. All but `name` may be nullptr. */
typedef struct {
    const char *device_id, *name, *type, *platform;
    const char *indices; /* PLATFORM:DEVICE, such as "0:1" */
} DeviceNames;

/* `word` is all, cpu, gpu, PLATFORM:DEVICE, a device_id, or a part of the device's or its platform's name. */
bool selector_matches_device(const char *word, const DeviceNames *device);
/* Whether `word` has the form PLATFORM:DEVICE. */
bool selector_is_indices(const char *word);

/* `word` is NAME or SUITE/NAME. "SUITE/" matches each benchmark of that suite. */
bool selector_matches_benchmark(const char *word, const char *suite, const char *benchmark);
/* `word` is SUITE or SUITE/NAME. */
bool selector_matches_suite(const char *word, const char *suite, const char *benchmark);

/* `word` is NAME=VALUE, where a number may also be written 2^20 or 1<<20. */
bool selector_matches_size(const char *word, Settings size);
