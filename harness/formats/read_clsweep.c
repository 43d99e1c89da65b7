#include "formats/read_clsweep.h"

#include <string.h>

#include "formats/csv_escape.h"
#include "formats/csv_reader.h"
#include "formats/parse_column.h"
#include "formats/parse_date.h"
#include "formats/parse_number.h"
#include "formats/row_store.h"

typedef struct {
    const FlatColumn **columns; /* nullptr for a column that clsweep does not know */
    size_t count;
} CsvHeader;

static bool is_header(Strings cells) {
    size_t known = 0;
    for (size_t i = 0; i < cells.count && known < 2; i++)
        known += flat_row_find_column(cells.items[i]) != nullptr;
    return known == 2;
}

static bool has_column(CsvHeader header, const char *name) {
    for (size_t i = 0; i < header.count; i++)
        if (header.columns[i] && text_equal(header.columns[i]->name, name))
            return true;
    return false;
}

static void require_column(Importer *importer, CsvHeader header, const char *name, bool is_supplied) {
    if (!is_supplied && !has_column(header, name))
        importer_refuse(importer,
                        "there is no column '%s'; a table needs at least started_at, device, "
                        "benchmark and median_ns",
                        name);
}

static CsvHeader read_header(Importer *importer, Strings cells) {
    CsvHeader header = {ARENA_NEW(&importer->arena, const FlatColumn *, cells.count), 0};
    for (; header.count < cells.count; header.count++) {
        const FlatColumn *column = flat_row_find_column(cells.items[header.count]);
        if (column && has_column(header, column->name))
            importer_refuse(importer, "there are two columns '%s'", column->name);
        header.columns[header.count] = column;
        if (!column && *cells.items[header.count])
            importer_skip(importer,
                          arena_format(&importer->arena, "column '%.40s'", cells.items[header.count]));
    }
    require_column(importer, header, "started_at", importer->options.started_at);
    require_column(importer, header, "device", importer->options.device);
    require_column(importer, header, "benchmark", false);
    require_column(importer, header, "median_ns",
                   has_column(header, "gb_per_s") || has_column(header, "gflop_per_s") ||
                       has_column(header, "published_rate"));
    importer->has_winner_column = has_column(header, "is_best");
    return header;
}

static bool is_locale_known(InputLocale locale, FlatColumnKind kind) {
    return kind == COLUMN_REAL ? locale.decimal_mark != 0 : locale.date_order != DATES_UNKNOWN;
}

/* Reads ahead until a cell of this kind shows the file's decimal mark or date order, then returns to the
 * current record. The value that tells 1.234 from 1234 may be on the last line. */
static void infer_locale(Importer *importer, CsvReader *reader, CsvHeader header, FlatColumnKind kind) {
    InputLocale *locale = &importer->options.locale;
    size_t line = reader->line;
    do
        for (size_t i = 0; i < header.count && i < reader->cells.count; i++)
            if (header.columns[i] && header.columns[i]->kind == kind)
                (kind == COLUMN_REAL ? parse_number_infer_mark
                                     : parse_date_infer_order)(locale, reader->cells.items[i]);
    while (!is_locale_known(*locale, kind) && csv_reader_next(reader));
    csv_reader_return_to(reader, line);
}

static bool repeats_header(CsvHeader header, Strings cells) {
    for (size_t i = 0; i < header.count && i < cells.count; i++)
        if (header.columns[i] != flat_row_find_column(cells.items[i]))
            return false;
    return cells.count == header.count;
}

static void read_row(Importer *importer, const CsvReader *reader, CsvHeader header) {
    Strings cells = reader->cells;
    FlatRow row = flat_row_empty();
    csv_reader_require_width(reader, header.count);
    for (size_t i = 0; i < header.count && i < cells.count; i++) {
        const char *text = cells.items[i];
        if (header.columns[i])
            parse_column(importer, &row, header.columns[i],
                         text + (*text == '\'' && csv_escape_needs_apostrophe(text)));
    }
    row_store_add(importer, row);
}

bool read_clsweep_csv(Importer *importer) {
    CsvReader *reader = csv_reader_open(importer, is_header);
    if (!reader)
        return false;
    CsvHeader header = read_header(importer, reader->cells);
    size_t date = csv_reader_find_column(reader->cells, "started_at");
    infer_locale(importer, reader, header, COLUMN_REAL);
    for (bool knows_dates = false; csv_reader_next(reader);) {
        if (!knows_dates && csv_reader_cell(reader, date) &&
            !parse_date_has_year_first(csv_reader_cell(reader, date))) {
            infer_locale(importer, reader, header, COLUMN_DATE);
            knows_dates = true;
        }
        bool is_comment = *reader->cells.items[0] == '#' && reader->cells.count < header.count;
        if (!is_comment && !repeats_header(header, reader->cells))
            read_row(importer, reader, header);
    }
    return true;
}

static void read_record(Importer *importer, const Json *record) {
    Arena *arena = &importer->scratch;
    FlatRow row = flat_row_empty();
    Strings keys = json_keys(arena, record);
    for (size_t i = 0; i < keys.count; i++) {
        const Json *value = json_member(record, keys.items[i]);
        const FlatColumn *column = value ? flat_row_find_column(keys.items[i]) : nullptr;
        if (!column)
            continue;
        const char *scalar = json_reader_text(arena, record, keys.items[i]);
        parse_column(importer, &row, column, scalar ? scalar : json_compact(arena, value));
    }
    row_store_add(importer, row);
}

bool read_clsweep_json(Importer *importer, JsonReader *reader) {
    Strings keys = json_keys(&importer->scratch, reader->record);
    if (reader->object || (reader->record && !text_is_among(keys, "benchmark")))
        return false;
    importer->options.locale.decimal_mark = '.';
    importer->has_winner_column = text_is_among(keys, "is_best");
    for (; reader->record; json_reader_next(reader))
        read_record(importer, reader->record);
    return true;
}
