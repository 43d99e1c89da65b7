/* Chooses an axis's range, and as many round labels as fit along it. */
#pragma once

#include "report/chart/canvas.h"
#include "report/chart/chart.h"

/* Widens the range of the points by a margin, and sets the ticks. A list keeps the ticks that it was given,
 * but a horizontal one drops those that do not fit. */
void ticks_choose(ChartAxis *axis, const Canvas *canvas, Arena *arena, double length_pt, bool is_vertical);

/* Returns where `value` lies: 0 at the axis's low end, and 1 at its high end. */
double ticks_fraction(const ChartAxis *axis, double value);
/* Returns the value that lies at `fraction`. */
double ticks_value(const ChartAxis *axis, double fraction);
