/* Imports a file of results into the database. The format is recognised from the content. A file is stored
 * completely or not at all: a fault in it ends the process with EXIT_USAGE and a message that names the line.
 * To add a format, write a read_FORMAT.c that calls row_store_add(), and call it from import.c. */
#pragma once

#include "formats/import_options.h"
#include "store/store.h"

/* The path "-" is standard input. */
ImportCounts import_file(Store *store, Arena *arena, const char *path, ImportOptions options);
/* Imports a file that is already in memory. `name` is used in messages and as the default source. */
ImportCounts import_bytes(Store *store, const char *name, const char *bytes, size_t size_bytes,
                          ImportOptions options);
