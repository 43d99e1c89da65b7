#include "report/regression/comparison_write.h"

#include <math.h>
#include <string.h>

#include "base/json.h"
#include "model/display.h"
#include "model/doubts.h"
#include "model/settings.h"
#include "query/gate.h"
#include "report/text/escape.h"
#include "report/text/table.h"

static bool has_different_sizes(const ComparisonRow *row) {
    return row->first && row->second && !text_equal(row->first->size_text, row->second->size_text);
}

static bool is_compared_by_rate(const ComparisonRow *row) {
    return has_different_sizes(row) ||
           (row->first && row->second &&
            isnan(row->first->result.trial.median_ns + row->second->result.trial.median_ns));
}

/* Returns the time of one side of `row`, or its rate where the two times cannot be compared. */
static const char *format_side(const Comparison *comparison, const ComparisonRow *row,
                               const SelectedResult *side) {
    Arena *arena = comparison->arena;
    if (!side || side->absence)
        return "-";
    if (!text_equal(side->rate.unit, "ns") &&
        (comparison->metric || is_compared_by_rate(row) || isnan(side->result.trial.median_ns)))
        return arena_format(arena, "%s %s", display_number(arena, side->rate.value, 3), side->rate.unit);
    return display_time(arena, side->result.trial.median_ns);
}

static const char *format_ratio(Arena *arena, double ratio) {
    return ratio >= 0.1 && ratio < 10 ? arena_format(arena, "%.3f", ratio) : display_number(arena, ratio, 3);
}

static bool is_from_one_process(TimeRatio ratio) {
    return !isnan(ratio.ratio) && isnan(ratio.p_value);
}

/* Returns the geometric mean as a row. Its outputs differ if those of any row do. */
static ComparisonRow make_mean_row(const DevicePair *pair) {
    ComparisonRow mean = {.time_ratio = pair->mean};
    for (size_t i = 0; i < pair->count && !mean.outputs; i++)
        mean.outputs = pair->rows[i].outputs;
    return mean;
}

/* Adds the last three cells of a row: its ratio, interval and verdict. */
static void add_ratio_cells(Table *table, const Comparison *comparison, const ComparisonRow *row) {
    Arena *arena = comparison->arena;
    TimeRatio ratio = row->time_ratio;
    table_add(table, format_ratio(arena, ratio.ratio));
    if (isnan(ratio.low))
        table_add(table, "-");
    else
        table_add_format(table, "%s to %s%s", format_ratio(arena, ratio.low), format_ratio(arena, ratio.high),
                         is_from_one_process(ratio) ? " ?" : "");
    table_add(table, comparison_verdict(comparison, row));
}

static Table make_table(const Comparison *comparison, const DevicePair *pair, bool is_markdown) {
    Arena *arena = comparison->arena;
    Table table = {arena, .alignment = "llrrrll", .keeps_empty_columns = is_markdown};
    const Metric *metric = comparison->metric;
    table_add_heading(&table, "benchmark|size|A|B");
    table_add_format(&table, "%s %s", metric ? comparison->metric_name : "time",
                     metric && metric->better == BETTER_HIGHER ? "A/B" : "B/A");
    table_add_heading(&table, "95% interval|verdict");
    for (size_t i = 0; i < pair->count; i++) {
        const ComparisonRow *row = &pair->rows[i];
        table_add(&table, row->benchmark_group->name);
        if (has_different_sizes(row))
            table_add_format(&table, "%s vs %s", row->first->size_text, row->second->size_text);
        else
            table_add(&table, (row->first ? row->first : row->second)->size_text);
        table_add(&table, format_side(comparison, row, row->first));
        table_add(&table, format_side(comparison, row, row->second));
        add_ratio_cells(&table, comparison, row);
    }
    if (pair->ratio_count) {
        ComparisonRow mean = make_mean_row(pair);
        table_add(&table, "geometric mean");
        for (size_t i = 0; i < 3; i++)
            table_add(&table, nullptr);
        add_ratio_cells(&table, comparison, &mean);
    }
    return table;
}

static const char *describe_side(Arena *arena, const char *name, const DeviceColumn *column) {
    return arena_format(arena, "%s (run %lld, %s, %s)", name, (long long)column->run->id,
                        column->device->name, run_origin_names[column->run->origin]);
}

static bool needs_footnote(const Comparison *comparison) {
    for (size_t i = 0; i < comparison->count; i++)
        if (comparison->items[i].ratio_count && is_from_one_process(comparison->items[i].mean))
            return true;
    return false;
}

/* Adds nothing where `detail` is nullptr. */
static void add_note(Arena *arena, Strings *notes, const ComparisonRow *row, const char *what,
                     const char *detail) {
    if (detail)
        *ARENA_PUSH(arena, notes->items, notes->count) =
            arena_format(arena, "%s: %s: %s.", comparison_row_name(arena, row), what, detail);
}

static void add_side_notes(const Comparison *comparison, Strings *notes, const ComparisonRow *row,
                           const SelectedResult *side, const char *where) {
    if (!side)
        return;
    if (side->absence && status_is_fault(side->result.trial.status) && comparison->is_interleaved)
        add_note(comparison->arena, notes, row, where, side->result.trial.message);
    for (size_t i = 0; i < side->doubts.count; i++)
        if (!text_equal(side->doubts.items[i].name, DOUBT_UNCHECKED))
            add_note(comparison->arena, notes, row, where, side->doubts.items[i].text);
}

/* Returns a sentence for each failure, doubt and difference in the data, which the table has no room for. */
static Strings collect_notes(const Comparison *comparison, const DevicePair *pair) {
    Arena *arena = comparison->arena;
    Strings notes = {};
    for (const ComparisonRow *row = pair->rows; row && row < pair->rows + pair->count; row++) {
        add_note(arena, &notes, row, "the inputs differ", row->inputs);
        add_note(arena, &notes, row, "the outputs differ", row->outputs);
        if (!isnan(row->time_ratio.ratio) &&
            !row->first->result.problem->outputs != !row->second->result.problem->outputs)
            add_note(arena, &notes, row, "the outputs were not compared", "only one side has recorded them");
        add_side_notes(comparison, &notes, row, row->first, "in A");
        add_side_notes(comparison, &notes, row, row->second, "in B");
    }
    return notes;
}

static void write_sentences(Text *out, Arena *arena, Strings sentences, bool is_markdown) {
    for (size_t i = 0; i < sentences.count; i++)
        text_add(out, "%s%s%s\n", i ? "" : "\n", is_markdown ? "- " : "",
                 (is_markdown ? escape_markdown : escape_line)(arena, sentences.items[i]));
}

static void write_text_or_markdown(Text *out, const Comparison *comparison, bool is_markdown) {
    Arena *arena = comparison->arena;
    char *(*escape)(Arena *, const char *) = is_markdown ? escape_markdown : escape_line;
    const char *bullet = is_markdown ? "- " : "";
    for (const DevicePair *pair = comparison->items; pair < comparison->items + comparison->count; pair++) {
        text_add(out, "%s%sA: %s\n%sB: %s\n\n", pair == comparison->items ? "" : "\n", bullet,
                 escape(arena, describe_side(arena, comparison->first_name, pair->first)), bullet,
                 escape(arena, describe_side(arena, comparison->second_name, pair->second)));
        Table table = make_table(comparison, pair, is_markdown);
        if (is_markdown)
            table_write(out, &table, TABLE_MARKDOWN);
        else
            table_write_terminal(out, &table, 2);
        write_sentences(out, arena, collect_notes(comparison, pair), is_markdown);
    }
    if (needs_footnote(comparison) && comparison->metric && !comparison->metric->work)
        text_add(out,
                 "\nThe uncertainty of this metric is known only from three or more runs with one label.\n");
    else if (needs_footnote(comparison))
        text_add(out,
                 "\nWhere a side has only one process, the uncertainty between processes is unknown, and an "
                 "interval marked ? is too narrow. 'clsweep nightly --label NAME' measures in several.\n");
    write_sentences(out, arena, gate_of(comparison).reasons, is_markdown);
}

/* Returns "blur/blur" for a benchmark that an A/B run has stored in the suite "blur@A" or "blur@B". */
static const char *name_without_side(Arena *arena, const SelectedResult *side) {
    const ProblemRecord *problem = side->result.problem;
    const char *suffix = strrchr(problem->suite, '@');
    size_t length = suffix ? (size_t)(suffix - problem->suite) : strlen(problem->suite);
    return arena_format(arena, "%.*s/%s", (int)length, problem->suite, problem->benchmark);
}

static void name_row_for_both_sides(Arena *arena, ComparisonRow *row) {
    const char *first = name_without_side(arena, row->first ? row->first : row->second),
               *second = name_without_side(arena, row->second ? row->second : row->first);
    BenchmarkGroup *renamed = ARENA_NEW(arena, BenchmarkGroup, 1);
    *renamed = *row->benchmark_group;
    renamed->name = text_equal(first, second) ? first : arena_format(arena, "%s vs %s", first, second);
    row->benchmark_group = renamed;
}

/* Returns a copy of an A/B run's comparison, in which a row is no longer named after side A alone. The gate's
 * sentences take their names from the rows too. JSON keeps the stored names, by which the results are found.
 */
static Comparison with_names_for_both_sides(const Comparison *comparison) {
    Arena *arena = comparison->arena;
    Comparison copy = *comparison;
    copy.items = ARENA_NEW(arena, DevicePair, copy.count);
    for (size_t i = 0; i < copy.count; i++) {
        DevicePair *pair = &copy.items[i];
        *pair = comparison->items[i];
        pair->rows = ARENA_NEW(arena, ComparisonRow, pair->count);
        for (size_t j = 0; j < pair->count; j++) {
            pair->rows[j] = comparison->items[i].rows[j];
            name_row_for_both_sides(arena, &pair->rows[j]);
        }
    }
    return copy;
}

static void add_json_ratio(Json *object, const Comparison *comparison, const ComparisonRow *row) {
    json_add_text(object, "verdict", comparison_verdict(comparison, row));
    json_add_number(object, "ratio", row->time_ratio.ratio);
    json_add_number(object, "ratio_low", row->time_ratio.low);
    json_add_number(object, "ratio_high", row->time_ratio.high);
}

static void add_json_side(Json *parent, Arena *arena, const char *key, const SelectedResult *side) {
    if (!side) {
        json_add(parent, key, nullptr);
        return;
    }
    const Result *result = &side->result;
    Json *object = json_add_object(parent, key);
    json_add_integer(object, "run_id", result->run->id);
    json_add_text(object, "origin", run_origin_names[result->run->origin]);
    json_add(object, "size", json_parse(arena, result->problem->size));
    json_add(object, "config", json_parse(arena, result->trial.config));
    json_add_text(object, "local_size", result->trial.local_size);
    json_add_number(object, "median_ns", side->absence ? (double)NAN : result->trial.median_ns);
    json_add_number(object, "value", side->rate.value);
    json_add_text(object, "unit", side->rate.unit);
    json_add(object, "doubts", settings_object(arena, side->doubts));
}

static void add_json_row(Json *object, const Comparison *comparison, const ComparisonRow *row) {
    add_json_ratio(object, comparison, row);
    json_add_text(object, "inputs_differ", row->inputs);
    json_add_text(object, "outputs_differ", row->outputs);
    json_add_text(object, "basis", row->basis);
    json_add_text(object, "suite", row->benchmark_group->suite);
    json_add_text(object, "benchmark", row->benchmark_group->benchmark);
    add_json_side(object, comparison->arena, "a", row->first);
    add_json_side(object, comparison->arena, "b", row->second);
}

static void add_json_device_pair(Json *object, const Comparison *comparison, const DevicePair *pair) {
    Json *rows = json_add_array(object, "rows");
    for (size_t i = 0; i < pair->count; i++)
        add_json_row(json_add_object(rows, nullptr), comparison, &pair->rows[i]);
    ComparisonRow mean = make_mean_row(pair);
    if (pair->ratio_count)
        add_json_ratio(json_add_object(object, "geometric_mean"), comparison, &mean);
    else
        json_add(object, "geometric_mean", nullptr);
    json_add_text(object, "device_a", pair->first->device->name);
    json_add_text(object, "device_b", pair->second->device->name);
}

static void write_json(Text *out, const Comparison *comparison) {
    Json *root = json_new_object(comparison->arena);
    json_add_bool(root, "interleaved", comparison->is_interleaved);
    json_add_text(root, "metric", comparison->metric_name);
    json_add_text(root, "a", comparison->first_name);
    json_add_text(root, "b", comparison->second_name);
    json_add_strings(root, "gate", gate_of(comparison).reasons);
    Json *devices = json_add_array(root, "devices");
    for (size_t i = 0; i < comparison->count; i++)
        add_json_device_pair(json_add_object(devices, nullptr), comparison, &comparison->items[i]);
    json_write(out, root);
}

void comparison_write(Text *out, const Comparison *comparison, ComparisonFormat format) {
    if (format == COMPARISON_JSON) {
        write_json(out, comparison);
        return;
    }
    Comparison shown = comparison->is_interleaved ? with_names_for_both_sides(comparison) : *comparison;
    write_text_or_markdown(out, &shown, format == COMPARISON_MARKDOWN);
}
