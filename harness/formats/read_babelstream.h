/* Reads what BabelStream prints with --csv. It gives the rate of the fastest launch and no median, so the
 * rate is stored as a published rate, and its times go into `metrics`. */
#pragma once

#include "formats/importer.h"

/* Returns false, and stores nothing, if the file has another format. */
[[nodiscard]] bool read_babelstream(Importer *importer);
