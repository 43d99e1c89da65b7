/* Reads Google Benchmark's JSON. The repetitions of one benchmark become the samples of one result. */
#pragma once

#include "base/json.h"
#include "formats/importer.h"

/* Returns false, and stores nothing, if `root` is nullptr or has another format. */
[[nodiscard]] bool read_gbench(Importer *importer, const Json *root);
