/* Writes Google Benchmark's JSON, which CI dashboards read. It holds each problem's winner, under a name that
 * stays the same from run to run. */
#pragma once

#include "formats/writer.h"

extern const Writer gbench_writer;
