#include "report/text/table.h"

#include <csv.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/utf8.h"
#include "formats/csv_escape.h"
#include "report/text/escape.h"

/* The columns of a table that are written. */
typedef struct {
    const Table *table;
    size_t *columns; /* their positions in the table */
    size_t count, row_count;
} TableView;

static TableCell *push_cell(Table *table, const char *text) {
    TableCell *cell = ARENA_PUSH(table->arena, table->cells, table->cell_count);
    cell->text = text;
    return cell;
}

void table_add_heading(Table *table, const char *titles) {
    Strings pieces = text_split(table->arena, titles, "|");
    for (size_t i = 0; i < pieces.count; i++)
        push_cell(table, pieces.items[i]);
}

TableCell *table_add(Table *table, const char *text) {
    return push_cell(table, text ? arena_text(table->arena, text) : "");
}

TableCell *table_add_format(Table *table, const char *format, ...) {
    va_list values;
    va_start(values, format);
    const char *text = arena_vformat(table->arena, format, values);
    va_end(values);
    return push_cell(table, text);
}

bool table_has_rows(const Table *table) {
    return table->cell_count > strlen(table->alignment);
}

static const TableCell *cell_at(const TableView *view, size_t row, size_t column) {
    return &view->table->cells[row * strlen(view->table->alignment) + view->columns[column]];
}

static char alignment_at(const TableView *view, size_t column) {
    return view->table->alignment[view->columns[column]];
}

static TableView select_columns(const Table *table, bool keeps_empty) {
    size_t column_count = strlen(table->alignment);
    TableView view = {.table = table, .row_count = table->cell_count / column_count};
    for (size_t column = 0; column < column_count; column++) {
        bool is_kept = keeps_empty || table->keeps_empty_columns;
        for (size_t row = 1; row < view.row_count && !is_kept; row++)
            is_kept = *table->cells[row * column_count + column].text != '\0';
        if (is_kept)
            *ARENA_PUSH(table->arena, view.columns, view.count) = column;
    }
    return view;
}

static const char *in_one_line(Arena *arena, const TableCell *cell) {
    return cell->subtext ? arena_format(arena, "%s (%s)", cell->text, cell->subtext) : cell->text;
}

static void write_markdown(Text *out, const TableView *view) {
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

static void write_csv(Text *out, const TableView *view) {
    Arena *arena = view->table->arena;
    for (size_t row = 0; row < view->row_count; row++) {
        for (size_t i = 0; i < view->count; i++) {
            const char *text = in_one_line(arena, cell_at(view, row, i));
            text = csv_escape_needs_apostrophe(text) ? arena_format(arena, "'%s", text) : text;
            size_t size_bytes = 2 * strlen(text) + 3;
            char *quoted = ARENA_NEW(arena, char, size_bytes);
            csv_write(quoted, size_bytes, text, strlen(text));
            text_add(out, "%s%s", strpbrk(text, ",;\"\r\n") ? quoted : text,
                     i + 1 == view->count ? "\n" : ",");
        }
    }
}

/* Subtexts go in a second row, which is pulled up towards the first. */
static void write_latex_row(Text *out, const TableView *view, size_t row) {
    Arena *arena = view->table->arena;
    bool has_subtext = false;
    for (size_t i = 0; i < view->count; i++) {
        text_add(out, "%s%s", i ? " & " : "", escape_latex(arena, cell_at(view, row, i)->text));
        has_subtext |= cell_at(view, row, i)->subtext != nullptr;
    }
    text_add(out, " \\\\%s\n", has_subtext ? "[-2pt]" : "");
    for (size_t i = 0; i < view->count && has_subtext; i++) {
        const char *subtext = cell_at(view, row, i)->subtext;
        text_add(out, "%s%s%s%s", i ? " & " : "", subtext ? "\\scriptsize " : "",
                 subtext ? escape_latex(arena, subtext) : "", i + 1 == view->count ? " \\\\[2pt]\n" : "");
    }
}

static void write_tabular(Text *out, const TableView *view) {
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

static void write_latex(Text *out, const TableView *view) {
    constexpr size_t MOST_OTHER_COLUMNS = 4; /* in one part, beside the key columns */
    const Table *table = view->table;
    size_t key_count = 0;
    while (key_count < view->count && view->columns[key_count] < table->key_column_count)
        key_count++;
    size_t other_count = view->count - key_count,
           part_count = key_count && other_count ? (other_count - 1) / MOST_OTHER_COLUMNS + 1 : 1;
    text_add(out, "%% Needs \\usepackage{booktabs}.\n\\begingroup\\footnotesize\\smallskip\n");
    for (size_t i = 0; i < part_count; i++) {
        TableView part = {.table = table, .row_count = view->row_count};
        for (size_t j = 0; j < view->count; j++)
            if (j < key_count || (j - key_count) * part_count / other_count == i)
                *ARENA_PUSH(table->arena, part.columns, part.count) = view->columns[j];
        write_tabular(out, &part);
    }
    for (size_t i = 0; i < table->notes.count; i++)
        text_add(out, "{\\scriptsize %s\\par}\n", escape_latex(table->arena, table->notes.items[i]));
    text_add(out, "\\endgroup\n");
}

static void write_html_cell(Text *out, const TableView *view, size_t row, size_t column) {
    Arena *arena = view->table->arena;
    const TableCell *cell = cell_at(view, row, column);
    char alignment = alignment_at(view, column);
    text_add(out, "<%s%s", row ? "td" : "th scope=\"col\"",
             alignment == 'r'          ? " class=\"number\""
             : alignment == 'p' && row ? " class=\"log\""
                                       : "");
    if (cell->sort_value > 0)
        text_add(out, " data-order=\"%.9g\"", cell->sort_value);
    text_add(out, ">%s%s", row ? "" : "<button>", escape_html(arena, cell->text));
    if (cell->subtext)
        text_add(out, "<small>%s</small>", escape_html(arena, cell->subtext));
    text_add(out, "%s", row ? "</td>" : "</button></th>");
}

static void write_html(Text *out, const TableView *view) {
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
    static void (*const writers[])(Text *, const TableView *) = {[TABLE_MARKDOWN] = write_markdown,
                                                                 [TABLE_LATEX] = write_latex,
                                                                 [TABLE_CSV] = write_csv,
                                                                 [TABLE_HTML] = write_html};
    TableView view = select_columns(table, format == TABLE_CSV);
    writers[format](out, &view);
}

static void write_terminal_row(Text *out, const TableView *view, const char *const *texts, const int *widths,
                               int indent) {
    constexpr int COLUMN_GAP = 2;
    int pending_blanks = indent; /* blanks are written only before text, so that no line ends in them */
    for (size_t i = 0; i < view->count; i++) {
        int padding = widths[i] - utf8_width(texts[i]), before = alignment_at(view, i) == 'r' ? padding : 0;
        pending_blanks += before;
        if (*texts[i]) {
            text_add(out, "%*s%s", pending_blanks, "", texts[i]);
            pending_blanks = 0;
        }
        pending_blanks += padding - before + COLUMN_GAP;
    }
}

static void write_terminal(Text *out, const Table *table, int indent, bool has_bold_heading) {
    if (!table_has_rows(table))
        return;
    Arena scratch = {};
    TableView view = select_columns(table, false);
    size_t text_count = view.row_count * view.count;
    const char **texts = ARENA_NEW(&scratch, const char *, text_count);
    int *widths = ARENA_NEW(&scratch, int, view.count);
    for (size_t i = 0; i < text_count; i++) {
        size_t column = i % view.count;
        texts[i] = escape_line(&scratch, in_one_line(&scratch, cell_at(&view, i / view.count, column)));
        int width = utf8_width(texts[i]);
        widths[column] = width > widths[column] ? width : widths[column];
    }
    for (size_t row = 0; row < view.row_count; row++) {
        bool is_bold = row == 0 && has_bold_heading;
        text_add(out, "%s", is_bold ? "\033[1m" : "");
        write_terminal_row(out, &view, texts + row * view.count, widths, indent);
        text_add(out, "%s\n", is_bold ? "\033[0m" : "");
    }
    arena_free(&scratch);
}

void table_write_terminal(Text *out, const Table *table, int indent) {
    write_terminal(out, table, indent, false);
}

void table_print(const Table *table, FILE *out, int indent) {
    bool allows_bold = isatty(fileno(out)) && !getenv("NO_COLOR") && !text_equal(getenv("TERM"), "dumb");
    Text text = {};
    write_terminal(&text, table, indent, allows_bold);
    fputs(text_string(&text), out);
    text_free(&text);
}
