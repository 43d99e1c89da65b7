/* Reads the JSON and CSV that clpeak 2 writes, which both hold a flat list of entries. Each function returns
 * false, and stores nothing, if the file has another format. */
#pragma once

#include "formats/json_reader.h"

[[nodiscard]] bool read_clpeak_json(Importer *importer, JsonReader *reader);
[[nodiscard]] bool read_clpeak_csv(Importer *importer);
