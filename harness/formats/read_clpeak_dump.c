/* What clpeak writes for programs: XML, JSON and CSV. */
#include "formats/clpeak.h"
#include "formats/readers.h"
#include "formats/xml.h"

/* Version 2: run, category, test, metric. */
static void read_element(Clpeak *clpeak, const XmlElement *element) {
    const char *name = xml_attribute(element, "name"), *status = xml_attribute(element, "status");
    if (text_equal(element->name, "run")) {
        clpeak->backend = xml_attribute(element, "backend");
        clpeak->platform = xml_attribute(element, "platform");
        clpeak_next_device(clpeak, xml_attribute(element, "device"));
        clpeak->driver = xml_attribute(element, "driver");
    } else if (text_equal(element->name, "prop") && text_equal(name, "Compute units")) {
        clpeak->compute_units = xml_attribute(element, "value");
    } else if (text_equal(element->name, "test")) {
        clpeak->test = name;
        clpeak->unit = xml_attribute(element, "unit");
    } else if (text_equal(element->name, "metric") && clpeak->test && name) {
        clpeak_add(clpeak, name, status && !text_equal(status, "ok") ? nullptr : element->text, status,
                   xml_attribute(element, "reason"));
    }
}

/* Version 1: platform, device, then elements named after the test and the metric. */
static void read_old_element(Clpeak *clpeak, const XmlElement *element) {
    if (text_equal(element->name, "platform")) {
        clpeak->backend = xml_attribute(element, "backend");
        clpeak->platform = xml_attribute(element, "name");
    } else if (text_equal(element->name, "device")) {
        clpeak_next_device(clpeak, xml_attribute(element, "name"));
        clpeak->driver = xml_attribute(element, "driver_version");
        clpeak->compute_units = xml_attribute(element, "compute_units");
    } else {
        if (element->depth == 3) {
            clpeak->test = element->name;
            clpeak->unit = xml_attribute(element, "unit");
        }
        if (clpeak->test && *element->text)
            clpeak_add(clpeak, element->name, element->text, nullptr, nullptr);
    }
}

bool read_clpeak_xml(Importer *importer) {
    Xml xml = {.importer = importer, .next = importer_text(importer)};
    XmlElement element;
    importer->line = 1;
    if (!xml_next(&xml, &element) || !text_equal(element.name, "clpeak"))
        return false;
    bool is_old = !xml_attribute(&element, "format_version");
    Clpeak clpeak = clpeak_begin(importer);
    importer->options.notation.decimal_mark = '.';
    while (xml_next(&xml, &element))
        (is_old ? read_old_element : read_element)(&clpeak, &element);
    clpeak_end(&clpeak);
    return true;
}

/* JSON and CSV hold a flat list of these. */
enum { BACKEND, PLATFORM, DEVICE, DRIVER, TEST, METRIC, UNIT, STATUS, VALUE, REASON, FIELD_COUNT };
static const char *const field_names[FIELD_COUNT] = {"backend", "platform", "device", "driver", "test",
                                                     "metric",  "unit",     "status", "value",  "reason"};

/* A list names equal devices alike; the next one begins where the first figure of this one comes again. */
static void read_entry(Clpeak *clpeak, const char **first_figure, const char *const *fields) {
    Arena *arena = &clpeak->importer->arena;
    if (!fields[TEST] || !fields[METRIC])
        importer_refuse(clpeak->importer, "the entry has no test or no metric");
    const char *figure = arena_format(arena, "%s %s", fields[TEST], fields[METRIC]);
    if (!*first_figure || text_equal(*first_figure, figure) ||
        !text_equal(clpeak->backend, fields[BACKEND]) || !text_equal(clpeak->platform, fields[PLATFORM]) ||
        !text_equal(clpeak->device, fields[DEVICE])) {
        clpeak->backend = arena_text(arena, fields[BACKEND]);
        clpeak->platform = arena_text(arena, fields[PLATFORM]);
        clpeak_next_device(clpeak, fields[DEVICE]);
        *first_figure = figure;
    }
    clpeak->driver = fields[DRIVER];
    clpeak->test = fields[TEST];
    clpeak->unit = fields[UNIT];
    if (!fields[VALUE] && (!fields[STATUS] || text_equal(fields[STATUS], "ok")))
        importer_refuse(clpeak->importer, "the entry has no value");
    clpeak_add(clpeak, fields[METRIC], fields[VALUE], fields[STATUS], fields[REASON]);
}

bool read_clpeak_json(Importer *importer, const OldJson *root) {
    const OldJson *entry = root->type == OLD_JSON_ARRAY ? root->first : old_json_first(root, "entries");
    if (!old_json_member(entry, "test") || !old_json_member(entry, "metric"))
        return false;
    Clpeak clpeak = clpeak_begin(importer);
    const char *first_figure = nullptr, *fields[FIELD_COUNT];
    importer->options.notation.decimal_mark = '.';
    for (importer->record = 1; entry; entry = entry->next, importer->record++) {
        for (size_t i = 0; i < FIELD_COUNT; i++)
            fields[i] = old_json_text(entry, field_names[i]);
        read_entry(&clpeak, &first_figure, fields);
    }
    clpeak_end(&clpeak);
    return true;
}

static bool is_header(Strings cells) {
    return sheet_position(cells, "test") < cells.count && sheet_position(cells, "metric") < cells.count &&
           sheet_position(cells, "value") < cells.count;
}

bool read_clpeak_csv(Importer *importer) {
    Sheet *sheet = &importer->sheet;
    if (!sheet_open(sheet, importer, is_header))
        return false;
    Clpeak clpeak = clpeak_begin(importer);
    const char *first_figure = nullptr, *fields[FIELD_COUNT];
    size_t positions[FIELD_COUNT];
    for (size_t i = 0; i < FIELD_COUNT; i++)
        positions[i] = sheet_position(sheet->cells, field_names[i]);
    while (sheet_next(sheet)) {
        for (size_t i = 0; i < FIELD_COUNT; i++)
            fields[i] = sheet_cell(sheet, positions[i]);
        read_entry(&clpeak, &first_figure, fields);
    }
    clpeak_end(&clpeak);
    return true;
}
