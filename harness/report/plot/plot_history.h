/* The figure `history`: winners over time. Each series has a panel of its own, because an axis that held two
 * devices would hide a change of a few percent. */
#pragma once

#include "report/plot/plot.h"

PlotBuilder plot_history;
