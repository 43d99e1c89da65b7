/* An axis's range, and as many round labels as fit along it. */
#pragma once

#include "report/chart/canvas.h"
#include "report/chart/chart.h"

void ticks_choose(ChartAxis *axis, const Canvas *canvas, Arena *arena, double length_pt, bool is_vertical);

/* Where `value` lies: 0 at the axis's low end, 1 at its high end. */
double ticks_fraction(const ChartAxis *axis, double value);
/* The inverse. */
double ticks_value(const ChartAxis *axis, double fraction);
