#include "formats/read_babelstream.h"

#include <math.h>
#include <string.h>

#include "base/json.h"
#include "formats/csv_reader.h"
#include "formats/parse_column.h"
#include "formats/parse_number.h"
#include "formats/rate_only.h"
#include "formats/row_store.h"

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

enum : uint8_t { FUNCTION, LAUNCHES, ELEMENTS, ELEMENT_BYTES, MIN_S, MEAN_S, MAX_S, RATE, FIELD_COUNT };
static const char *const field_names[RATE] = {"function",    "num_times",   "n_elements", "sizeof",
                                              "min_runtime", "avg_runtime", "max_runtime"};

typedef struct {
    Importer *importer;
    CsvReader *reader;
    FlatRow template_row;
    size_t positions[FIELD_COUNT], width;
    double rate_bytes; /* the bytes in one unit of the rate column */
} BabelStreamTable;

static bool is_header(Strings cells) {
    return csv_reader_find_column(cells, "function") < cells.count &&
           csv_reader_find_column(cells, "n_elements") < cells.count;
}

static void read_header(BabelStreamTable *table, Strings cells) {
    table->width = cells.count;
    table->rate_bytes = 0;
    for (size_t i = 0; i < RATE; i++)
        table->positions[i] = csv_reader_find_column(cells, field_names[i]);
    for (size_t i = 0; i < COUNT_OF(rates) && table->rate_bytes == 0; i++) {
        table->positions[RATE] = csv_reader_find_column(cells, rates[i].column);
        table->rate_bytes = table->positions[RATE] < cells.count ? rates[i].bytes : 0;
    }
    if (table->rate_bytes == 0)
        importer_refuse(table->importer,
                        "BabelStream's header has no column of rates, such as max_mbytes_per_sec");
}

/* Reads the lines "Using OpenCL device NAME" and "Driver: VERSION", which come before each table. */
static void read_device_line(BabelStreamTable *table, const CsvReader *reader) {
    Text joined = {};
    for (size_t i = 0; i < reader->cells.count; i++)
        if (*reader->cells.items[i])
            text_add(&joined, "%s%s", i ? ", " : "", reader->cells.items[i]);
    char *line = text_finish(&joined, &table->importer->arena), *name = strstr(line, " device ");
    if (text_starts_with(line, "Using ") && name && name > line + strlen("Using")) {
        *name = '\0';
        table->template_row.device =
            (DeviceRecord){.platform = line + strlen("Using "), .name = name + strlen(" device ")};
    } else if (text_starts_with(line, "Driver: ")) {
        table->template_row.device.driver = line + strlen("Driver: ");
    }
}

static double read_number(const BabelStreamTable *table, size_t field, bool is_required) {
    const char *name = field == RATE ? "the rate" : field_names[field];
    const char *text = csv_reader_cell(table->reader, table->positions[field]);
    double number = parse_column_number(table->importer, name, text ? text : "");
    if (is_required && !(number > 0))
        importer_refuse(table->importer, "%s must be a number above 0", name);
    return number;
}

static const char *make_metrics(const BabelStreamTable *table) {
    static const char *const keys[] = {[MIN_S] = "min_ns", [MEAN_S] = "mean_ns", [MAX_S] = "max_ns"};
    Json *metrics = json_new_object(&table->importer->scratch);
    for (size_t field = MIN_S; field <= MAX_S; field++) {
        double time_ns = round(read_number(table, field, false) * 1e9);
        if (isfinite(time_ns))
            json_add_number(metrics, keys[field], time_ns);
    }
    return json_compact(&table->importer->scratch, metrics);
}

/* The stream suite uses floats. Bandwidth on doubles is the same quantity, but it is a different problem. */
static const char *make_size(Arena *arena, double count, bool is_double) {
    Json *size = json_new_object(arena);
    json_add_integer(size, "n", llrint(count));
    if (is_double)
        json_add_text(size, "type", "double");
    return json_compact(arena, size);
}

static void read_row(BabelStreamTable *table, size_t function) {
    Importer *importer = table->importer;
    double count = read_number(table, ELEMENTS, true),
           element_bytes = read_number(table, ELEMENT_BYTES, true);
    if (element_bytes != 4 && element_bytes != 8)
        importer_refuse(importer, "sizeof must be 4 or 8");
    if (count > 0x1p62)
        importer_refuse(importer, "n_elements is too large");
    FlatRow row = table->template_row;
    rate_only_set_device_id(importer, &row, nullptr);
    row.problem.suite = "stream";
    row.problem.benchmark = functions[function].benchmark;
    row.problem.size = make_size(&importer->scratch, count, element_bytes == 8);
    row.problem.headline = HEADLINE_BYTES;
    row.problem.bytes = row.problem.footprint_bytes = functions[function].arrays * element_bytes * count;
    row.trial.published_rate = read_number(table, RATE, true) * table->rate_bytes / 1e9;
    row.trial.metrics = make_metrics(table);
    row_store_add(importer, row);
}

static void read_record(BabelStreamTable *table) {
    const CsvReader *reader = table->reader;
    const char *name = table->width ? csv_reader_cell(reader, table->positions[FUNCTION]) : nullptr;
    for (size_t i = 0; name && i < COUNT_OF(functions); i++) {
        if (flat_row_names_match(name, functions[i].function)) {
            csv_reader_require_width(reader, table->width);
            read_row(table, i);
            return;
        }
    }
    if (is_header(reader->cells))
        read_header(table, reader->cells);
    else if (table->width && reader->cells.count == table->width &&
             csv_reader_cell(reader, table->positions[RATE]))
        importer_skip(table->importer, name ? name : "a row with no function");
    else
        read_device_line(table, reader);
}

bool read_babelstream(Importer *importer) {
    CsvReader *reader = csv_reader_open(importer, is_header);
    if (!reader)
        return false;
    BabelStreamTable table = {
        .importer = importer, .reader = reader, .template_row = rate_only_template(importer, "BabelStream")};
    csv_reader_rewind(reader);
    while (csv_reader_next(reader))
        for (size_t i = 0; i < reader->cells.count; i++)
            parse_number_infer_mark(&importer->options.locale, reader->cells.items[i]);
    csv_reader_rewind(reader);
    while (csv_reader_next(reader))
        read_record(&table);
    importer->line = 0;
    if (!importer->counts.added && !importer->counts.has_duplicates)
        importer_refuse(importer, "BabelStream's table has no row for Copy, Mul, Add, Triad or Dot");
    return true;
}
