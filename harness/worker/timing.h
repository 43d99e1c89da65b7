/* Samples of a checked configuration, by a clock that has been checked too. */
#pragma once

#include "worker/launch.h"

/* Checks the event clock against the host's, once, and gives up with `bad_timer` where it is wrong. */
void timing_require_clock(void);

/* Takes the samples that the request asks for into the reply, or gives up with `bad_timer`. `first` is a
 * launch of the same configuration just before. The clock and heat around them go into the reply's metrics;
 * throttled samples are taken again after cooling, or else marked there. */
void timing_sample(const Launcher *launcher, Timing first);
