/* Private to store/: copying the rows of every table from the attached database `other`.
 *
 * The SQL is built from the schema, so a new table needs no code here, provided that
 *   - each column that holds another table's id says so with REFERENCES, and no table refers to itself;
 *   - a row that can change has a UNIQUE or PRIMARY KEY besides its id. Other rows are matched by value.
 *
 * The caller may create two kinds of temporary table:
 *   - precedence_NAME (old, precedence) says, for each id of other.NAME, whether that row is ahead of its
 *     copy here (1) or behind it (-1). Rows that refer to it inherit this, unless their own table has such a
 *     list. Only a row that is ahead replaces its copy, and a trial that is behind is left out.
 *   - only_NAME lists the rowids of other.NAME to copy. Rows that refer to any other row are left out too.
 */
#pragma once

#include "store/store.h"

/* For each table with an id, leaves temp.map_NAME (old, new, precedence), which maps the ids in `other` to
 * the ids here. */
void merge_tables(Store *store, Arena *arena);
