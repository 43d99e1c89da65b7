/* Makes tables of a selection's winners, with only the digits that their intervals support. If `baseline` is
 * not nullptr, the numbers are speeds relative to that device. */
#pragma once

#include "query/selection.h"
#include "report/text/table.h"

/* Returns a table with a row for each benchmark and a column for each device. */
Table winners_wide(const Selection *selection, const DeviceColumn *baseline);

/* Returns a table with a row for each benchmark and device, which names the winning configuration. With
 * `is_for_programs`, the value and its margin get a column each, and further columns say where the row came
 * from. */
Table winners_long(const Selection *selection, const DeviceColumn *baseline, bool is_for_programs);

/* Appends one of those two tables to `out`. A long table in CSV is the one for programs. */
void winners_write(Text *out, const Selection *selection, const DeviceColumn *baseline, TableFormat format,
                   bool is_long);
