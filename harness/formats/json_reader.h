/* Reads an imported JSON file. A file that is a list is parsed one record at a time, because a parsed
 * document takes about ten times the memory of its text. Invalid JSON refuses the file. */
#pragma once

#include "base/json.h"
#include "formats/importer.h"

typedef struct {
    const Json *object; /* the whole document if it is an object, else nullptr */
    const Json *record; /* the current record if it is a list; nullptr after the last */

    /* The rest is private to json_reader.c. */
    Importer *importer;
    char *rest;
    Arena record_arena;
} JsonReader;

/* Parses the object, or the first record of the list. The importer owns the reader. */
JsonReader *json_reader_open(Importer *importer);
/* Frees the current record of the list, parses the next, and sets the importer's record number. */
void json_reader_next(JsonReader *reader);

/* As json_text(), but a number has its shortest spelling and is allocated in `arena`. */
const char *json_reader_text(Arena *arena, const Json *object, const char *key);
