/* Times a configuration that has passed its check, and checks the event clock itself. */
#pragma once

#include "worker/launch.h"

/* Aborts the request with `bad_timer` if the event clock disagrees with the host's. The clocks are compared
 * only once in each worker. */
void timing_require_clock(void);

/* Takes the samples that the request asks for and puts them in the reply, or aborts with `bad_timer`. `first`
 * is the timing of a launch of the same configuration just before. The device's clock and temperature go into
 * the reply's metrics. Throttled samples are taken again after cooling, or else marked in the metrics. */
void timing_sample(const Launcher *launcher, Timing first);
