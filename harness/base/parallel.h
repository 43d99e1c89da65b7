/* One loop over all the cores. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { PARALLEL_MOST_THREADS = 64 };

/* `thread` is below PARALLEL_MOST_THREADS, and 0 in the caller's own. */
typedef void ParallelBody(void *context, size_t thread, uint64_t first, uint64_t end);

/* Covers 0 to `count` in pieces of `grain`, which start at its multiples, and returns when all are done. */
void parallel_for(uint64_t count, uint64_t grain, ParallelBody *body, void *context);
