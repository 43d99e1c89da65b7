/* Rows for the tools that print rates, and neither a date nor a host. */
#pragma once

#include "formats/importer.h"

/* The start of every row of this file. The run is known by the file's content, so that a copy under another
 * name is the same run; it is labelled with the tool's name and dated like the file. */
Row published_row(Importer *importer, const char *tool);

/* Sets the device_id. `detail` tells devices of one name apart. Without a host, two files are never taken to
 * be from one machine. */
void published_identify(Importer *importer, Row *row, const char *detail);
