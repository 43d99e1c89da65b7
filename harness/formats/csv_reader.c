#include "formats/csv_reader.h"

#include <string.h>

#include "formats/flat_row.h"

static constexpr size_t HEADER_SEARCH_BYTES = 16384;

/* R writes an empty cell as NA. */
static void on_cell(void *bytes, size_t size_bytes, void *context) {
    CsvReader *reader = context;
    bool is_missing = size_bytes == 2 && memcmp(bytes, "NA", 2) == 0;
    *ARENA_PUSH(&reader->arena, reader->cells.items, reader->cells.count) =
        size_bytes && !is_missing ? arena_bytes(&reader->arena, bytes, size_bytes) : "";
}

static void on_record(int, void *context) {
    ((CsvReader *)context)->has_record = true;
}

/* Returns the length up to and including the next CR or LF. The parser is fed one line at a time, so that
 * each call ends at most one record. */
static size_t line_length(const char *bytes, size_t size_bytes) {
    size_t length = 0;
    while (length < size_bytes && bytes[length] != '\n' && bytes[length] != '\r')
        length++;
    return length + (length < size_bytes);
}

typedef enum : uint8_t { RECORD_READ, RECORD_NONE, RECORD_TOO_LONG, RECORD_BAD_QUOTE } RecordOutcome;

static RecordOutcome read_record(CsvReader *reader) {
    const char *bytes = reader->importer->bytes;
    size_t start = reader->offset, end = reader->importer->size_bytes;
    arena_clear(&reader->arena);
    reader->cells = (Strings){};
    reader->has_record = false;
    reader->line = reader->lines_read + 1;
    while (!reader->has_record && reader->offset < end) {
        const char *line = bytes + reader->offset;
        size_t length = line_length(line, end - reader->offset);
        reader->offset += length;
        if (reader->offset - start > (size_t)IMPORT_MOST_ROW_MIB << 20)
            return RECORD_TOO_LONG;
        if (csv_parse(&reader->parser, line, length, on_cell, on_record, reader) != length)
            return RECORD_BAD_QUOTE;
        reader->lines_read += line[length - 1] != '\r' || reader->offset == end || line[length] != '\n';
    }
    reader->is_truncated = !reader->has_record;
    if (reader->is_truncated)
        csv_set_opts(&reader->parser, CSV_STRICT | CSV_STRICT_FINI); /* This makes it report an open quote. */
    if (reader->is_truncated && csv_fini(&reader->parser, on_cell, on_record, reader) != 0)
        return RECORD_BAD_QUOTE;
    return reader->has_record ? RECORD_READ : RECORD_NONE;
}

static bool is_empty(Strings cells) {
    for (size_t i = 0; i < cells.count; i++)
        if (*cells.items[i])
            return false;
    return true;
}

bool csv_reader_next(CsvReader *reader) {
    RecordOutcome outcome;
    do
        outcome = read_record(reader);
    while (outcome == RECORD_READ && is_empty(reader->cells));
    reader->importer->line = reader->line;
    if (outcome == RECORD_TOO_LONG)
        importer_refuse(reader->importer, "the row is longer than %d MiB; is a quote left open?",
                        IMPORT_MOST_ROW_MIB);
    if (outcome == RECORD_BAD_QUOTE)
        importer_refuse(reader->importer, "a quote is left open, or stands alone inside a quoted cell");
    return outcome == RECORD_READ;
}

static void release(void *object) {
    CsvReader *reader = object;
    csv_free(&reader->parser);
    arena_free(&reader->arena);
}

void csv_reader_rewind(CsvReader *reader) {
    release(reader);
    *reader = (CsvReader){.separator = reader->separator, .importer = reader->importer};
    /* CSV_STRICT is not set, because people type {"n":1} into a cell without quotes around it. */
    csv_init(&reader->parser, CSV_REPALL_NL);
    csv_set_delim(&reader->parser, (unsigned char)reader->separator);
}

void csv_reader_return_to(CsvReader *reader, size_t line) {
    csv_reader_rewind(reader);
    while (reader->line < line && read_record(reader) == RECORD_READ)
        continue;
    reader->importer->line = reader->line;
}

CsvReader *csv_reader_open(Importer *importer, bool (*is_header)(Strings cells)) {
    CsvReader *reader = ARENA_NEW(&importer->arena, CsvReader, 1);
    arena_own(&importer->arena, reader, release);
    reader->importer = importer;
    for (const char *separator = ",;\t|"; *separator; separator++) {
        reader->separator = *separator;
        csv_reader_rewind(reader);
        while (reader->offset < HEADER_SEARCH_BYTES && read_record(reader) == RECORD_READ) {
            if (is_header(reader->cells)) {
                importer->line = reader->line;
                /* Locales that have a decimal comma separate cells with semicolons. */
                importer->options.locale.prefers_point = *separator != ';';
                return reader;
            }
        }
    }
    return nullptr;
}

size_t csv_reader_find_column(Strings header, const char *name) {
    for (size_t i = 0; i < header.count; i++)
        if (flat_row_names_match(header.items[i], name))
            return i;
    return SIZE_MAX;
}

const char *csv_reader_cell(const CsvReader *reader, size_t position) {
    return position < reader->cells.count && *reader->cells.items[position] ? reader->cells.items[position]
                                                                            : nullptr;
}

void csv_reader_require_width(const CsvReader *reader, size_t width) {
    size_t count = reader->cells.count;
    for (size_t i = width; i < count; i++)
        if (csv_reader_cell(reader, i))
            importer_refuse(reader->importer,
                            "the row has %zu cells and the header %zu; a cell with '%c' in it needs quotes",
                            count, width, reader->separator);
    if (count < width && reader->is_truncated)
        importer_refuse(reader->importer, "the file ends after %zu of this row's %zu cells", count, width);
}
