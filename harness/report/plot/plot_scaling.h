/* The figure `scaling`: rate against size, with a panel for each benchmark and a curve for each device. */
#pragma once

#include "report/plot/plot.h"

PlotBuilder plot_scaling;
