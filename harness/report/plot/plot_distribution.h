/* The figure `distribution`: the samples of each winner, relative to their median. */
#pragma once

#include "report/plot/plot.h"

PlotBuilder plot_distribution;
