/* Keeps answers that `expect` was slow to compute in the disk cache. */
#pragma once

#include "worker/buffer_set.h"

/* The memory given to answer_cache_write needs this much room after the answer. */
static constexpr int ANSWER_CACHE_TRAILER_BYTES = 16;

/* Returns the cache file for output `index`, named by a hash of everything that `expect` can see. Returns
 * nullptr if the answer is too cheap to keep at `cost_ns` for each number; the two functions below then do
 * nothing. */
const char *answer_cache_path(const BufferSet *buffers, size_t index, double cost_ns);

/* Returns false if the file is missing or damaged. Sets `unstated` to the count of numbers for which `expect`
 * gave nil. */
[[nodiscard]] bool answer_cache_read(const char *path, void *bytes, size_t size_bytes, uint64_t *unstated);
/* Writes the file, unless reading it would take about as long as the `spent_s` that computing it took. A full
 * disk is not an error. */
void answer_cache_write(const char *path, void *bytes, size_t size_bytes, uint64_t unstated, double spent_s);
