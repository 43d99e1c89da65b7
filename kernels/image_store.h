/* PUT stores an aligned vector, with a non-temporal store if STREAMING is defined. */
#pragma once

#include "vectors.h"

#ifdef STREAMING
#define PUT(value, pointer) STORE_PAST_CACHE(value, pointer)
#else
#define PUT(value, pointer) (*(pointer) = (value))
#endif
