/* How check, nightly and compare hand over what they found. */
#pragma once

#include "cli/command.h"
#include "report/verdict/findings.h"

/* --format, --json and --output. */
extern const Option handover_options[];

/* Call it before any long work: it refuses an unknown format. */
FindingsFormat handover_format(Args *args);
/* Delivers the findings as the options ask, and returns the exit code. */
ExitCode handover_report(Args *args, const Findings *findings);
