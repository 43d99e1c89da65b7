/* The figure `heatmap`: one problem's configurations over two tuning axes, with a panel for each device. */
#pragma once

#include "report/plot/plot.h"

PlotBuilder plot_heatmap;
