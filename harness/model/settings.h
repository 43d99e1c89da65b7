/* Named values: a size, or a configuration. */
#pragma once

#include "base/json.h"
#include "base/text.h"
#include "model/records.h"

/* In a configuration that is being measured, the local size is one more setting, as text: "auto", "16x16". */
#define LOCAL_SIZE "local_size"

/* The setting of that name; nullptr where there is none. */
const Setting *settings_find(Settings settings, const char *name);
/* Returns a copy with `setting` added, replacing any of the same name. */
[[nodiscard]] Settings settings_with(Arena *arena, Settings settings, Setting setting);
/* As the database holds them: a JSON object with sorted keys and without the local size. */
Json *settings_object(Arena *arena, Settings settings);
char *settings_json(Arena *arena, Settings settings);
/* The members of a JSON object, such as a stored configuration or size. Empty for nullptr and for other JSON.
 */
Settings settings_from_json(Arena *arena, const char *json);
