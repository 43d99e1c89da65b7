/* Writes clsweep's JSON: a list of objects with the columns of flat_row.h, one for each result or sample. */
#pragma once

#include "formats/writer.h"

extern const Writer json_writer;
