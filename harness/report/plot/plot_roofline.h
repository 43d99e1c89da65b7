/* The figure `roofline`: each winner's arithmetic rate against its arithmetic intensity, under the limits
 * that were measured on its device. */
#pragma once

#include "report/plot/plot.h"

PlotBuilder plot_roofline;
