/* Google Benchmark's JSON. The repetitions of one benchmark are the samples of one result. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "formats/cell.h"
#include "formats/readers.h"
#include "stats/robust.h"
#include "stats/summary.h"

typedef struct {
    const OldJson *json;
    const char *name; /* without an aggregate's suffix */
    const char *aggregate;
    size_t number, group; /* its place in the file, from 1, and that of the first entry of its name */
} Entry;

static Entry entry_from(Importer *importer, const OldJson *json) {
    static const char *const aggregates[] = {"mean", "median", "stddev", "cv", "BigO", "RMS"};
    Entry entry = {json, old_json_text(json, "run_name"), old_json_text(json, "aggregate_name"),
                   ++importer->record, 0};
    const char *name = old_json_text(json, "name");
    if (!name)
        importer_refuse(importer, "the benchmark has no name");
    /* Before version 1.5 only the name told. */
    const char *suffix = entry.name || old_json_member(json, "run_type") ? nullptr : strrchr(name, '_');
    for (size_t i = 0; suffix && i < COUNT_OF(aggregates); i++)
        if (text_equal(suffix + 1, aggregates[i]))
            entry.aggregate = aggregates[i];
    if (!entry.name)
        entry.name =
            suffix && entry.aggregate ? arena_bytes(&importer->arena, name, (size_t)(suffix - name)) : name;
    return entry;
}

static int by_group(const void *left, const void *right) {
    const Entry *one = left, *other = right;
    int order = one->group == other->group  ? strcmp(one->name, other->name)
                : one->group > other->group ? 1
                                            : -1;
    return order ? order : (one->number > other->number) - (one->number < other->number);
}

/* Repetitions may be interleaved. This brings them together, and otherwise keeps the file's order. */
static void gather_groups(Entry *entries, size_t count) {
    qsort(entries, count, sizeof *entries, by_group);
    for (size_t i = 0; i < count; i++)
        entries[i].group =
            i && text_equal(entries[i].name, entries[i - 1].name) ? entries[i - 1].group : entries[i].number;
    qsort(entries, count, sizeof *entries, by_group);
}

static double time_of(Importer *importer, const Entry *entry) {
    static const char *const units[] = {"ns", "us", "ms", "s"};
    const char *unit = old_json_text(entry->json, "time_unit");
    double time = old_json_number(entry->json, "real_time");
    importer->record = entry->number;
    if (!isfinite(time) || time < 0)
        importer_refuse(importer, "real_time of '%.80s' must be a number that is not negative", entry->name);
    for (size_t i = 0; i < COUNT_OF(units); i++)
        if (text_equal(unit ? unit : "ns", units[i]))
            return time * pow(1000, (double)i);
    importer_refuse(importer, "time_unit is '%.40s', but must be ns, us, ms or s", unit);
}

static bool is_count(const char *text) {
    text += *text == '-';
    return *text && !text[strspn(text, "0123456789")];
}

/* "BM_copy/1024/threads:2/real_time" is BM_copy/real_time at n=1024 threads=2. */
static void set_names(Importer *importer, Row *row, const char *name) {
    Strings parts = text_split(&importer->scratch, name, "/");
    Text benchmark = {}, size = {};
    for (size_t i = 0, unnamed = 0; i < parts.count; i++) {
        const char *part = parts.items[i], *colon = strchr(part, ':');
        if (i && is_count(part) && unnamed++)
            text_add(&size, " n%zu=%s", unnamed, part);
        else if (i && is_count(part))
            text_add(&size, " n=%s", part);
        else if (i && colon && is_count(colon + 1) && !strpbrk(part, " ,;={"))
            text_add(&size, " %.*s=%s", (int)(colon - part), part, colon + 1);
        else
            text_add(&benchmark, "%s%s", i ? "/" : "", part);
    }
    row->problem.suite = "gbench";
    row->problem.benchmark = text_finish(&benchmark, &importer->arena);
    cell_read(importer, row, row_column_named("size"), text_finish(&size, &importer->scratch));
    row->problem.size = arena_text(&importer->arena, row->problem.size);
}

/* `clsweep export --format gbench` adds the columns that the format has no place for. */
static void read_own_columns(Importer *importer, Row *row, const OldJson *object) {
    for (const OldJson *member = object ? object->first : nullptr; member; member = member->next) {
        const Column *column = member->key && member->text && text_starts_with(member->key, "clsweep_")
                                   ? row_column_named(member->key + strlen("clsweep_"))
                                   : nullptr;
        if (column)
            cell_read(importer, row, column, member->text);
    }
}

static bool read_failure(Row *row, const OldJson *json) {
    bool has_failed = text_equal(old_json_text(json, "error_occurred"), "true");
    if (!has_failed && !text_equal(old_json_text(json, "skipped"), "true"))
        return false;
    row->trial.status = has_failed ? STATUS_LAUNCH_ERROR : STATUS_SKIPPED;
    row->trial.message = old_json_text(json, has_failed ? "error_message" : "skip_message");
    return true;
}

/* The repetitions; where only aggregates were reported, their median, else their mean. */
static size_t choose_timed(Entry *group, size_t count) {
    static const char *const preferred[] = {nullptr, "median", "mean"};
    size_t chosen = 0;
    for (size_t kind = 0; kind < COUNT_OF(preferred) && !chosen; kind++)
        for (size_t i = 0; i < count; i++)
            if (text_equal(group[i].aggregate, preferred[kind]))
                group[chosen++] = group[i];
    return chosen;
}

/* Google Benchmark divides its counters by the processor's time, unless the name says otherwise. */
static double rate_time_of(Importer *importer, const Entry *entry) {
    Strings parts = text_split(&importer->scratch, entry->name, "/");
    double real_ns = time_of(importer, entry),
           share = old_json_number(entry->json, "cpu_time") / old_json_number(entry->json, "real_time");
    return text_is_among(parts, "real_time") || text_is_among(parts, "manual_time") || isnan(share)
               ? real_ns
               : real_ns * share;
}

/* The work of one iteration, from a counter that is a rate. */
static double work_of(Importer *importer, const Entry *group, size_t count, const char *name) {
    double *values = ARENA_NEW(&importer->scratch, double, count);
    for (size_t i = 0; i < count; i++) {
        values[i] = old_json_number(group[i].json, name) * rate_time_of(importer, &group[i]) / 1e9;
        if (!(values[i] > 0))
            return NAN;
    }
    return median_of(values, count);
}

static void set_figures(Importer *importer, Row *row, const Entry *group, size_t count) {
    double *times_ns = ARENA_NEW(&importer->scratch, double, count);
    for (size_t i = 0; i < count; i++) {
        times_ns[i] = time_of(importer, &group[i]);
        if (times_ns[i] == 0) {
            row->trial.status = STATUS_BAD_TIMER;
            row->trial.message = "real_time is 0";
            return;
        }
    }
    Summary summary = summary_of(times_ns, count);
    double repetitions = old_json_number(group->json, "repetitions");
    row->trial.samples =
        group->aggregate && repetitions >= 1 && repetitions < 1e9 ? (int64_t)repetitions : (int64_t)count;
    row->trial.median_ns = summary.median_ns;
    row->trial.ci_low_ns = summary.low_ns;
    row->trial.ci_high_ns = summary.high_ns;
    row->problem.bytes = work_of(importer, group, count, "bytes_per_second");
    row->problem.items = work_of(importer, group, count, "items_per_second");
    row->problem.headline = row->problem.bytes > 0   ? HEADLINE_BYTES
                            : row->problem.items > 0 ? HEADLINE_ITEMS
                                                     : HEADLINE_TIME;
}

static void read_group(Importer *importer, Row row, Entry *group, size_t count) {
    bool has_failed = false;
    for (size_t i = 0; i < count && !has_failed; i++)
        has_failed = read_failure(&row, group[i].json);
    importer->record = group->number;
    set_names(importer, &row, group->name);
    count = has_failed ? 1 : choose_timed(group, count);
    if (count && !has_failed)
        set_figures(importer, &row, group, count);
    for (size_t i = 0; i < count; i++) {
        Row sample = row;
        read_own_columns(importer, &sample, group[i].json);
        if (status_has_time(row.trial.status) && count > 1)
            sample.sample.time_ns = time_of(importer, &group[i]);
        importer_add(importer, sample);
    }
}

static Row row_from_context(Importer *importer, const OldJson *context) {
    const ImportOptions *options = &importer->options;
    Row row = row_blank();
    const char *date = old_json_text(context, "date");
    cell_read(importer, &row, row_column_named("started_at"), date ? date : "");
    row.run.started_at = arena_text(&importer->arena, row.run.started_at);
    row.run.host = old_json_text(context, "host_name");
    row.run.source = arena_format(&importer->arena, "Google Benchmark: %s",
                                  options->source ? options->source : importer->base_name);
    /* The format names no device, so the machine stands for it. */
    row.device.name = options->device ? options->device : row.run.host ? row.run.host : options->host;
    row.device.name = row.device.name && *row.device.name ? row.device.name : "unnamed";
    row.problem.clock = "host";
    row.trial.status = STATUS_UNCHECKED;
    return row;
}

bool read_gbench(Importer *importer, const OldJson *root) {
    if (!old_json_member(root, "benchmarks"))
        return false;
    importer->options.notation.decimal_mark = '.';
    Row row = row_from_context(importer, old_json_member(root, "context"));
    Entry *entries = nullptr;
    size_t count = 0;
    for (const OldJson *json = old_json_first(root, "benchmarks"); json; json = json->next)
        *ARENA_PUSH(&importer->arena, entries, count) = entry_from(importer, json);
    if (entries)
        gather_groups(entries, count);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && text_equal(entries[end].name, entries[first].name))
            end++;
        read_group(importer, row, entries + first, end - first);
    }
    return true;
}
