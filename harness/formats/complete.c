#include "formats/complete.h"

#include <ctype.h>
#include <math.h>
#include <string.h>
#include <strings.h>
#include <xxhash.h>

#include "base/utf8.h"
#include "store/upsert.h"

char *complete_uuid(Arena *arena, const char *const *texts, size_t count) {
    Text joined = {};
    for (size_t i = 0; i < count; i++)
        text_add_json(&joined, texts[i]);
    XXH128_hash_t hash = XXH3_128bits(joined.bytes, joined.length);
    text_free(&joined);
    unsigned long long high = hash.high64, low = hash.low64;
    /* Version 8 is the one set aside for UUIDs of an application's own making. */
    return arena_format(arena, "%08llx-%04llx-8%03llx-%04llx-%012llx", high >> 32, high >> 16 & 0xFFFF,
                        high & 0xFFF, 0x8000 | (low >> 48 & 0x3FFF), low & 0xFFFFFFFFFFFF);
}

static const char *either(const char *text, const char *fallback) {
    return text ? text : fallback;
}

/* A host or device is the same one in any letter case and spacing. */
static const char *folded(Importer *importer, const char *name) {
    char *copy = utf8_plain_spaces(arena_text(&importer->scratch, either(name, ""))), *end = copy;
    for (const char *letter = copy; *letter; letter++)
        if (*letter != ' ')
            *end++ = (char)tolower((unsigned char)*letter);
    *end = '\0';
    return copy;
}

/* The list's own spelling of `word`, which may be in any letter case; nullptr where it is not listed. */
static const char *listed(Importer *importer, const char *word, const char *list) {
    Strings words = text_split(&importer->scratch, list, ",");
    for (size_t i = 0; word && i < words.count; i++)
        if (strcasecmp(word, words.items[i]) == 0)
            return words.items[i];
    return nullptr;
}

static void complete_run(Importer *importer, RunRecord *run) {
    const ImportOptions *options = &importer->options;
    const char *own_label = either(run->label, "");
    run->label = either(options->label, own_label);
    run->host = either(run->host, either(options->host, ""));
    run->started_at = either(run->started_at, options->started_at);
    if (!run->started_at)
        importer_refuse(importer, "started_at is empty");
    if (!run->source)
        run->source =
            arena_format(&importer->scratch, "%s%s", run->origin == ORIGIN_MEASURED ? "clsweep: " : "",
                         either(options->source, importer->base_name));
    run->origin = ORIGIN_IMPORTED;
    const char *identity[] = {folded(importer, run->host), run->label,
                              run->uuid ? run->uuid : run->started_at};
    if (!run->uuid || !text_equal(run->label, own_label)) /* under another label it is another run */
        run->uuid = complete_uuid(&importer->scratch, identity, COUNT_OF(identity));
}

static void complete_device(Importer *importer, Row *row) {
    DeviceRecord *device = &row->device;
    device->name = either(device->name, importer->options.device);
    if (!device->name)
        importer_refuse(importer, "no device is named; --device NAME supplies one");
    device->type = either(listed(importer, device->type, "cpu, gpu, accelerator, other"), device->type);
    const char *identity[] = {folded(importer, row->run.host), folded(importer, device->platform),
                              folded(importer, device->name)};
    if (!device->device_id)
        device->device_id = complete_uuid(&importer->scratch, identity, COUNT_OF(identity));
    device->hardware_id = either(device->hardware_id, device->device_id);
}

/* pandas writes 64 back as 64.0 when its column has a gap. */
static const char *launch_size(Importer *importer, const char *text) {
    return text && text_ends_with(text, ".0") ? arena_bytes(&importer->scratch, text, strlen(text) - 2)
                                              : text;
}

static void complete_names(Importer *importer, Row *row) {
    ProblemRecord *problem = &row->problem;
    if (!problem->benchmark)
        importer_refuse(importer, "benchmark is empty");
    const char *slash = strchr(problem->benchmark, '/');
    if (!problem->suite && slash && slash > problem->benchmark && slash[1]) {
        problem->suite =
            arena_bytes(&importer->scratch, problem->benchmark, (size_t)(slash - problem->benchmark));
        problem->benchmark = slash + 1;
    }
    problem->suite = either(problem->suite, "imported");
    problem->size = either(problem->size, "{}");
    row->trial.config = either(row->trial.config, "{}");
    row->trial.local_size = either(launch_size(importer, row->trial.local_size), "");
    row->trial.global_size = launch_size(importer, row->trial.global_size);
}

/* A rate beside a time gives the work; a rate alone is kept as it was published. */
static void complete_work(Row *row) {
    ProblemRecord *problem = &row->problem;
    TrialRecord *trial = &row->trial;
    bool states_work = !isnan(problem->bytes) || !isnan(problem->flops) || !isnan(problem->items);
    if (!states_work && problem->headline == HEADLINE_TIME)
        problem->headline = row->gflop_per_s > 0 ? HEADLINE_FLOPS
                            : row->gb_per_s > 0  ? HEADLINE_BYTES
                                                 : HEADLINE_TIME;
    if (isnan(problem->bytes))
        problem->bytes = row->gb_per_s * trial->median_ns;
    if (isnan(problem->flops))
        problem->flops = row->gflop_per_s * trial->median_ns;
    if (!isnan(trial->median_ns))
        trial->published_rate = NAN;
    else if (isnan(trial->published_rate) && problem->headline == HEADLINE_BYTES)
        trial->published_rate = row->gb_per_s;
    else if (isnan(trial->published_rate) && problem->headline == HEADLINE_FLOPS)
        trial->published_rate = row->gflop_per_s;
    if (problem->headline == HEADLINE_ITEMS || problem->headline == HEADLINE_LATENCY)
        problem->item = either(problem->item, "item");
}

static void check_figures(Importer *importer, const Row *row) {
    const TrialRecord *trial = &row->trial;
    Headline headline = row->problem.headline;
    bool has_figure = !isnan(trial->median_ns) || !isnan(trial->published_rate);
    if (status_has_time(trial->status) && !has_figure)
        importer_refuse(importer,
                        "median_ns is empty; only a row whose status is a failure or 'skipped' has no time");
    if (!status_has_time(trial->status) && has_figure)
        importer_refuse(importer, "a row with the status '%s' cannot have a time",
                        status_name(trial->status));
    if (trial->median_ns <= 0 || trial->published_rate <= 0 || row->sample.time_ns <= 0)
        importer_refuse(importer, "a time or a rate must be above 0");
    if (trial->published_rate > 0 && (headline == HEADLINE_TIME || headline == HEADLINE_LATENCY))
        importer_refuse(importer, "published_rate needs the headline bytes, flops or items");
    if (trial->ci_low_ns > trial->median_ns * (1 + UPSERT_TOLERANCE) ||
        trial->ci_high_ns < trial->median_ns * (1 - UPSERT_TOLERANCE))
        importer_refuse(importer, "median_ns is outside ci_low_ns to ci_high_ns");
}

void complete_row(Importer *importer, Row *row) {
    complete_run(importer, &row->run);
    complete_device(importer, row);
    complete_names(importer, row);
    complete_work(row);
    check_figures(importer, row);
    row->sample.phase = either(row->sample.phase, "confirm");
    row->sample.batch = row->sample.batch ? row->sample.batch : 1;
}
