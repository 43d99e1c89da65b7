/* Facts about the whole contents of a device array, computed on the host. */
#pragma once

#include "worker/compare.h"
#include "worker/contents.h"

/* Returns a hash that does not depend on the order of the elements. */
uint64_t contents_hash_elements(Contents contents);

/* Estimates the typical magnitudes of the numbers, from a sample if the array is long. */
ToleranceFloors contents_floors(Contents contents);

/* What a launch wrote to an array, from least to most. */
typedef enum : uint8_t { WRITTEN_NOTHING, WRITTEN_ONLY_NAN, WRITTEN_NUMBERS } Written;
Written contents_written(Contents contents);

/* Appends the array's digest to `text`; see stats/digest.h. */
void contents_digest(Contents contents, Text *text);
