#include "formats/read_clpeak_table.h"

#include "formats/clpeak_results.h"
#include "formats/csv_reader.h"

/* The fields of one entry. */
enum : uint8_t { BACKEND, PLATFORM, DEVICE, DRIVER, TEST, METRIC, UNIT, STATUS, VALUE, REASON, FIELD_COUNT };
static const char *const field_names[FIELD_COUNT] = {"backend", "platform", "device", "driver", "test",
                                                     "metric",  "unit",     "status", "value",  "reason"};

/* Identical devices have the same name in the list. So the next device also begins where `first_metric`, the
 * current device's first test and metric, appears again. */
static void read_entry(ClpeakResults *clpeak, const char **first_metric, const char *const *fields) {
    Arena *arena = &clpeak->importer->arena;
    if (!fields[TEST] || !fields[METRIC])
        importer_refuse(clpeak->importer, "the entry has no test or no metric");
    const char *metric = arena_format(arena, "%s %s", fields[TEST], fields[METRIC]);
    if (!*first_metric || text_equal(*first_metric, metric) ||
        !text_equal(clpeak->backend, fields[BACKEND]) || !text_equal(clpeak->platform, fields[PLATFORM]) ||
        !text_equal(clpeak->device, fields[DEVICE])) {
        clpeak->backend = arena_text(arena, fields[BACKEND]);
        clpeak->platform = arena_text(arena, fields[PLATFORM]);
        clpeak_results_next_device(clpeak, fields[DEVICE]);
        *first_metric = metric;
    }
    clpeak->driver = fields[DRIVER];
    clpeak->test = fields[TEST];
    clpeak->unit = fields[UNIT];
    if (!fields[VALUE] && (!fields[STATUS] || text_equal(fields[STATUS], "ok")))
        importer_refuse(clpeak->importer, "the entry has no value");
    clpeak_results_add(clpeak, fields[METRIC], fields[VALUE], fields[STATUS], fields[REASON]);
}

static void read_json_entry(ClpeakResults *clpeak, const char **first_metric, const Json *entry) {
    const char *fields[FIELD_COUNT];
    for (size_t i = 0; i < FIELD_COUNT; i++)
        fields[i] = json_reader_text(&clpeak->importer->arena, entry, field_names[i]);
    read_entry(clpeak, first_metric, fields);
}

/* The list is either the whole document or its member "entries". */
bool read_clpeak_json(Importer *importer, JsonReader *reader) {
    const Json *entries = json_member(reader->object, "entries");
    const Json *first = reader->object ? json_item(entries, 0) : reader->record;
    if (!json_member(first, "test") || !json_member(first, "metric"))
        return false;
    ClpeakResults clpeak = clpeak_results_begin(importer);
    const char *first_metric = nullptr;
    importer->options.locale.decimal_mark = '.';
    for (size_t i = 0; i < json_count(entries); i++) {
        importer->record = i + 1;
        read_json_entry(&clpeak, &first_metric, json_item(entries, i));
    }
    for (; reader->record; json_reader_next(reader))
        read_json_entry(&clpeak, &first_metric, reader->record);
    clpeak_results_end(&clpeak);
    return true;
}

static bool is_header(Strings cells) {
    return csv_reader_find_column(cells, "test") < cells.count &&
           csv_reader_find_column(cells, "metric") < cells.count &&
           csv_reader_find_column(cells, "value") < cells.count;
}

bool read_clpeak_csv(Importer *importer) {
    CsvReader *reader = csv_reader_open(importer, is_header);
    if (!reader)
        return false;
    ClpeakResults clpeak = clpeak_results_begin(importer);
    const char *first_metric = nullptr, *fields[FIELD_COUNT];
    size_t positions[FIELD_COUNT];
    for (size_t i = 0; i < FIELD_COUNT; i++)
        positions[i] = csv_reader_find_column(reader->cells, field_names[i]);
    while (csv_reader_next(reader)) {
        for (size_t i = 0; i < FIELD_COUNT; i++)
            fields[i] = csv_reader_cell(reader, positions[i]);
        read_entry(&clpeak, &first_metric, fields);
    }
    clpeak_results_end(&clpeak);
    return true;
}
