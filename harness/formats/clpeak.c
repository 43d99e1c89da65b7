#include "formats/clpeak.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "formats/cell.h"
#include "formats/published.h"

enum { MOST_DEVICES = 1024 };

typedef struct {
    const char *tag, *title;
    const char *metric; /* its name, or the part before the vector width */
    const char *suite, *benchmark;
    Headline headline;
    bool is_vector;
} Mapping;

/* Only the same quantities. The global bandwidth test reads, and writes next to nothing. A map copies nothing
 * where memory is shared, so its "bandwidth" is none; the launch latency ends when the kernel starts. */
static const Mapping mappings[] = {
    {"global_memory_bandwidth", nullptr, "float", "stream", "read", HEADLINE_BYTES, true},
    {"single_precision_compute", nullptr, "float", "peak", "fp32", HEADLINE_FLOPS, true},
    {"double_precision_compute", nullptr, "double", "peak", "fp64", HEADLINE_FLOPS, true},
    {"half_precision_compute", nullptr, "half", "peak", "fp16", HEADLINE_FLOPS, true},
    {"integer_compute", nullptr, "int", "peak", "int32", HEADLINE_ITEMS, true},
    {"integer_compute_int8_dp", "INT8 dot-product compute", "int8_dp", "peak", "int8_dot", HEADLINE_ITEMS,
     false},
    {"transfer_bandwidth", nullptr, "enqueuewritebuffer", "transfer", "write", HEADLINE_BYTES, false},
    {"transfer_bandwidth", nullptr, "enqueuereadbuffer", "transfer", "read", HEADLINE_BYTES, false},
};

Clpeak clpeak_begin(Importer *importer) {
    Clpeak clpeak = {.importer = importer, .start = published_row(importer, "clpeak")};
    clpeak.start.problem.clock = nullptr; /* an option of clpeak's chooses it, and the output does not say */
    clpeak.start.problem.is_featured = true;
    return clpeak;
}

void clpeak_next_device(Clpeak *clpeak, const char *name) {
    Arena *arena = &clpeak->importer->arena;
    if (clpeak->devices.count == MOST_DEVICES)
        importer_refuse(clpeak->importer, "there are more than %d devices", MOST_DEVICES);
    const char *key = arena_format(arena, "%.200s\n%.200s\n%.200s", clpeak->backend ? clpeak->backend : "",
                                   clpeak->platform ? clpeak->platform : "", name ? name : "");
    clpeak->ordinal = 0;
    for (size_t i = 0; i < clpeak->devices.count; i++)
        clpeak->ordinal += text_equal(clpeak->devices.items[i], key);
    *ARENA_PUSH(arena, clpeak->devices.items, clpeak->devices.count) = key;
    clpeak->device = name && *name ? arena_text(arena, name) : nullptr;
    clpeak->driver = clpeak->compute_units = clpeak->test = nullptr;
}

static const Mapping *mapping_of(const char *test, const char *metric) {
    for (const Mapping *mapping = mappings; mapping < mappings + COUNT_OF(mappings); mapping++)
        if ((row_same_name(test, mapping->tag) || (mapping->title && row_same_name(test, mapping->title))) &&
            (text_starts_with(metric, mapping->metric) || !*metric))
            return mapping;
    return nullptr;
}

/* "enqueueWriteBuffer non-blocking" in an old log is enqueuewritebuffer_nonblocking everywhere else. */
static char *metric_tag(Arena *arena, const char *metric) {
    char *tag = arena_text(arena, metric), *end = tag;
    for (; *metric; metric++)
        if (*metric != '-')
            *end++ = (char)(*metric == ' ' ? '_' : tolower((unsigned char)*metric));
    *end = '\0';
    return tag;
}

static const char *config_of(Arena *arena, const Mapping *mapping, const char *metric) {
    if (!*metric)
        return nullptr;
    const char *width = metric + strlen(mapping->metric);
    Text config = {};
    if (mapping->is_vector && strlen(width) <= 2 && *width != '0' && !width[strspn(width, "0123456789")]) {
        text_add(&config, "{\"VEC\":%s}", *width ? width : "1");
    } else {
        text_add(&config, "{\"variant\":");
        text_add_json(&config, metric);
        text_add(&config, "}");
    }
    return text_finish(&config, arena);
}

static void set_figure(Clpeak *clpeak, TrialRecord *trial, const char *metric, const char *value) {
    int prefix = clpeak->unit ? tolower((unsigned char)*clpeak->unit) : 'g';
    if (prefix != 'g' && prefix != 't')
        importer_refuse(clpeak->importer, "unknown unit '%.40s'", clpeak->unit);
    /* What a division by a time of zero prints, on POSIX and on Windows. */
    bool is_infinite =
        text_contains(value, "inf") || text_contains(value, "nan") || text_starts_with(value, "1.#");
    double figure = is_infinite ? 0 : cell_number(clpeak->importer, metric, value);
    if (figure > 0) {
        trial->published_rate = figure * (prefix == 't' ? 1000 : 1);
    } else {
        trial->status = STATUS_BAD_TIMER;
        trial->message = arena_format(&clpeak->importer->scratch, "clpeak printed '%.40s'", value);
    }
}

static void set_device(Clpeak *clpeak, Row *row) {
    Arena *arena = &clpeak->importer->scratch;
    unsigned long units = clpeak->compute_units ? strtoul(clpeak->compute_units, nullptr, 10) : 0;
    row->device =
        (DeviceRecord){.platform = clpeak->platform, .name = clpeak->device, .driver = clpeak->driver};
    if (units)
        row->device.facts = arena_format(arena, "{\"compute_units\":%lu}", units);
    published_identify(clpeak->importer, row, arena_format(arena, "%zu", clpeak->ordinal));
}

void clpeak_add(Clpeak *clpeak, const char *metric, const char *value, const char *status,
                const char *reason) {
    Importer *importer = clpeak->importer;
    arena_free(&importer->scratch);
    if (clpeak->backend && !row_same_name(clpeak->backend, "OpenCL")) {
        importer_leave_out(importer, arena_format(&importer->scratch, "the %.40s back end", clpeak->backend));
        return;
    }
    metric = metric_tag(&importer->scratch, metric);
    const Mapping *mapping = mapping_of(clpeak->test, metric);
    if (!mapping) {
        if (value)
            importer_leave_out(importer,
                               arena_format(&importer->scratch, "%.60s",
                                            mapping_of(clpeak->test, "") ? "maps and copies of mapped memory"
                                                                         : clpeak->test));
        return;
    }
    Row row = clpeak->start;
    set_device(clpeak, &row);
    row.problem.suite = mapping->suite;
    row.problem.benchmark = mapping->benchmark;
    row.problem.headline = mapping->headline;
    row.problem.item = mapping->headline == HEADLINE_ITEMS ? "op" : nullptr;
    row.trial.config = config_of(&importer->scratch, mapping, metric);
    if (value) {
        set_figure(clpeak, &row.trial, metric, value);
    } else {
        row.trial.status = text_equal(status, "error") ? STATUS_LAUNCH_ERROR : STATUS_SKIPPED;
        row.trial.message = reason;
    }
    importer_add(importer, row);
    clpeak->has_results = true;
}

void clpeak_end(Clpeak *clpeak) {
    clpeak->importer->line = clpeak->importer->record = 0;
    if (!clpeak->has_results)
        importer_refuse(clpeak->importer,
                        "clpeak's output has no bandwidth or compute figure of an OpenCL device");
}
