/* The chart that goes with a run's findings. */
#pragma once

#include "query/findings.h"

/* STEM.svg and STEM.png: the history of the benchmarks with the gravest findings, else of the first ones. */
void findings_draw(const Findings *findings, const char *stem);
