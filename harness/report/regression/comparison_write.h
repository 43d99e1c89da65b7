/* Writes the output of `clsweep compare` as text, JSON or Markdown. */
#pragma once

#include "query/comparison.h"

/* In the order of COMPARISON_FORMATS. The values equal the first three of FindingsFormat. */
typedef enum : uint8_t { COMPARISON_TEXT, COMPARISON_JSON, COMPARISON_MARKDOWN } ComparisonFormat;
#define COMPARISON_FORMATS "text|json|markdown"

void comparison_write(Text *out, const Comparison *comparison, ComparisonFormat format);
