/* Writes the output of `clsweep check` as text, JSON, Markdown or JUnit XML. */
#pragma once

#include "query/findings.h"

/* In the order of FINDINGS_FORMATS. */
typedef enum : uint8_t { FINDINGS_TEXT, FINDINGS_JSON, FINDINGS_MARKDOWN, FINDINGS_JUNIT } FindingsFormat;
#define FINDINGS_FORMATS "text|json|markdown|junit"

void findings_write(Text *out, const Findings *findings, FindingsFormat format);
