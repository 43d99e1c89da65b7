/* run --from RUN[:DEVICE]: another run's winners, measured here. These do nothing without that option. */
#pragma once

#include "cli/command.h"
#include "run/run.h"

/* With no operands, or with that run's own, `args` gains its targets and the options that shaped them. */
void from_take_arguments(Args *args);

/* Makes the campaign measure those winners and the baseline, and search nothing. */
void from_choose(Args *args, RunSpec *spec);

/* Respells --from so that it holds in any database, and returns its run; nullptr without that option. */
const RunRecord *from_pin(Args *args, Store *store);
