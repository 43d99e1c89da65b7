/* Where a suite states no answer, configurations are compared with each other. */
#pragma once

#include "worker/stage.h"

/* "vote:LAYOUT:OUTPUT". Configurations that can be compared get one LAYOUT, and those that agree one OUTPUT:
 * the hash of the first such outputs that this worker saw. */
const char *vote_cast(const Stage *stage);

void vote_forget_all(void);
