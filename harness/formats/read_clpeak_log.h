/* Reads the text that clpeak prints: the layout of version 1, and that of version 2, which adds back ends and
 * numbers its devices. */
#pragma once

#include "formats/importer.h"

/* Returns false, and stores nothing, if the file has another format. */
[[nodiscard]] bool read_clpeak_log(Importer *importer);
