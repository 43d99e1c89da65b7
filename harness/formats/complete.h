/* What a file may leave out of a row, and what it may not. */
#pragma once

#include "formats/importer.h"

/* Fills in defaults and identities; refuses a row that contradicts itself. */
void complete_row(Importer *importer, Row *row);

/* The same UUID for the same texts, on every machine: importing twice, or in two places, makes one run. */
char *complete_uuid(Arena *arena, const char *const *texts, size_t count);
