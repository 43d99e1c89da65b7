/* For merge.c alone: copying the rows of every table from the attached database `other`.
 *
 * The SQL is made from the schema, so a new table needs nothing here, provided that
 *   - each column that holds another table's id says so with REFERENCES, and no table refers to itself;
 *   - a row that can change has a UNIQUE or PRIMARY KEY besides its id. Any other row is known by its values.
 *
 * A table temp.lead_NAME (old, lead) may say, for each id of other.NAME, whether that row is ahead of its
 * copy here (1) or behind it (-1). Rows that refer to it share its lead, unless their own table has such a
 * list. Only a row that is ahead replaces its copy, and a trial that is behind is left out.
 *
 * A table temp.only_NAME may list the rowids to copy of other.NAME; rows that refer to the rest are left out.
 */
#pragma once

#include "store/store.h"

/* Leaves temp.map_NAME (old, new, lead) for each table with an id. */
void merge_tables(Store *store, Arena *arena);
