/* Reads clsweep's CSV and JSON, whose columns are those of flat_row.h. Each function returns false, and
 * stores nothing, if the file has another format. */
#pragma once

#include "formats/json_reader.h"

[[nodiscard]] bool read_clsweep_csv(Importer *importer);
[[nodiscard]] bool read_clsweep_json(Importer *importer, JsonReader *reader);
