/* How check, nightly and compare hand over what they found. */
#pragma once

#include "cli/command.h"
#include "query/findings.h"
#include "report/regression/findings_write.h"

/* --format, --json and --output. */
extern const Option findings_options[];

/* Call it before any long work: it refuses an unknown format. */
FindingsFormat findings_options_format(Args *args);
/* Delivers the findings as the options ask, and returns the exit code. */
ExitCode findings_options_report(Args *args, const Findings *findings);
