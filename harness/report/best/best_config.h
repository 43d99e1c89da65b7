/* The configurations that `clsweep best` has chosen, as it passes them to its two writers. */
#pragma once

#include "model/records.h"

/* The configuration that was chosen for one benchmark, size and device. */
typedef struct {
    const Result *result;
    Results trials; /* all results of its problem, among them the winner, the ties and the baseline */
    const char *device_name; /* short, and different for each device in the list */
    bool is_common;          /* it was chosen for all devices and sizes of its benchmark, by --common */
} BestConfig;

/* Those of one benchmark are neighbours, and within a benchmark so are those of one device. */
typedef struct {
    BestConfig *items;
    size_t count;
} BestConfigs;

/* Returns the speed-up over the baseline, or NAN where the baseline has no time. */
double best_config_gain(const BestConfig *best);
/* Returns how much slower it is than its problem's winner: 0.1 is 10%. */
double best_config_loss(const BestConfig *best);
