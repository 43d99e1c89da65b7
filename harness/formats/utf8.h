/* Telling UTF-8 from other bytes. */
#pragma once

#include <stddef.h>

/* How many of the first bytes are well-formed UTF-8 without a NUL. */
size_t utf8_span(const char *bytes, size_t size_bytes);
