/* What every reader shares: the file being read, refusing it, and storing its rows. */
#pragma once

#include "formats/import.h"
#include "formats/row.h"
#include "formats/sheet.h"

enum { IMPORTER_MEMOS = 4096 };

typedef struct Importer {
    Store *store;
    const char *name, *base_name; /* of the file, with and without its folder */
    const char *bytes;            /* UTF-8 with no NUL, and none at the end either */
    size_t size_bytes;
    ImportOptions options;
    size_t line, record; /* where the reader is, from 1; JSON has no lines to go by */
    Strings left_out;
    ImportCounts counts;
    Arena arena;   /* lasts as long as the file */
    Arena scratch; /* lasts until importer_add() returns */
    Sheet sheet;
    bool marks_winners; /* the file has is_best */

    /* cell.c's own: cells that are slow to read, and that many rows repeat */
    struct Memo {
        uint64_t key;
        Text reading;
    } memos[IMPORTER_MEMOS];

    /* intake.c's own */
    struct Adopted {
        uint64_t key;
        int64_t id;
    } run, device, problem, trial; /* of the row before, which the next most often shares */

    int64_t *touched; /* problems that gained a trial */
    size_t touched_count;
    struct {
        int64_t trial, worker, batch;
        int64_t asked_trial; /* the last that store_awaits_samples() was asked of, and its answer */
        bool is_awaited;
        char phase[16];
        double *times_ns;
        size_t count;
    } samples;
} Importer;

/* Ends the process with "FILE:LINE: message" and EXIT_USAGE; nothing of the file is stored. */
[[noreturn]] void importer_refuse(Importer *importer, const char *format, ...) PRINTF_LIKE(2, 3);

/* Lists something of the file that has no place here, for one note at the end. */
void importer_leave_out(Importer *importer, const char *what);

/* The file with a NUL at its end, for the formats that are read whole. */
char *importer_text(Importer *importer);

/* Completes, checks and stores a row that began as row_blank(). */
void importer_add(Importer *importer, Row row);
/* Gives each problem that gained a row its winner. */
void importer_finish(Importer *importer);
void importer_free(Importer *importer);
