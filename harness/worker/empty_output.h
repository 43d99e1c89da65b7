/* Detects a launch that wrote nothing that can be checked. Outputs that are untouched or all NaN would agree
 * with each other whatever the kernel does. */
#pragma once

#include "worker/answer.h"

/* Returns OUTPUT_NOT_EMPTY if the launch wrote a number, or if the
 * suite's `answers` expect no more than it wrote. `answers` may be nullptr. */
EmptyOutput empty_output_of(const BufferSet *buffers, Answer *const *answers);

/* Returns the name of a result that has no stated answer and got only NaN, or nullptr. */
const char *empty_output_nan_array(const BufferSet *buffers);
