/* Results from a file into the database. The format is told from the content. A file is stored whole or not
 * at all: a fault in it ends the process with EXIT_USAGE and a message that names the line. */
#pragma once

#include "formats/notation.h"
#include "store/store.h"

enum {
    IMPORT_MOST_CSV_MIB = 1024,
    IMPORT_MOST_WHOLE_MIB = 32, /* JSON, XML, logs and pipes, which are held in memory */
    IMPORT_MOST_ROW_MIB = 1,
};

/* Any field may be left 0. */
typedef struct {
    const char *label;                               /* replaces the file's */
    const char *host, *device, *started_at, *source; /* for where the file does not say */
    const char *saved_at; /* stands in for started_at where a format has no date; import_file() sets it */
    Notation notation;
} ImportOptions;

typedef struct {
    size_t added;   /* results */
    bool has_known; /* some were in the database already */
} ImportCounts;

/* The path "-" is standard input. */
ImportCounts import_file(Store *store, Arena *arena, const char *path, ImportOptions options);
ImportCounts import_bytes(Store *store, const char *name, const char *bytes, size_t size_bytes,
                          ImportOptions options);
