/* clsweep's own CSV and JSON. */
#include <string.h>

#include "formats/cell.h"
#include "formats/readers.h"

typedef struct {
    const Column **columns; /* nullptr for one that is not ours */
    size_t count;
} Header;

static bool is_header(Strings cells) {
    size_t known = 0;
    for (size_t i = 0; i < cells.count && known < 2; i++)
        known += row_column_named(cells.items[i]) != nullptr;
    return known == 2;
}

static bool has_column(Header header, const char *name) {
    for (size_t i = 0; i < header.count; i++)
        if (header.columns[i] && text_equal(header.columns[i]->name, name))
            return true;
    return false;
}

static void require_column(Importer *importer, Header header, const char *name, bool is_supplied) {
    if (!is_supplied && !has_column(header, name))
        importer_refuse(importer,
                        "there is no column '%s'; the least that a table needs is started_at, device, "
                        "benchmark and median_ns",
                        name);
}

static Header read_header(Importer *importer, Strings cells) {
    Header header = {ARENA_NEW(&importer->arena, const Column *, cells.count), 0};
    for (; header.count < cells.count; header.count++) {
        const Column *column = row_column_named(cells.items[header.count]);
        if (column && has_column(header, column->name))
            importer_refuse(importer, "there are two columns '%s'", column->name);
        header.columns[header.count] = column;
        if (!column && *cells.items[header.count])
            importer_leave_out(importer,
                               arena_format(&importer->arena, "column '%.40s'", cells.items[header.count]));
    }
    require_column(importer, header, "started_at", importer->options.started_at);
    require_column(importer, header, "device", importer->options.device);
    require_column(importer, header, "benchmark", false);
    require_column(importer, header, "median_ns",
                   has_column(header, "gb_per_s") || has_column(header, "gflop_per_s") ||
                       has_column(header, "published_rate"));
    importer->marks_winners = has_column(header, "is_best");
    return header;
}

static bool is_settled(Notation notation, ColumnKind kind) {
    return kind == COLUMN_REAL ? notation.decimal_mark != 0 : notation.date_order != DATES_UNKNOWN;
}

/* Reads on until a cell of `kind` settles its notation, and comes back: the value that tells 1.234 from 1234
 * may stand on the last line. */
static void look_ahead(Importer *importer, Header header, ColumnKind kind) {
    Sheet *sheet = &importer->sheet;
    Notation *notation = &importer->options.notation;
    size_t line = sheet->line;
    do
        for (size_t i = 0; i < header.count && i < sheet->cells.count; i++)
            if (header.columns[i] && header.columns[i]->kind == kind)
                (kind == COLUMN_REAL ? notation_learn_number : notation_learn_date)(notation,
                                                                                    sheet->cells.items[i]);
    while (!is_settled(*notation, kind) && sheet_next(sheet));
    sheet_open(sheet, importer, is_header);
    while (sheet->line < line && sheet_next(sheet)) {
    }
}

static bool repeats_header(Header header, Strings cells) {
    for (size_t i = 0; i < header.count && i < cells.count; i++)
        if (header.columns[i] != row_column_named(cells.items[i]))
            return false;
    return cells.count == header.count;
}

static void read_row(Importer *importer, Header header, Strings cells) {
    Row row = row_blank();
    sheet_require_width(&importer->sheet, header.count);
    for (size_t i = 0; i < header.count && i < cells.count; i++) {
        const char *text = cells.items[i];
        if (header.columns[i])
            cell_read(importer, &row, header.columns[i], text + (*text == '\'' && cell_needs_guard(text)));
    }
    importer_add(importer, row);
}

bool read_own_csv(Importer *importer) {
    Sheet *sheet = &importer->sheet;
    if (!sheet_open(sheet, importer, is_header))
        return false;
    Header header = read_header(importer, sheet->cells);
    size_t date = sheet_position(sheet->cells, "started_at");
    look_ahead(importer, header, COLUMN_REAL);
    for (bool knows_dates = false; sheet_next(sheet);) {
        if (!knows_dates && sheet_cell(sheet, date) && !notation_has_year_first(sheet_cell(sheet, date))) {
            look_ahead(importer, header, COLUMN_DATE);
            knows_dates = true;
        }
        bool is_comment = *sheet->cells.items[0] == '#' && sheet->cells.count < header.count;
        if (!is_comment && !repeats_header(header, sheet->cells))
            read_row(importer, header, sheet->cells);
    }
    return true;
}

static void read_record(Importer *importer, const OldJson *record) {
    Row row = row_blank();
    for (const OldJson *member = record->first; member; member = member->next) {
        const Column *column = member->key ? row_column_named(member->key) : nullptr;
        Text nested = {};
        if (!member->text && member->type != OLD_JSON_NULL)
            old_json_write(&nested, member);
        const char *text = member->text ? member->text : text_finish(&nested, &importer->scratch);
        if (column)
            cell_read(importer, &row, column, text);
    }
    importer_add(importer, row);
}

bool read_own_json(Importer *importer, const OldJson *root) {
    if (root->type != OLD_JSON_ARRAY || (root->first && !old_json_member(root->first, "benchmark")))
        return false;
    importer->options.notation.decimal_mark = '.';
    importer->marks_winners = old_json_member(root->first, "is_best");
    for (const OldJson *record = root->first; record; record = record->next) {
        importer->record++;
        read_record(importer, record);
    }
    return true;
}
