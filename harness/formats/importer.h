/* The state that every reader shares while one file is imported: its bytes, the current position, and what
 * was skipped. */
#pragma once

#include "base/text.h"
#include "formats/import_options.h"

typedef struct {
    const char *name, *base_name; /* the file's name, with and without its folder */
    const char *bytes;            /* valid UTF-8 that contains no NUL and is not NUL-terminated */
    size_t size_bytes;
    ImportOptions options;
    /* The position that messages name, counted from 1. JSON is counted in records and the rest in lines. */
    size_t line, record;
    bool has_winner_column; /* the file has is_best, so it says which rows won */
    Strings skipped;
    ImportCounts counts;
    Arena arena;   /* lasts until the file has been imported */
    Arena scratch; /* is cleared by each row_store_add() */

    struct RowStore *row_store;     /* private to row_store.c */
    struct ParseCache *parse_cache; /* private to parse_column.c */
} Importer;

/* Ends the process with "FILE:LINE: message" and EXIT_USAGE. Nothing of the file is stored. */
[[noreturn]] void importer_refuse(Importer *importer, const char *format, ...) PRINTF_LIKE(2, 3);

/* Records a part of the file that clsweep has no equivalent of, such as an unknown column. */
void importer_skip(Importer *importer, const char *what);
/* Prints one note that lists those parts, if there are any. */
void importer_report_skipped(Importer *importer);

/* Returns a NUL-terminated copy of the file. Refuses one that is larger than IMPORT_MOST_WHOLE_MIB. */
char *importer_whole_text(Importer *importer);

void importer_free(Importer *importer);
