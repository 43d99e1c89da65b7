/* The figure `unroll`: rate against the work of each work-item, with a panel for each device and a curve for
 * each setting of the axes that have two values. */
#pragma once

#include "report/plot/plot.h"

PlotBuilder plot_unroll;
