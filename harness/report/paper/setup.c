#include "report/paper/setup.h"

#include <math.h>
#include <string.h>

#include "model/display.h"
#include "model/doubts.h"
#include "query/credits.h"
#include "query/device_name.h"

/* The distinct values found among the results that were measured into this database. */
typedef struct {
    Strings versions, days, clocks, checks, strategies, doubts;
    int64_t least_samples, most_samples;
    size_t count, unchecked;
} MethodFacts;

static void add_list(Text *out, Strings items, const char *between, const char *before_last) {
    for (size_t i = 0; i < items.count; i++)
        text_add(out, "%s%s", !i ? "" : i + 1 < items.count ? between : before_last, items.items[i]);
}

static void add_unless_empty(Arena *arena, Strings *list, const char *text) {
    if (text && *text)
        strings_add_distinct(arena, list, text);
}

/* Describes the device as it was in the run of `selected`, which need not be its latest. */
static const char *describe_device(Arena *arena, const SelectedResult *selected) {
    const DeviceRecord *device = selected->result.device;
    DeviceColumn column = *selected->column;
    column.device = device;
    const Setting *units = device_column_fact(arena, &column, "compute_units"),
                  *clock = device_column_fact(arena, &column, "clock_mhz"),
                  *memory = device_column_fact(arena, &column, "memory_bytes"),
                  *version = device_column_fact(arena, &column, "opencl_version");
    Strings facts = {};
    add_unless_empty(arena, &facts,
                     text_equal(device->type, "cpu")   ? "CPU"
                     : text_equal(device->type, "gpu") ? "GPU"
                                                       : device->type);
    if (units && units->number > 0)
        add_unless_empty(
            arena, &facts,
            arena_format(arena, "%s compute unit%s%s", units->text, units->number == 1 ? "" : "s",
                         clock && clock->number > 0 ? arena_format(arena, " at %s MHz", clock->text) : ""));
    if (memory && memory->number > 0)
        add_unless_empty(arena, &facts,
                         arena_format(arena, "%s of global memory", display_bytes(arena, memory->number)));
    Strings version_words = text_split(arena, version ? version->text : "", " ");
    if (version_words.count >= 2)
        add_unless_empty(arena, &facts,
                         arena_format(arena, "%s %s", version_words.items[0], version_words.items[1]));
    add_unless_empty(arena, &facts,
                     device->platform ? arena_format(arena, "platform %s", device->platform) : nullptr);
    add_unless_empty(arena, &facts,
                     device->driver ? arena_format(arena, "driver %s", device->driver) : nullptr);
    Text text = {};
    const char *full_name = device_name_model(arena, device->name);
    text_add(&text, "%s", full_name);
    if (!text_equal(column.short_name, device_name_short(arena, device->name)))
        text_add(&text, ", called %s here", column.short_name);
    text_add(&text, "%s", facts.count ? " (" : "");
    add_list(&text, facts, ", ", ", ");
    text_add(&text, "%s", facts.count ? ")" : "");
    return text_finish(&text, arena);
}

static bool is_measured_here(const SelectedResult *selected) {
    return !selected->column->is_imported && !selected->column->is_reference;
}

static void collect_method_facts(MethodFacts *method, Arena *arena, const SelectedResult *selected) {
    const Result *result = &selected->result;
    add_unless_empty(arena, &method->versions, result->run->clsweep_version);
    add_unless_empty(arena, &method->days, arena_format(arena, "%.10s", result->run->started_at));
    add_unless_empty(arena, &method->clocks, result->problem->clock);
    add_unless_empty(arena, &method->checks,
                     result->trial.status == STATUS_OK ? result->trial.checked : nullptr);
    for (const Setting *doubt = selected->doubts.items;
         doubt && doubt < selected->doubts.items + selected->doubts.count; doubt++)
        if (!text_equal(doubt->name, DOUBT_UNCHECKED))
            add_unless_empty(arena, &method->doubts,
                             arena_format(arena, "For %s/%s on %s, %s.", result->problem->suite,
                                          result->problem->benchmark, selected->column->short_name,
                                          doubt->text));
    add_unless_empty(arena, &method->strategies, result->problem->strategy);
    if (!method->count++ || result->trial.samples < method->least_samples)
        method->least_samples = result->trial.samples;
    if (result->trial.samples > method->most_samples)
        method->most_samples = result->trial.samples;
    method->unchecked += result->trial.status == STATUS_UNCHECKED;
}

/* Adds the phrase for each of `words`. `phrases` has pairs of a word and its phrase, and ends with nullptr.
 */
static void add_phrases(Text *out, Arena *arena, Strings words, const char *const *phrases) {
    Strings list = {};
    for (size_t i = 0; i < words.count; i++) {
        const char *const *phrase = phrases;
        while (*phrase && !text_equal(*phrase, words.items[i]))
            phrase += 2;
        add_unless_empty(arena, &list,
                         *phrase ? phrase[1] : arena_format(arena, "by the method '%s'", words.items[i]));
    }
    add_list(out, list, ", ", " or ");
}

static void add_method(Text *out, Arena *arena, const MethodFacts *method) {
    static const char *const searches[] = {
        "exhaustive", "by exhaustive search", "partial", "by a search that its time budget cut short",
        "auto",       "by adaptive search",   "random",  "by random search",
        "given",      "from a given list",    "shard",   "within one shard of a split search",
        nullptr};
    static const char *const checks[] = {
        "whole",     "in full on the host",
        "sampled",   "against a kernel whose answer the host verified at sampled indices",
        "reference", "in full against a reference kernel",
        "trusted",   "in full against a configuration known to be right",
        "verify",    "by the benchmark's own test",
        nullptr};
    static const char *const clocks[] = {
        "event", "with OpenCL profiling events that were checked against the host's clock", "host",
        "with the host's clock where an operation has no event", nullptr};
    if (method->strategies.count) {
        text_add(out,
                 " For each benchmark, size and device, the launch sizes and code variants were chosen ");
        add_phrases(out, arena, method->strategies, searches);
        text_add(out, ".");
    }
    if (method->unchecked < method->count) {
        text_add(out, " Outputs were checked%s", method->checks.count ? " " : "");
        add_phrases(out, arena, method->checks, checks);
        text_add(out, "%s", method->unchecked ? "," : ".");
    }
    if (method->unchecked)
        text_add(out, " %s %zu of the %zu results unchecked.",
                 method->unchecked < method->count ? "which leaves" : "We left", method->unchecked,
                 method->count);
    if (method->clocks.count) {
        text_add(out, " Times were taken ");
        add_phrases(out, arena, method->clocks, clocks);
        text_add(out, ", and warm-up launches were dropped.");
    }
    text_add(out, " We report the fastest configuration's median over %lld",
             (long long)method->least_samples);
    if (method->most_samples > method->least_samples)
        text_add(out, " to %lld", (long long)method->most_samples);
    text_add(out, " samples, and the 95%% confidence interval of that median. A GB is a billion bytes.");
    for (size_t i = 0; i < method->doubts.count; i++)
        text_add(out, " %s", method->doubts.items[i]);
}

static void add_opening(Text *out, const MethodFacts *method, Strings devices) {
    const char *first = *method->days.items, *last = first;
    for (size_t i = 0; i < method->days.count; i++) {
        first = strcmp(method->days.items[i], first) < 0 ? method->days.items[i] : first;
        last = strcmp(method->days.items[i], last) > 0 ? method->days.items[i] : last;
    }
    text_add(out, "We measured with clsweep%s", method->versions.count ? " " : "");
    add_list(out, method->versions, ", ", " and ");
    text_add(out, "%s%s%s%s, on ", first == last ? " on " : " from ", first, first == last ? "" : " to ",
             first == last ? "" : last);
    add_list(out, devices, "; ", devices.count > 2 ? "; and " : " and ");
    text_add(out, ".");
}

const char *setup_paragraph(const Selection *selection) {
    Arena *arena = selection->arena;
    MethodFacts method = {};
    for (const BenchmarkGroup *benchmark = selection->benchmark_groups;
         benchmark && benchmark < selection->benchmark_groups + selection->benchmark_count; benchmark++)
        for (const SelectedResult *selected = benchmark->results;
             selected && selected < benchmark->results + benchmark->count; selected++)
            if (is_measured_here(selected) && selected->is_featured && !selected->absence)
                collect_method_facts(&method, arena, selected);
    SelectedResults device_runs = selection_device_runs(selection);
    Strings measured = {}, imported = {}, credits = credits_of(arena, device_runs);
    for (size_t i = 0; i < device_runs.count; i++)
        add_unless_empty(arena, is_measured_here(device_runs.items[i]) ? &measured : &imported,
                         describe_device(arena, device_runs.items[i]));
    Text out = {};
    if (method.days.items) {
        add_opening(&out, &method, measured);
        add_method(&out, arena, &method);
    } else if (measured.count) {
        text_add(&out, "No selected benchmark has a result that was measured here.");
    }
    if (imported.count) {
        text_add(&out, "%sFigures from elsewhere are for ", out.length ? " " : "");
        add_list(&out, imported, "; ", imported.count > 2 ? "; and " : " and ");
        text_add(&out, ". ");
        add_list(&out, credits, " ", " ");
    }
    return text_finish(&out, arena);
}
