/* The texts that identify imported records. Importing a file twice, with any release and on any machine, must
 * find the same run, device, problem and trial, so what these functions return must never change. */
#pragma once

#include "base/json.h"

/* Returns a UUID that depends only on the texts. A text may be nullptr. */
char *identity_uuid(Arena *arena, const char *const *texts, size_t count);

/* Returns the text by which a size or a configuration is stored: compact JSON with sorted keys. Each number
 * has its shortest spelling, so 1e3 and 1000.0 become 1000, unless `keeps_spelling`. */
char *identity_settings(Arena *arena, const Json *object, bool keeps_spelling);

/* As json_as_text(), but a number has its shortest spelling, which is written into `digits`. */
const char *identity_scalar(char digits[static NUMBER_TEXT_BYTES], const Json *value);
