/* Exports stored results in formats that other programs read. The output is streamed, and only one run is in
 * memory at a time. To add a format, write a write_FORMAT.c with a Writer, and list it in export.c. */
#pragma once

#include <stdio.h>

#include "formats/export_request.h"

/* If the filter matches no result, this fails with EXIT_USAGE before it writes anything. */
void export_results(FILE *out, Store *store, ExportRequest request);
