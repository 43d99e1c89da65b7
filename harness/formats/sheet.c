#include "formats/sheet.h"

#include <string.h>

#include "formats/importer.h"

enum { HEADER_SEARCH_BYTES = 16384 };

/* NA is how R writes an empty cell. */
static void on_cell(void *bytes, size_t size_bytes, void *context) {
    Sheet *sheet = context;
    bool is_missing = size_bytes == 2 && memcmp(bytes, "NA", 2) == 0;
    *ARENA_PUSH(&sheet->arena, sheet->cells.items, sheet->cells.count) =
        size_bytes && !is_missing ? arena_bytes(&sheet->arena, bytes, size_bytes) : "";
}

static void on_record(int terminator, void *context) {
    (void)terminator;
    ((Sheet *)context)->has_record = true;
}

/* Up to and with the next CR or LF, so that the parser ends at most one record. */
static size_t piece_length(const char *bytes, size_t size_bytes) {
    size_t length = 0;
    while (length < size_bytes && bytes[length] != '\n' && bytes[length] != '\r')
        length++;
    return length + (length < size_bytes);
}

typedef enum { RECORD_READ, RECORD_NONE, RECORD_TOO_LONG, RECORD_BAD_QUOTE } Outcome;

static Outcome read_record(Sheet *sheet) {
    const char *bytes = sheet->importer->bytes;
    size_t start = sheet->offset, end = sheet->importer->size_bytes;
    arena_clear(&sheet->arena);
    sheet->cells = (Strings){};
    sheet->has_record = false;
    sheet->line = sheet->lines_read + 1;
    while (!sheet->has_record && sheet->offset < end) {
        const char *piece = bytes + sheet->offset;
        size_t length = piece_length(piece, end - sheet->offset);
        sheet->offset += length;
        if (sheet->offset - start > (size_t)IMPORT_MOST_ROW_MIB << 20)
            return RECORD_TOO_LONG;
        if (csv_parse(&sheet->parser, piece, length, on_cell, on_record, sheet) != length)
            return RECORD_BAD_QUOTE;
        sheet->lines_read += piece[length - 1] != '\r' || sheet->offset == end || piece[length] != '\n';
    }
    sheet->is_cut_short = !sheet->has_record;
    if (sheet->is_cut_short)
        csv_set_opts(&sheet->parser, CSV_STRICT | CSV_STRICT_FINI); /* to be told of an open quote */
    if (sheet->is_cut_short && csv_fini(&sheet->parser, on_cell, on_record, sheet) != 0)
        return RECORD_BAD_QUOTE;
    return sheet->has_record ? RECORD_READ : RECORD_NONE;
}

static bool is_empty(Strings cells) {
    for (size_t i = 0; i < cells.count; i++)
        if (*cells.items[i])
            return false;
    return true;
}

bool sheet_next(Sheet *sheet) {
    Outcome outcome;
    do
        outcome = read_record(sheet);
    while (outcome == RECORD_READ && is_empty(sheet->cells));
    sheet->importer->line = sheet->line;
    if (outcome == RECORD_TOO_LONG)
        importer_refuse(sheet->importer, "the row is longer than %d MiB; is a quote left open?",
                        IMPORT_MOST_ROW_MIB);
    if (outcome == RECORD_BAD_QUOTE)
        importer_refuse(sheet->importer, "a quote is left open, or stands alone inside a quoted cell");
    return outcome == RECORD_READ;
}

void sheet_close(Sheet *sheet) {
    csv_free(&sheet->parser);
    arena_free(&sheet->arena);
}

void sheet_rewind(Sheet *sheet) {
    sheet_close(sheet);
    *sheet = (Sheet){.separator = sheet->separator, .importer = sheet->importer};
    /* Not CSV_STRICT, since people type {"n":1} into a cell without quotes around it. */
    csv_init(&sheet->parser, CSV_REPALL_NL);
    csv_set_delim(&sheet->parser, (unsigned char)sheet->separator);
}

bool sheet_open(Sheet *sheet, Importer *importer, bool (*is_header)(Strings cells)) {
    sheet->importer = importer;
    for (const char *separator = ",;\t|"; *separator; separator++) {
        sheet->separator = *separator;
        sheet_rewind(sheet);
        while (sheet->offset < HEADER_SEARCH_BYTES && read_record(sheet) == RECORD_READ) {
            if (is_header(sheet->cells)) {
                importer->line = sheet->line;
                /* Semicolons are the separator of the lands that have a decimal comma. */
                importer->options.notation.is_point_usual = *separator != ';';
                return true;
            }
        }
    }
    return false;
}

size_t sheet_position(Strings header, const char *name) {
    for (size_t i = 0; i < header.count; i++)
        if (row_same_name(header.items[i], name))
            return i;
    return SIZE_MAX;
}

const char *sheet_cell(const Sheet *sheet, size_t position) {
    return position < sheet->cells.count && *sheet->cells.items[position] ? sheet->cells.items[position]
                                                                          : nullptr;
}

void sheet_require_width(const Sheet *sheet, size_t width) {
    size_t count = sheet->cells.count;
    for (size_t i = width; i < count; i++)
        if (sheet_cell(sheet, i))
            importer_refuse(sheet->importer,
                            "the row has %zu cells and the header %zu; a cell with '%c' in it needs quotes",
                            count, width, sheet->separator);
    if (count < width && sheet->is_cut_short)
        importer_refuse(sheet->importer, "the file ends after %zu of this row's %zu cells", count, width);
}
