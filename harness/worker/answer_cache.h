/* Answers that `expect` was slow to compute, kept on disk beside the built programs. */
#pragma once

#include "worker/stage.h"

/* The bytes given to these functions need this much room after the answer. */
enum { ANSWER_CACHE_TRAILER_BYTES = 16 };

/* Named by a hash of all that `expect` can see. nullptr where it is not worth keeping at `cost_ns` a number;
 * the two functions below then do nothing. */
const char *answer_cache_path(const Stage *stage, size_t index, double cost_ns);

/* False where there is no such file, or it is damaged. `unstated` counts the numbers that `expect` left open.
 */
bool answer_cache_read(const char *path, void *bytes, size_t size_bytes, uint64_t *unstated);
/* Keeps it, unless reading it would take about as long as computing it did. A full disk is no error. */
void answer_cache_write(const char *path, void *bytes, size_t size_bytes, uint64_t unstated, double spent_s);
