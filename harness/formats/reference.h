/* Results from other hardware to compare with. They come from results/reference/, which is built into the
 * executable. */
#pragma once

#include "store/store.h"

/* Returns a new database in memory that holds them as imported runs. Close it with store_close(). */
[[nodiscard]] Store *reference_open(void);
