/* The options with which check, nightly and compare choose the format and destination of their reports. */
#pragma once

#include "cli/command.h"
#include "query/findings.h"
#include "report/regression/findings_write.h"

/* --format, --json and --output. */
extern const Option findings_options[];

/* Returns the chosen format. It fails on an unknown one, so call it before any long work. */
FindingsFormat findings_options_format(Args *args);
/* Writes the findings as the options ask, and returns the exit code. */
ExitCode findings_options_report(Args *args, const Findings *findings);
