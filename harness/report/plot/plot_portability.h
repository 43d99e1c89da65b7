/* The figure `portability`: Pennycook's metric for three versions of each benchmark. They are its baseline,
 * the one configuration that is best across the devices, and each device's own winner. */
#pragma once

#include "report/plot/plot.h"

PlotBuilder plot_portability;
