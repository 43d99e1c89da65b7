/* Asks a CPU for the cache line 4 KiB on, so that memory stays busy while a loop computes. It never faults.
 * OpenCL's own prefetch() does nothing on PoCL. */
#pragma once

#include "vectors.h"

#if defined(__x86_64__) || defined(__aarch64__)
#define FETCH_AHEAD(pointer) __builtin_prefetch((const void *)((size_t)(pointer) + 4096))
#else
#define FETCH_AHEAD(pointer)
#endif
