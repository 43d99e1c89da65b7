/* The standard charts of one run. */
#pragma once

#include "store/read.h"

/* Draws a run's charts into `folder` as SVG and PNG, each with its .gp and .dat, and says where they are in
 * one line on standard error. Where gnuplot is absent or the folder cannot be written, it says so and
 * returns. */
void gallery_draw(Store *store, const RunRecord *run, const char *folder);
