#include "formats/read_gbench.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "formats/json_reader.h"
#include "formats/parse_column.h"
#include "formats/row_store.h"
#include "stats/median.h"
#include "stats/summary.h"

typedef struct {
    const Json *json;
    const char *name;      /* without an aggregate's suffix */
    const char *aggregate; /* such as "median"; nullptr for a repetition */
    size_t number;         /* its position in the file, from 1 */
    size_t group;          /* the number of the first entry that has the same name */
} GbenchEntry;

static GbenchEntry read_entry(Importer *importer, const Json *json) {
    static const char *const aggregates[] = {"mean", "median", "stddev", "cv", "BigO", "RMS"};
    GbenchEntry entry = {json, json_reader_text(&importer->arena, json, "run_name"),
                         json_text(json, "aggregate_name"), ++importer->record, 0};
    const char *name = json_reader_text(&importer->arena, json, "name");
    if (!name)
        importer_refuse(importer, "the benchmark has no name");
    /* Before version 1.5, only the name's suffix showed that an entry is an aggregate. */
    const char *suffix = entry.name || json_member(json, "run_type") ? nullptr : strrchr(name, '_');
    for (size_t i = 0; suffix && i < COUNT_OF(aggregates); i++)
        if (text_equal(suffix + 1, aggregates[i]))
            entry.aggregate = aggregates[i];
    if (!entry.name)
        entry.name =
            suffix && entry.aggregate ? arena_bytes(&importer->arena, name, (size_t)(suffix - name)) : name;
    return entry;
}

static int compare_by_group(const void *left, const void *right) {
    const GbenchEntry *one = left, *other = right;
    int order = one->group == other->group  ? strcmp(one->name, other->name)
                : one->group > other->group ? 1
                                            : -1;
    return order ? order : (one->number > other->number) - (one->number < other->number);
}

/* Repetitions may be interleaved with other benchmarks. This makes them adjacent, and otherwise keeps the
 * file's order. */
static void group_repetitions(GbenchEntry *entries, size_t count) {
    qsort(entries, count, sizeof *entries, compare_by_group);
    for (size_t i = 0; i < count; i++)
        entries[i].group =
            i && text_equal(entries[i].name, entries[i - 1].name) ? entries[i - 1].group : entries[i].number;
    qsort(entries, count, sizeof *entries, compare_by_group);
}

static double real_time_ns(Importer *importer, const GbenchEntry *entry) {
    static const char *const units[] = {"ns", "us", "ms", "s"};
    const char *unit = json_text(entry->json, "time_unit");
    double time = json_number(entry->json, "real_time");
    importer->record = entry->number;
    if (!isfinite(time) || time < 0)
        importer_refuse(importer, "real_time of '%.80s' must be a number that is not negative", entry->name);
    for (size_t i = 0; i < COUNT_OF(units); i++)
        if (text_equal(unit ? unit : "ns", units[i]))
            return time * pow(1000, (double)i);
    importer_refuse(importer, "time_unit is '%.40s', but must be ns, us, ms or s", unit);
}

static bool is_integer(const char *text) {
    text += *text == '-';
    return *text && !text[strspn(text, "0123456789")];
}

/* Splits a name: "BM_copy/1024/threads:2/real_time" is the benchmark BM_copy/real_time at n=1024 threads=2.
 */
static void set_names(Importer *importer, FlatRow *row, const char *name) {
    Strings parts = text_split(&importer->scratch, name, "/");
    Text benchmark = {}, size = {};
    for (size_t i = 0, unnamed = 0; i < parts.count; i++) {
        const char *part = parts.items[i], *colon = strchr(part, ':');
        if (i && is_integer(part) && unnamed++)
            text_add(&size, " n%zu=%s", unnamed, part);
        else if (i && is_integer(part))
            text_add(&size, " n=%s", part);
        else if (i && colon && is_integer(colon + 1) && !strpbrk(part, " ,;={"))
            text_add(&size, " %.*s=%s", (int)(colon - part), part, colon + 1);
        else
            text_add(&benchmark, "%s%s", i ? "/" : "", part);
    }
    row->problem.suite = "gbench";
    row->problem.benchmark = text_finish(&benchmark, &importer->arena);
    parse_column(importer, row, flat_row_find_column("size"), text_finish(&size, &importer->scratch));
    row->problem.size = arena_text(&importer->arena, row->problem.size);
}

/* Reads the members clsweep_COLUMN, which `clsweep export --format gbench` adds to each entry. */
static void read_clsweep_columns(Importer *importer, FlatRow *row, const Json *entry) {
    Strings keys = json_keys(&importer->scratch, entry);
    for (size_t i = 0; i < keys.count; i++) {
        if (!text_starts_with(keys.items[i], "clsweep_"))
            continue;
        const FlatColumn *column = flat_row_find_column(keys.items[i] + strlen("clsweep_"));
        const char *text = json_reader_text(&importer->scratch, entry, keys.items[i]);
        if (column && text)
            parse_column(importer, row, column, text);
    }
}

static bool read_failure(FlatRow *row, const Json *json) {
    bool has_failed = text_equal(json_text(json, "error_occurred"), "true");
    if (!has_failed && !text_equal(json_text(json, "skipped"), "true"))
        return false;
    row->trial.status = has_failed ? STATUS_LAUNCH_ERROR : STATUS_SKIPPED;
    row->trial.message = json_text(json, has_failed ? "error_message" : "skip_message");
    return true;
}

/* Moves the entries that give the times to the front, and returns their count. These are the repetitions or,
 * if only aggregates were reported, the median or else the mean. */
static size_t select_timed_entries(GbenchEntry *group, size_t count) {
    static const char *const preferred[] = {nullptr, "median", "mean"};
    size_t chosen = 0;
    for (size_t kind = 0; kind < COUNT_OF(preferred) && !chosen; kind++)
        for (size_t i = 0; i < count; i++)
            if (text_equal(group[i].aggregate, preferred[kind]))
                group[chosen++] = group[i];
    return chosen;
}

/* Returns the time that Google Benchmark divided its counters by: the CPU time, unless the name says
 * otherwise. */
static double counter_time_ns(Importer *importer, const GbenchEntry *entry) {
    Strings parts = text_split(&importer->scratch, entry->name, "/");
    double real_ns = real_time_ns(importer, entry),
           cpu_fraction = json_number(entry->json, "cpu_time") / json_number(entry->json, "real_time");
    return text_is_among(parts, "real_time") || text_is_among(parts, "manual_time") || isnan(cpu_fraction)
               ? real_ns
               : real_ns * cpu_fraction;
}

/* Returns the work of one iteration, from the counter `name`, which is a rate. Returns NAN if an entry lacks
 * it. */
static double work_per_iteration(Importer *importer, const GbenchEntry *group, size_t count,
                                 const char *name) {
    double *values = ARENA_NEW(&importer->scratch, double, count);
    for (size_t i = 0; i < count; i++) {
        values[i] = json_number(group[i].json, name) * counter_time_ns(importer, &group[i]) / 1e9;
        if (!(values[i] > 0))
            return NAN;
    }
    return median_of(values, count);
}

static void set_times(Importer *importer, FlatRow *row, const GbenchEntry *group, size_t count) {
    double *times_ns = ARENA_NEW(&importer->scratch, double, count);
    for (size_t i = 0; i < count; i++) {
        times_ns[i] = real_time_ns(importer, &group[i]);
        if (times_ns[i] == 0) {
            row->trial.status = STATUS_BAD_TIMER;
            row->trial.message = "real_time is 0";
            return;
        }
    }
    Summary summary = summary_of(times_ns, count);
    double repetitions = json_number(group->json, "repetitions");
    row->trial.samples =
        group->aggregate && repetitions >= 1 && repetitions < 1e9 ? (int64_t)repetitions : (int64_t)count;
    row->trial.median_ns = summary.median_ns;
    row->trial.ci_low_ns = summary.low_ns;
    row->trial.ci_high_ns = summary.high_ns;
    row->problem.bytes = work_per_iteration(importer, group, count, "bytes_per_second");
    row->problem.items = work_per_iteration(importer, group, count, "items_per_second");
    row->problem.headline = row->problem.bytes > 0   ? HEADLINE_BYTES
                            : row->problem.items > 0 ? HEADLINE_ITEMS
                                                     : HEADLINE_TIME;
}

static void read_group(Importer *importer, FlatRow row, GbenchEntry *group, size_t count) {
    bool has_failed = false;
    for (size_t i = 0; i < count && !has_failed; i++)
        has_failed = read_failure(&row, group[i].json);
    importer->record = group->number;
    set_names(importer, &row, group->name);
    count = has_failed ? 1 : select_timed_entries(group, count);
    if (count && !has_failed)
        set_times(importer, &row, group, count);
    for (size_t i = 0; i < count; i++) {
        FlatRow sample = row;
        read_clsweep_columns(importer, &sample, group[i].json);
        if (status_has_time(row.trial.status) && count > 1)
            sample.sample.time_ns = real_time_ns(importer, &group[i]);
        row_store_add(importer, sample);
    }
}

static FlatRow row_from_context(Importer *importer, const Json *context) {
    const ImportOptions *options = &importer->options;
    FlatRow row = flat_row_empty();
    const char *date = json_reader_text(&importer->arena, context, "date");
    parse_column(importer, &row, flat_row_find_column("started_at"), date ? date : "");
    row.run.started_at = arena_text(&importer->arena, row.run.started_at);
    row.run.host = json_reader_text(&importer->arena, context, "host_name");
    row.run.source = arena_format(&importer->arena, "Google Benchmark: %s",
                                  options->source ? options->source : importer->base_name);
    /* The format names no device, so the host's name is used in its place. */
    row.device.name = options->device ? options->device : row.run.host ? row.run.host : options->host;
    row.device.name = row.device.name && *row.device.name ? row.device.name : "unnamed";
    row.problem.clock = "host";
    row.trial.status = STATUS_UNCHECKED;
    return row;
}

bool read_gbench(Importer *importer, const Json *root) {
    const Json *benchmarks = json_member(root, "benchmarks");
    if (json_kind(benchmarks) != JSON_ARRAY)
        return false;
    importer->options.locale.decimal_mark = '.';
    FlatRow row = row_from_context(importer, json_member(root, "context"));
    GbenchEntry *entries = nullptr;
    size_t count = 0;
    for (size_t i = 0; i < json_count(benchmarks); i++)
        *ARENA_PUSH(&importer->arena, entries, count) = read_entry(importer, json_item(benchmarks, i));
    if (entries)
        group_repetitions(entries, count);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && text_equal(entries[end].name, entries[first].name))
            end++;
        read_group(importer, row, entries + first, end - first);
    }
    return true;
}
