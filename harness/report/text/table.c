#include "report/text/table.h"

#include <csv.h>
#include <string.h>

#include "formats/cell.h"
#include "report/text/escape.h"

/* Some columns of a table. */
typedef struct {
    const Table *table;
    size_t *columns;
    size_t count, row_count;
} View;

TableCell *table_add(Table *table, const char *text) {
    TableCell *cell = ARENA_PUSH(table->arena, table->cells, table->cell_count);
    cell->text = text ? text : "";
    return cell;
}

void table_add_all(Table *table, const char *texts) {
    Strings pieces = text_split(table->arena, texts, "|");
    for (size_t i = 0; i < pieces.count; i++)
        table_add(table, pieces.items[i]);
}

static const TableCell *cell_at(const View *view, size_t row, size_t place) {
    return &view->table->cells[row * strlen(view->table->alignment) + view->columns[place]];
}

static char alignment_at(const View *view, size_t place) {
    return view->table->alignment[view->columns[place]];
}

static View view_of(const Table *table, bool keeps_empty) {
    size_t width = strlen(table->alignment);
    View view = {.table = table, .row_count = table->cell_count / width};
    for (size_t column = 0; column < width; column++) {
        bool is_kept = keeps_empty;
        for (size_t row = 1; row < view.row_count; row++)
            is_kept |= *table->cells[row * width + column].text != '\0';
        if (is_kept)
            *ARENA_PUSH(table->arena, view.columns, view.count) = column;
    }
    return view;
}

static const char *in_one_line(Arena *arena, const TableCell *cell) {
    return cell->below ? arena_format(arena, "%s (%s)", cell->text, cell->below) : cell->text;
}

static void write_markdown(Text *out, const View *view) {
    Arena *arena = view->table->arena;
    for (size_t row = 0; row < view->row_count; row++) {
        for (size_t i = 0; i < view->count; i++)
            text_add(out, "| %s ", escape_markdown(arena, in_one_line(arena, cell_at(view, row, i))));
        text_add(out, "|\n");
        for (size_t i = 0; i < view->count && row == 0; i++)
            text_add(out, "|%s%s", alignment_at(view, i) == 'r' ? "--:" : "---",
                     i + 1 == view->count ? "|\n" : "");
    }
    for (size_t i = 0; i < view->table->notes.count; i++)
        text_add(out, "\n%s\n", escape_markdown(arena, view->table->notes.items[i]));
}

static void write_csv(Text *out, const View *view) {
    Arena *arena = view->table->arena;
    for (size_t row = 0; row < view->row_count; row++) {
        for (size_t i = 0; i < view->count; i++) {
            const char *text = in_one_line(arena, cell_at(view, row, i));
            text = cell_needs_guard(text) ? arena_format(arena, "'%s", text) : text;
            size_t room = 2 * strlen(text) + 3;
            char *quoted = ARENA_NEW(arena, char, room);
            csv_write(quoted, room, text, strlen(text));
            text_add(out, "%s%s", strpbrk(text, ",;\"\r\n") ? quoted : text,
                     i + 1 == view->count ? "\n" : ",");
        }
    }
}

static void write_latex_row(Text *out, const View *view, size_t row) {
    Arena *arena = view->table->arena;
    bool has_below = false;
    for (size_t i = 0; i < view->count; i++) {
        text_add(out, "%s%s", i ? " & " : "", escape_latex(arena, cell_at(view, row, i)->text));
        has_below |= cell_at(view, row, i)->below != nullptr;
    }
    text_add(out, " \\\\%s\n", has_below ? "[-2pt]" : "");
    for (size_t i = 0; i < view->count && has_below; i++) {
        const char *below = cell_at(view, row, i)->below;
        text_add(out, "%s%s%s%s", i ? " & " : "", below ? "\\scriptsize " : "",
                 below ? escape_latex(arena, below) : "", i + 1 == view->count ? " \\\\[2pt]\n" : "");
    }
}

static void write_tabular(Text *out, const View *view) {
    text_add(out, "\\begin{tabular}{@{}");
    for (size_t i = 0; i < view->count; i++)
        text_add(out, "%c", alignment_at(view, i) == 'r' ? 'r' : 'l');
    text_add(out, "@{}}\n\\toprule\n");
    for (size_t row = 0; row < view->row_count; row++) {
        write_latex_row(out, view, row);
        text_add(out, "%s", row ? "" : "\\midrule\n");
    }
    text_add(out, "\\bottomrule\n\\end{tabular}\\par\\smallskip\n");
}

static void write_latex(Text *out, const View *view) {
    enum { MOST_FURTHER_COLUMNS = 4 };
    const Table *table = view->table;
    size_t keys = 0;
    while (keys < view->count && view->columns[keys] < table->key_columns)
        keys++;
    size_t further = view->count - keys,
           parts = keys && further ? (further - 1) / MOST_FURTHER_COLUMNS + 1 : 1;
    text_add(out, "%% Needs \\usepackage{booktabs}.\n\\begingroup\\footnotesize\\smallskip\n");
    for (size_t i = 0; i < parts; i++) {
        View part = {.table = table, .row_count = view->row_count};
        for (size_t j = 0; j < view->count; j++)
            if (j < keys || (j - keys) * parts / further == i)
                *ARENA_PUSH(table->arena, part.columns, part.count) = view->columns[j];
        write_tabular(out, &part);
    }
    for (size_t i = 0; i < table->notes.count; i++)
        text_add(out, "{\\scriptsize %s\\par}\n", escape_latex(table->arena, table->notes.items[i]));
    text_add(out, "\\endgroup\n");
}

static void write_html_cell(Text *out, const View *view, size_t row, size_t place) {
    Arena *arena = view->table->arena;
    const TableCell *cell = cell_at(view, row, place);
    char alignment = alignment_at(view, place);
    text_add(out, "<%s%s", row ? "td" : "th scope=\"col\"",
             alignment == 'r'          ? " class=\"number\""
             : alignment == 'p' && row ? " class=\"log\""
                                       : "");
    if (cell->order > 0)
        text_add(out, " data-order=\"%.9g\"", cell->order);
    text_add(out, ">%s%s", row ? "" : "<button>", escape_html(arena, cell->text));
    if (cell->below)
        text_add(out, "<small>%s</small>", escape_html(arena, cell->below));
    text_add(out, "%s", row ? "</td>" : "</button></th>");
}

static void write_html(Text *out, const View *view) {
    text_add(out, "<div class=\"scroll\"><table>\n<thead>");
    for (size_t row = 0; row < view->row_count; row++) {
        text_add(out, "<tr>");
        for (size_t i = 0; i < view->count; i++)
            write_html_cell(out, view, row, i);
        text_add(out, "</tr>%s\n", row ? "" : "</thead><tbody>");
    }
    text_add(out, "</tbody></table></div>\n");
    for (size_t i = 0; i < view->table->notes.count; i++)
        text_add(out, "<p class=\"note\">%s</p>\n",
                 escape_html(view->table->arena, view->table->notes.items[i]));
}

void table_write(Text *out, const Table *table, TableFormat format) {
    static void (*const writers[])(Text *, const View *) = {[TABLE_MARKDOWN] = write_markdown,
                                                            [TABLE_LATEX] = write_latex,
                                                            [TABLE_CSV] = write_csv,
                                                            [TABLE_HTML] = write_html};
    View view = view_of(table, format == TABLE_CSV);
    writers[format](out, &view);
}
