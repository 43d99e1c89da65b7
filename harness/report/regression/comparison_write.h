/* A comparison as text, JSON and Markdown. */
#pragma once

#include "query/comparison.h"

/* As the first three of FindingsFormat. */
typedef enum { COMPARISON_TEXT, COMPARISON_JSON, COMPARISON_MARKDOWN } ComparisonFormat;
#define COMPARISON_FORMATS "text|json|markdown"

void comparison_write(Text *out, const Comparison *comparison, ComparisonFormat format);
