#include "formats/row_defaults.h"

#include <ctype.h>
#include <math.h>
#include <string.h>
#include <strings.h>

#include "base/utf8.h"
#include "formats/identity.h"
#include "store/imported_results.h"

static const char *text_or(const char *text, const char *fallback) {
    return text ? text : fallback;
}

/* Returns the name in lower case and without blanks, since neither changes which host or device is meant. */
static const char *fold_name(Importer *importer, const char *name) {
    char *copy = utf8_plain_spaces(arena_text(&importer->scratch, text_or(name, ""))), *end = copy;
    for (const char *letter = copy; *letter; letter++)
        if (*letter != ' ')
            *end++ = (char)tolower((unsigned char)*letter);
    *end = '\0';
    return copy;
}

/* Finds `word` in the list in any letter case. Returns the list's spelling of it, or nullptr. */
static const char *find_listed_word(Importer *importer, const char *word, const char *list) {
    Strings words = text_split(&importer->scratch, list, ",");
    for (size_t i = 0; word && i < words.count; i++)
        if (strcasecmp(word, words.items[i]) == 0)
            return words.items[i];
    return nullptr;
}

static void fill_run(Importer *importer, RunRecord *run) {
    const ImportOptions *options = &importer->options;
    const char *file_label = text_or(run->label, "");
    run->label = text_or(options->label, file_label);
    run->host = text_or(run->host, text_or(options->host, ""));
    run->started_at = text_or(run->started_at, options->started_at);
    if (!run->started_at)
        importer_refuse(importer, "started_at is empty");
    if (!run->source)
        run->source =
            arena_format(&importer->scratch, "%s%s", run->origin == ORIGIN_MEASURED ? "clsweep: " : "",
                         text_or(options->source, importer->base_name));
    run->origin = ORIGIN_IMPORTED;
    const char *identity[] = {fold_name(importer, run->host), run->label,
                              run->uuid ? run->uuid : run->started_at};
    /* A run that is imported under another label becomes another run. */
    if (!run->uuid || !text_equal(run->label, file_label))
        run->uuid = identity_uuid(&importer->scratch, identity, COUNT_OF(identity));
}

static void fill_device(Importer *importer, FlatRow *row) {
    DeviceRecord *device = &row->device;
    device->name = text_or(device->name, importer->options.device);
    if (!device->name)
        importer_refuse(importer, "no device is named; give one with --device NAME");
    device->type =
        text_or(find_listed_word(importer, device->type, "cpu, gpu, accelerator, other"), device->type);
    const char *identity[] = {fold_name(importer, row->run.host), fold_name(importer, device->platform),
                              fold_name(importer, device->name)};
    if (!device->device_id)
        device->device_id = identity_uuid(&importer->scratch, identity, COUNT_OF(identity));
    device->hardware_id = text_or(device->hardware_id, device->device_id);
}

/* pandas writes 64 back as 64.0 if its column has an empty cell. */
static const char *strip_point_zero(Importer *importer, const char *text) {
    return text && text_ends_with(text, ".0") ? arena_bytes(&importer->scratch, text, strlen(text) - 2)
                                              : text;
}

static void fill_names(Importer *importer, FlatRow *row) {
    ProblemRecord *problem = &row->problem;
    if (!problem->benchmark)
        importer_refuse(importer, "benchmark is empty");
    const char *slash = strchr(problem->benchmark, '/');
    if (!problem->suite && slash && slash > problem->benchmark && slash[1]) {
        problem->suite =
            arena_bytes(&importer->scratch, problem->benchmark, (size_t)(slash - problem->benchmark));
        problem->benchmark = slash + 1;
    }
    problem->suite = text_or(problem->suite, "imported");
    problem->size = text_or(problem->size, "{}");
    row->trial.config = text_or(row->trial.config, "{}");
    row->trial.local_size = text_or(strip_point_zero(importer, row->trial.local_size), "");
    row->trial.global_size = strip_point_zero(importer, row->trial.global_size);
}

/* Derives the work from a rate and a time. A rate without a time is kept as the published rate. */
static void fill_work(FlatRow *row) {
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
        problem->item = text_or(problem->item, "item");
}

static void check_times(Importer *importer, const FlatRow *row) {
    const TrialRecord *trial = &row->trial;
    Headline headline = row->problem.headline;
    bool has_time_or_rate = !isnan(trial->median_ns) || !isnan(trial->published_rate);
    if (status_has_time(trial->status) && !has_time_or_rate)
        importer_refuse(importer,
                        "median_ns is empty; only a row whose status is a failure or 'skipped' has no time");
    if (!status_has_time(trial->status) && has_time_or_rate)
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

void row_defaults_apply(Importer *importer, FlatRow *row) {
    fill_run(importer, &row->run);
    fill_device(importer, row);
    fill_names(importer, row);
    fill_work(row);
    check_times(importer, row);
    row->sample.phase = text_or(row->sample.phase, "confirm");
    row->sample.batch = row->sample.batch ? row->sample.batch : 1;
}
