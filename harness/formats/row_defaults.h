/* The defaults for what an imported row leaves out, and the checks on what it states. */
#pragma once

#include "formats/flat_row.h"
#include "formats/importer.h"

/* Fills in the row's absent fields and its identities. Refuses a row that lacks a required field or
 * contradicts itself. */
void row_defaults_apply(Importer *importer, FlatRow *row);
