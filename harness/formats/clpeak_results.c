#include "formats/clpeak_results.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "formats/identity.h"
#include "formats/parse_column.h"
#include "formats/rate_only.h"
#include "formats/row_store.h"

static constexpr size_t MOST_DEVICES = 1024;

typedef struct {
    const char *tag, *title;
    const char *metric; /* its name, or the part before the vector width */
    const char *suite, *benchmark;
    Headline headline;
    bool is_vector;
} ClpeakTest;

/* Only tests that measure the same quantity as a built-in benchmark are listed. clpeak's global bandwidth
 * test reads, and writes almost nothing. Its map tests are left out, because a map copies nothing where
 * memory is shared. Its launch latency is left out, because that ends when the kernel starts. */
static const ClpeakTest known_tests[] = {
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

ClpeakResults clpeak_results_begin(Importer *importer) {
    ClpeakResults clpeak = {.importer = importer, .template_row = rate_only_template(importer, "clpeak")};
    /* An option of clpeak chooses the clock, and the output does not say which it was. */
    clpeak.template_row.problem.clock = nullptr;
    clpeak.template_row.problem.is_featured = true;
    return clpeak;
}

void clpeak_results_next_device(ClpeakResults *clpeak, const char *name) {
    Arena *arena = &clpeak->importer->arena;
    if (clpeak->devices.count == MOST_DEVICES)
        importer_refuse(clpeak->importer, "there are more than %zu devices", MOST_DEVICES);
    const char *key = arena_format(arena, "%.200s\n%.200s\n%.200s", clpeak->backend ? clpeak->backend : "",
                                   clpeak->platform ? clpeak->platform : "", name ? name : "");
    clpeak->ordinal = 0;
    for (size_t i = 0; i < clpeak->devices.count; i++)
        clpeak->ordinal += text_equal(clpeak->devices.items[i], key);
    *ARENA_PUSH(arena, clpeak->devices.items, clpeak->devices.count) = key;
    clpeak->device = name && *name ? arena_text(arena, name) : nullptr;
    clpeak->driver = clpeak->compute_units = clpeak->test = nullptr;
}

static const ClpeakTest *find_test(const char *test, const char *metric) {
    for (const ClpeakTest *known = known_tests; known < known_tests + COUNT_OF(known_tests); known++)
        if ((flat_row_names_match(test, known->tag) ||
             (known->title && flat_row_names_match(test, known->title))) &&
            (text_starts_with(metric, known->metric) || !*metric))
            return known;
    return nullptr;
}

/* Turns "enqueueWriteBuffer non-blocking", as an old log has it, into enqueuewritebuffer_nonblocking. */
static char *metric_tag(Arena *arena, const char *metric) {
    char *tag = arena_text(arena, metric), *end = tag;
    for (; *metric; metric++)
        if (*metric != '-')
            *end++ = (char)(*metric == ' ' ? '_' : tolower((unsigned char)*metric));
    *end = '\0';
    return tag;
}

/* The metric float4 becomes {"VEC":4}. A metric without a vector width becomes {"variant":METRIC}. */
static const char *make_config(Arena *arena, const ClpeakTest *known, const char *metric) {
    if (!*metric)
        return nullptr;
    const char *width = metric + strlen(known->metric);
    Json *config = json_new_object(arena);
    if (known->is_vector && strlen(width) <= 2 && *width != '0' && !width[strspn(width, "0123456789")])
        json_add_integer(config, "VEC", *width ? strtol(width, nullptr, 10) : 1);
    else
        json_add_text(config, "variant", metric);
    return identity_settings(arena, config, false);
}

static void set_rate(ClpeakResults *clpeak, TrialRecord *trial, const char *metric, const char *value) {
    int prefix = clpeak->unit ? tolower((unsigned char)*clpeak->unit) : 'g';
    if (prefix != 'g' && prefix != 't')
        importer_refuse(clpeak->importer, "unknown unit '%.40s'", clpeak->unit);
    /* clpeak prints these, on POSIX and on Windows, when it divides by a time of zero. */
    bool is_infinite =
        text_contains(value, "inf") || text_contains(value, "nan") || text_starts_with(value, "1.#");
    double rate = is_infinite ? 0 : parse_column_number(clpeak->importer, metric, value);
    if (rate > 0) {
        trial->published_rate = rate * (prefix == 't' ? 1000 : 1);
    } else {
        trial->status = STATUS_BAD_TIMER;
        trial->message = arena_format(&clpeak->importer->scratch, "clpeak printed '%.40s'", value);
    }
}

static void set_device(ClpeakResults *clpeak, FlatRow *row) {
    Arena *arena = &clpeak->importer->scratch;
    long long units = clpeak->compute_units ? strtoll(clpeak->compute_units, nullptr, 10) : 0;
    row->device =
        (DeviceRecord){.platform = clpeak->platform, .name = clpeak->device, .driver = clpeak->driver};
    if (units > 0) {
        Json *facts = json_new_object(arena);
        json_add_integer(facts, "compute_units", units);
        row->device.facts = json_compact(arena, facts);
    }
    rate_only_set_device_id(clpeak->importer, row, arena_format(arena, "%zu", clpeak->ordinal));
}

void clpeak_results_add(ClpeakResults *clpeak, const char *metric, const char *value, const char *status,
                        const char *reason) {
    Importer *importer = clpeak->importer;
    arena_free(&importer->scratch);
    if (clpeak->backend && !flat_row_names_match(clpeak->backend, "OpenCL")) {
        importer_skip(importer, arena_format(&importer->scratch, "the %.40s back end", clpeak->backend));
        return;
    }
    metric = metric_tag(&importer->scratch, metric);
    const ClpeakTest *known = find_test(clpeak->test, metric);
    if (!known) {
        if (value)
            importer_skip(importer,
                          arena_format(&importer->scratch, "%.60s",
                                       find_test(clpeak->test, "") ? "maps and copies of mapped memory"
                                                                   : clpeak->test));
        return;
    }
    FlatRow row = clpeak->template_row;
    set_device(clpeak, &row);
    row.problem.suite = known->suite;
    row.problem.benchmark = known->benchmark;
    row.problem.headline = known->headline;
    row.problem.item = known->headline == HEADLINE_ITEMS ? "op" : nullptr;
    row.trial.config = make_config(&importer->scratch, known, metric);
    if (value) {
        set_rate(clpeak, &row.trial, metric, value);
    } else {
        row.trial.status = text_equal(status, "error") ? STATUS_LAUNCH_ERROR : STATUS_SKIPPED;
        row.trial.message = reason;
    }
    row_store_add(importer, row);
    clpeak->has_results = true;
}

void clpeak_results_end(ClpeakResults *clpeak) {
    clpeak->importer->line = clpeak->importer->record = 0;
    if (!clpeak->has_results)
        importer_refuse(clpeak->importer,
                        "clpeak's output has no bandwidth or compute result for an OpenCL device");
}
