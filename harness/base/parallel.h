/* Runs a loop in parallel on all the cores. */
#pragma once

#include <stddef.h>
#include <stdint.h>

static constexpr size_t PARALLEL_MOST_THREADS = 64;

/* `thread` is below PARALLEL_MOST_THREADS, and is 0 in the calling thread. */
typedef void ParallelBody(void *context, size_t thread, uint64_t first, uint64_t end);

/* Calls `body` for the indices from 0 up to `count`, in pieces that start at multiples of `grain`. Returns
 * when all pieces are done. */
void parallel_for(uint64_t count, uint64_t grain, ParallelBody *body, void *context);
