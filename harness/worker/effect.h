/* Whether a launch gave anything that can be checked. Outputs that are untouched, or all NaN, agree with each
 * other whatever the kernel does. */
#pragma once

#include "worker/answer.h"

/* nullptr where the launch wrote a number, else "changed no buffer" or "gave only NaN". What the host's
 * `answers` ask for is no fault; they may be nullptr. */
const char *effect_fault(const Stage *stage, Answer *const *answers);

/* The name of a result without a stated answer in which the launch wrote only NaN, or nullptr. */
const char *effect_nan_array(const Stage *stage);
