/* What BabelStream prints with --csv. Its rate is that of the fastest launch and it gives no median, so the
 * rate is kept as published and its times go into `metrics`. */
#include <math.h>
#include <string.h>

#include "formats/cell.h"
#include "formats/published.h"
#include "formats/readers.h"

static const struct {
    const char *function, *benchmark;
    int arrays;
} functions[] = {
    {"Copy", "copy", 2}, {"Mul", "scale", 2}, {"Add", "add", 3}, {"Triad", "triad", 3}, {"Dot", "dot", 2}};

static const struct {
    const char *column;
    double bytes;
} rates[] = {
    {"max_mbytes_per_sec", 1e6}, {"max_mibytes_per_sec", 0x1p20}, {"gbytes_per_sec", 1e9},
    {"gibytes_per_sec", 0x1p30}, {"max_MB_per_sec", 1e6},         {"max_MiB_per_sec", 0x1p20},
    {"max_GB_per_sec", 1e9},     {"max_GiB_per_sec", 0x1p30},     {"max_TB_per_sec", 1e12},
    {"max_TiB_per_sec", 0x1p40},
};

enum { FUNCTION, LAUNCHES, ELEMENTS, ELEMENT_BYTES, LEAST_S, MEAN_S, MOST_S, RATE, FIELD_COUNT };
static const char *const field_names[RATE] = {"function",    "num_times",   "n_elements", "sizeof",
                                              "min_runtime", "avg_runtime", "max_runtime"};

typedef struct {
    Importer *importer;
    Row start;
    size_t positions[FIELD_COUNT], width;
    double rate_bytes;
} Table;

static bool is_header(Strings cells) {
    return sheet_position(cells, "function") < cells.count &&
           sheet_position(cells, "n_elements") < cells.count;
}

static void read_header(Table *table, Strings cells) {
    table->width = cells.count;
    table->rate_bytes = 0;
    for (size_t i = 0; i < RATE; i++)
        table->positions[i] = sheet_position(cells, field_names[i]);
    for (size_t i = 0; i < COUNT_OF(rates) && table->rate_bytes == 0; i++) {
        table->positions[RATE] = sheet_position(cells, rates[i].column);
        table->rate_bytes = table->positions[RATE] < cells.count ? rates[i].bytes : 0;
    }
    if (table->rate_bytes == 0)
        importer_refuse(table->importer,
                        "BabelStream's header has no column of rates, such as max_mbytes_per_sec");
}

/* "Using OpenCL device NAME" and "Driver: VERSION", which come before each table. */
static void read_remark(Table *table, const Sheet *sheet) {
    Text joined = {};
    for (size_t i = 0; i < sheet->cells.count; i++)
        if (*sheet->cells.items[i])
            text_add(&joined, "%s%s", i ? ", " : "", sheet->cells.items[i]);
    char *line = text_finish(&joined, &table->importer->arena), *name = strstr(line, " device ");
    if (text_starts_with(line, "Using ") && name > line + strlen("Using")) {
        *name = '\0';
        table->start.device =
            (DeviceRecord){.platform = line + strlen("Using "), .name = name + strlen(" device ")};
    } else if (text_starts_with(line, "Driver: ")) {
        table->start.device.driver = line + strlen("Driver: ");
    }
}

static double figure(const Table *table, size_t field, bool is_needed) {
    const char *name = field == RATE ? "the rate" : field_names[field];
    const char *text = sheet_cell(&table->importer->sheet, table->positions[field]);
    double number = cell_number(table->importer, name, text ? text : "");
    if (is_needed && !(number > 0))
        importer_refuse(table->importer, "%s must be a number above 0", name);
    return number;
}

static const char *metrics_of(const Table *table) {
    static const char *const keys[] = {[LEAST_S] = "min_ns", [MEAN_S] = "mean_ns", [MOST_S] = "max_ns"};
    double times_ns[COUNT_OF(keys)];
    for (size_t field = LEAST_S; field <= MOST_S; field++)
        times_ns[field] = round(figure(table, field, false) * 1e9);
    Text json = {};
    for (size_t field = LEAST_S; field <= MOST_S; field++)
        if (isfinite(times_ns[field]))
            text_add(&json, "%s\"%s\":%.0f", json.length ? "," : "{", keys[field], times_ns[field]);
    text_add(&json, json.length ? "}" : "{}");
    return text_finish(&json, &table->importer->scratch);
}

static void read_row(Table *table, size_t function) {
    Importer *importer = table->importer;
    double count = figure(table, ELEMENTS, true), element_bytes = figure(table, ELEMENT_BYTES, true);
    if (element_bytes != 4 && element_bytes != 8)
        importer_refuse(importer, "sizeof must be 4 or 8");
    Row row = table->start;
    published_identify(importer, &row, nullptr);
    row.problem.suite = "stream";
    row.problem.benchmark = functions[function].benchmark;
    /* Ours are floats. The bandwidth on doubles is the same quantity, but never the same problem. */
    row.problem.size = arena_format(&importer->scratch, "{\"n\":%.0f%s}", count,
                                    element_bytes == 8 ? ",\"type\":\"double\"" : "");
    row.problem.headline = HEADLINE_BYTES;
    row.problem.bytes = row.problem.footprint_bytes = functions[function].arrays * element_bytes * count;
    row.trial.published_rate = figure(table, RATE, true) * table->rate_bytes / 1e9;
    row.trial.metrics = metrics_of(table);
    importer_add(importer, row);
}

static void read_record(Table *table, Sheet *sheet) {
    const char *name = table->width ? sheet_cell(sheet, table->positions[FUNCTION]) : nullptr;
    for (size_t i = 0; name && i < COUNT_OF(functions); i++) {
        if (row_same_name(name, functions[i].function)) {
            sheet_require_width(sheet, table->width);
            read_row(table, i);
            return;
        }
    }
    if (is_header(sheet->cells))
        read_header(table, sheet->cells);
    else if (table->width && sheet->cells.count == table->width && sheet_cell(sheet, table->positions[RATE]))
        importer_leave_out(table->importer, name ? name : "a row with no function");
    else
        read_remark(table, sheet);
}

bool read_babelstream(Importer *importer) {
    Sheet *sheet = &importer->sheet;
    if (!sheet_open(sheet, importer, is_header))
        return false;
    Table table = {.importer = importer, .start = published_row(importer, "BabelStream")};
    sheet_rewind(sheet);
    while (sheet_next(sheet))
        for (size_t i = 0; i < sheet->cells.count; i++)
            notation_learn_number(&importer->options.notation, sheet->cells.items[i]);
    sheet_rewind(sheet);
    while (sheet_next(sheet))
        read_record(&table, sheet);
    importer->line = 0;
    if (!importer->counts.added && !importer->counts.has_known)
        importer_refuse(importer, "BabelStream's table has no row for Copy, Mul, Add, Triad or Dot");
    return true;
}
