/* Naming the columns of a selection so that they can be told apart, and finding a column by a name. */
#pragma once

#include "query/device_column.h"

/* Sets `short_name` and `name` of each column. Columns of like devices get what distinguishes them appended,
 * such as the platform or the host. The filter's `names` replace the result. */
void column_names_assign(Arena *arena, const Filter *filter, DeviceColumn *columns, size_t count);

/* Returns the position of the column that `word` names. Fails with EXIT_USAGE unless exactly one matches. */
size_t column_names_find(Arena *arena, const DeviceColumn *columns, size_t count, const char *word);
