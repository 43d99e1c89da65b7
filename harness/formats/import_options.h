/* The options, limits and outcome of importing one file. */
#pragma once

#include <stddef.h>

#include "formats/input_locale.h"

static constexpr int IMPORT_MOST_CSV_MIB = 1024;
/* The limit for JSON, XML, logs and pipes, which are held in memory whole. */
static constexpr int IMPORT_MOST_WHOLE_MIB = 32;
static constexpr int IMPORT_MOST_ROW_MIB = 1;

/* Any field may be left 0. */
typedef struct {
    const char *label;                               /* replaces the file's label */
    const char *host, *device, *started_at, *source; /* used where the file does not give them */
    /* The file's modification time, which import_file() sets. It dates the run if the format has no date. */
    const char *modified_at;
    InputLocale locale;
} ImportOptions;

typedef struct {
    size_t added;        /* the number of new results */
    bool has_duplicates; /* some results were in the database already */
} ImportCounts;
