/* Makes a configuration of the request's problem ready to launch. */
#pragma once

#include "worker/launch.h"

/* Plans the configuration. The suite's functions work only with the latest plan of each variant. */
const Plan *setup_plan(Settings config, size_t variant);

/* Builds the plan's program and loads its buffers, which may replace those of an earlier call. */
Launcher setup_launcher(const Plan *plan);
