/* Crediting the sources of figures that were not measured into this database. */
#pragma once

#include "query/selection.h"

/* Returns one sentence for each such source among `device_runs`, which names the devices that it supplied. */
Strings credits_of(Arena *arena, SelectedResults device_runs);
