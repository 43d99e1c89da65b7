/* `run --from RUN[:DEVICE]` measures another run's winners here. Without that option, these do nothing. */
#pragma once

#include "cli/command.h"
#include "run/spec.h"

/* If `args` has no operands, or the same ones as that run, it gains that run's targets and the options that
 * defined its problems. */
void from_run_inherit_arguments(Args *args);

/* Makes the run measure those winners and the baseline, without a search. */
void from_run_apply(Args *args, RunSpec *spec);

/* Rewrites --from to name its run by UUID, which is valid in any database. Returns that run, or nullptr
 * without the option. */
const RunRecord *from_run_pin_to_uuid(Args *args, Store *store);
