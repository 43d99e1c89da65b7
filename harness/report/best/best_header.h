/* Writes the output of `clsweep best` as a C header. */
#pragma once

#include "base/text.h"
#include "report/best/best_config.h"

/* Appends a macro for each tuning axis and local size of `configs`, which must not be empty. A macro's name
 * is `prefix`, then whichever of suite, benchmark, device and size differ among `configs`, then the axis. */
void best_header_write(Text *out, BestConfigs configs, const char *prefix);
