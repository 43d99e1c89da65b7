/* The figure `compare`: the devices' winners side by side, as rates or as speeds relative to one device. */
#pragma once

#include "report/plot/plot.h"

PlotBuilder plot_compare;
