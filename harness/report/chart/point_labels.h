/* Finds a free place for the label of each point of a scatter plot, such as the roofline. */
#pragma once

#include "report/chart/canvas.h"
#include "report/chart/chart.h"

/* Moves each text of the panel's LAYER_POINT_LABELS layers beside its point, where it covers no mark, line or
 * other label. Removes the texts that fit nowhere, and returns how many those were. */
size_t point_labels_place(Panel *panel, const Canvas *canvas, Arena *arena);
