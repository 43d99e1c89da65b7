/* Writes the output of `clsweep best` as JSON. docs/winners.md lists its members. */
#pragma once

#include "base/text.h"
#include "report/best/best_config.h"

/* Appends an array with one object for each of `configs`. */
void best_json_write(Text *out, BestConfigs configs);
