/* Stores the rows that a reader has parsed. A row that the database already holds adds nothing. */
#pragma once

#include "formats/flat_row.h"
#include "formats/importer.h"
#include "store/store.h"

/* Call this before the first row, inside a transaction. */
void row_store_begin(Importer *importer, Store *store);
/* Applies the defaults to a row that started as flat_row_empty(), checks it and stores it. Refuses a row that
 * contradicts a stored result. Clears the importer's scratch arena. */
void row_store_add(Importer *importer, FlatRow row);
/* Stores the last samples, and marks the winner of each problem that gained a row. */
void row_store_finish(Importer *importer);
