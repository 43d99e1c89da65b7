/* Reads the XML that clpeak 1 and 2 write. */
#pragma once

#include "formats/importer.h"

/* Returns false, and stores nothing, if the file has another format. */
[[nodiscard]] bool read_clpeak_xml(Importer *importer);
