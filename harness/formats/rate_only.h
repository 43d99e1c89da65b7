/* Rows for clpeak and BabelStream, whose output has rates but no median time, date or host. */
#pragma once

#include "formats/flat_row.h"
#include "formats/importer.h"

/* Returns the row that every result of this file starts from. The run's identity comes from the file's
 * content, so a copy under another name is the same run. Its label is the tool's name, and its date is the
 * file's. */
FlatRow rate_only_template(Importer *importer, const char *tool);

/* Sets the row's device_id. `detail` tells apart devices that have the same name, and may be nullptr. Without
 * --host, the devices of two files always get different ids. */
void rate_only_set_device_id(Importer *importer, FlatRow *row, const char *detail);
