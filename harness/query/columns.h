/* Crediting the sources of figures that were not measured into this database. */
#pragma once

#include "query/device_name.h" /* transitional */
#include "query/selection.h"

/* Returns one sentence for each such source among `device_runs`, which names the devices that it supplied. */
Strings columns_credits(Arena *arena, SelectedResults device_runs);
