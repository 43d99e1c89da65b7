/* Figures of other hardware to compare with: results/reference/, built into the executable. */
#pragma once

#include "store/store.h"

/* A database in memory, apart from the user's, whose runs are all `imported`. Close it with store_close(). */
Store *reference_open(void);
