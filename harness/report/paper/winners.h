/* A selection's winners as tables, with only the digits that their intervals support. `baseline` is nullptr,
 * or the device that the figures are speeds relative to. */
#pragma once

#include "query/selection.h"
#include "report/text/table.h"

/* A row for each benchmark, a column for each device. */
Table winners_wide(const Selection *selection, const DeviceColumn *baseline);

/* A row for each benchmark and device, with the winning configuration. `is_for_programs` gives the value and
 * its margin columns of their own, and adds where the row came from. */
Table winners_long(const Selection *selection, const DeviceColumn *baseline, bool is_for_programs);

/* One of the two, written out. A long CSV table is for programs. */
void winners_write(Text *out, const Selection *selection, const DeviceColumn *baseline, TableFormat format,
                   bool is_long);
