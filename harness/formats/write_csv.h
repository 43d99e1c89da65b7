/* Writes clsweep's CSV: one line with the columns of flat_row.h for each result, or for each sample. */
#pragma once

#include "formats/writer.h"

extern const Writer csv_writer;
