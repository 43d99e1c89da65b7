/* A configuration of the request's problem, made ready to launch. */
#pragma once

#include "worker/launch.h"

/* The suite's functions serve only the latest plan of each variant. */
const Plan *setup_plan(Settings config, size_t variant);

/* Builds its program and loads its arrays, which may displace those of an earlier call. */
Launcher setup_launcher(const Plan *plan);
