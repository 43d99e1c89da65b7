/* Draws the history chart that `clsweep nightly` puts beside its findings. */
#pragma once

#include "query/findings.h"

/* Draws STEM.svg and STEM.png. They show the benchmarks with the most severe findings, or the first
 * benchmarks if there is no finding. A failure only prints a message. */
void findings_chart_draw(const Findings *findings, const char *stem);
