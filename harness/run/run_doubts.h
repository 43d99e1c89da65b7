/* The doubts about a result that only the whole run can raise. */
#pragma once

#include "store/store.h"

/* Stores a doubt with each result that is above the roofline, and with each whose program gave a wrong output
 * at another size or on another device. */
void run_doubts_add(Store *store, int64_t run);
