/* A comparison as text, JSON and Markdown. */
#include <math.h>
#include <stdlib.h>

#include "model/display.h"
#include "model/doubts.h"
#include "model/settings.h"
#include "query/comparison.h"
#include "query/gate.h"
#include "report/regression/comparison_write.h"
#include "report/regression/wording.h"
#include "report/text/escape.h"
#include "report/text/grid.h"

enum { COLUMNS = 7 };
#define HEADING "benchmark|size|A|B|time B/A|95% interval|verdict"

typedef struct {
    const char *items[COLUMNS];
} Cells;

static bool is_by_rate(const ComparisonRow *row) {
    return row->first && row->second &&
           (!text_equal(row->first->size_text, row->second->size_text) ||
            isnan(row->first->result.trial.median_ns + row->second->result.trial.median_ns));
}

static const char *figure_of(Arena *arena, const ComparisonRow *row, const SelectedResult *entry) {
    if (!entry || entry->absence)
        return "-";
    if (!text_equal(entry->rate.unit, "ns") && (is_by_rate(row) || isnan(entry->result.trial.median_ns)))
        return arena_format(arena, "%s %s", display_number(arena, entry->rate.value, 3), entry->rate.unit);
    return display_time(arena, entry->result.trial.median_ns);
}

static const char *ratio_text(Arena *arena, double ratio) {
    return ratio >= 0.1 && ratio < 10 ? arena_format(arena, "%.3f", ratio) : display_number(arena, ratio, 3);
}

static bool lacks_spread(TimeRatio contrast) {
    return !isnan(contrast.ratio) && isnan(contrast.chance);
}

/* The geometric mean, as a row. */
static ComparisonRow mean_of(const DevicePair *pair) {
    ComparisonRow mean = {.contrast = pair->mean};
    for (size_t i = 0; i < pair->count && !mean.outputs; i++)
        mean.outputs = pair->rows[i].outputs;
    return mean;
}

/* Row `index`, or after the last one the geometric mean. */
static Cells cells_of(const Comparison *comparison, const DevicePair *pair, size_t index) {
    Arena *arena = comparison->arena;
    ComparisonRow mean = mean_of(pair);
    const ComparisonRow *row = index < pair->count ? &pair->rows[index] : &mean;
    TimeRatio contrast = row->contrast;
    Cells cells = {{"geometric mean", "", "", "", ratio_text(arena, contrast.ratio), "-",
                    comparison_verdict(comparison, row)}};
    if (!isnan(contrast.low))
        cells.items[5] = arena_format(arena, "%s to %s%s", ratio_text(arena, contrast.low),
                                      ratio_text(arena, contrast.high), lacks_spread(contrast) ? " ?" : "");
    if (row == &mean)
        return cells;
    cells.items[0] = row->benchmark_group->name;
    cells.items[1] = (row->first ? row->first : row->second)->size_text;
    if (row->first && row->second && !text_equal(row->first->size_text, row->second->size_text))
        cells.items[1] = arena_format(arena, "%s vs %s", row->first->size_text, row->second->size_text);
    cells.items[2] = figure_of(arena, row, row->first);
    cells.items[3] = figure_of(arena, row, row->second);
    return cells;
}

static size_t row_count(const DevicePair *pair) {
    return pair->count + (pair->ratio_count > 0);
}

static const char *side_text(Arena *arena, const char *name, const DeviceColumn *column) {
    return arena_format(arena, "%s (run %lld, %s, %s)", name, (long long)column->run->id,
                        column->device->name, run_origin_names[column->run->origin]);
}

static const char *footnote_of(const Comparison *comparison) {
    for (size_t i = 0; i < comparison->count; i++)
        if (comparison->items[i].ratio_count && lacks_spread(comparison->items[i].mean))
            return "Where a side has only one process, the uncertainty between processes is unknown, and an "
                   "interval "
                   "marked ? is too narrow. 'clsweep nightly --label NAME' measures in several.";
    return nullptr;
}

static void add_remark(Arena *arena, Strings *remarks, const ComparisonRow *row, const char *what,
                       const char *detail) {
    if (detail)
        *ARENA_PUSH(arena, remarks->items, remarks->count) =
            arena_format(arena, "%s: %s: %s.", comparison_row_name(arena, row), what, detail);
}

static void add_side_remarks(const Comparison *comparison, Strings *remarks, const ComparisonRow *row,
                             bool is_second) {
    const SelectedResult *entry = is_second ? row->second : row->first;
    if (entry && entry->absence && status_is_fault(entry->result.trial.status) && comparison->is_interleaved)
        add_remark(comparison->arena, remarks, row, is_second ? "in B" : "in A", entry->result.trial.message);
    for (size_t i = 0; entry && i < entry->doubts.count; i++)
        if (!text_equal(entry->doubts.items[i].name, DOUBT_UNCHECKED))
            add_remark(comparison->arena, remarks, row, is_second ? "in B" : "in A",
                       entry->doubts.items[i].text);
}

/* What the table has no room for, a sentence each. */
static Strings remarks_of(const Comparison *comparison, const DevicePair *pair) {
    Arena *arena = comparison->arena;
    Strings remarks = {};
    for (const ComparisonRow *row = pair->rows; row && row < pair->rows + pair->count; row++) {
        add_remark(arena, &remarks, row, "the inputs differ", row->inputs);
        add_remark(arena, &remarks, row, "the outputs differ", row->outputs);
        if (!isnan(row->contrast.ratio) &&
            !row->first->result.problem->outputs != !row->second->result.problem->outputs)
            add_remark(arena, &remarks, row, "the outputs were not compared",
                       "only one side has recorded them");
        add_side_remarks(comparison, &remarks, row, false);
        add_side_remarks(comparison, &remarks, row, true);
    }
    return remarks;
}

static void write_sentences(Text *out, Arena *arena, Strings sentences, bool is_markdown) {
    for (size_t i = 0; i < sentences.count; i++)
        text_add(out, "%s%s%s\n", i ? "" : "\n", is_markdown ? "- " : "",
                 (is_markdown ? escape_markdown : escape_line)(arena, sentences.items[i]));
}

static void write_grid(Text *out, const Comparison *comparison, const DevicePair *pair) {
    Grid grid = {.alignment = "llrrrll"};
    grid_heading(&grid, HEADING);
    for (size_t i = 0; i < row_count(pair); i++) {
        Cells cells = cells_of(comparison, pair, i);
        for (size_t column = 0; column < COLUMNS; column++)
            grid_cell(&grid, "%s", cells.items[column]);
    }
    char *bytes = nullptr;
    size_t size_bytes = 0;
    FILE *stream = open_memstream(&bytes, &size_bytes);
    if (!stream)
        fail(EXIT_ENVIRONMENT, "out of memory");
    grid_print(&grid, stream, 2);
    fclose(stream);
    text_append(out, bytes, size_bytes);
    free(bytes);
}

static void write_table(Text *out, const Comparison *comparison, const DevicePair *pair) {
    Arena *arena = comparison->arena;
    wording_markdown_row(out, arena, text_split(arena, HEADING, "|").items, COLUMNS);
    text_add(out, "|---|---|--:|--:|--:|---|---|\n");
    for (size_t i = 0; i < row_count(pair); i++)
        wording_markdown_row(out, arena, cells_of(comparison, pair, i).items, COLUMNS);
}

static void write_for_people(Text *out, const Comparison *comparison, bool is_markdown) {
    Arena *arena = comparison->arena;
    char *(*escape)(Arena *, const char *) = is_markdown ? escape_markdown : escape_line;
    const char *bullet = is_markdown ? "- " : "";
    for (const DevicePair *pair = comparison->items; pair < comparison->items + comparison->count; pair++) {
        text_add(out, "%s%sA: %s\n%sB: %s\n\n", pair == comparison->items ? "" : "\n", bullet,
                 escape(arena, side_text(arena, comparison->first_name, pair->first)), bullet,
                 escape(arena, side_text(arena, comparison->second_name, pair->second)));
        (is_markdown ? write_table : write_grid)(out, comparison, pair);
        write_sentences(out, arena, remarks_of(comparison, pair), is_markdown);
    }
    if (footnote_of(comparison))
        text_add(out, "\n%s\n", footnote_of(comparison));
    write_sentences(out, arena, gate_of(comparison).reasons, is_markdown);
}

static void write_json_contrast(Text *out, const Comparison *comparison, const ComparisonRow *row) {
    text_add(out, "{\"verdict\":\"%s\"", comparison_verdict(comparison, row));
    wording_json_number(out, "ratio", row->contrast.ratio);
    wording_json_number(out, "ratio_low", row->contrast.low);
    wording_json_number(out, "ratio_high", row->contrast.high);
}

static void write_json_side(Text *out, Arena *arena, const char *key, const SelectedResult *entry) {
    wording_json_raw(out, key, entry ? "{" : nullptr);
    if (!entry)
        return;
    const Result *result = &entry->result;
    text_add(out, "\"run_id\":%lld", (long long)result->run->id);
    wording_json_text(out, "origin", run_origin_names[result->run->origin]);
    wording_json_raw(out, "size", result->problem->size);
    wording_json_raw(out, "config", result->trial.config);
    wording_json_text(out, "local_size", result->trial.local_size);
    wording_json_number(out, "median_ns", entry->absence ? (double)NAN : result->trial.median_ns);
    wording_json_raw(out, "doubts", settings_json(arena, entry->doubts));
    text_add(out, "}");
}

static void write_json_matchup(Text *out, const Comparison *comparison, const DevicePair *pair) {
    text_add(out, "{\"rows\":[");
    for (size_t i = 0; i < pair->count; i++) {
        const ComparisonRow *row = &pair->rows[i];
        text_add(out, "%s\n", i ? "," : "");
        write_json_contrast(out, comparison, row);
        wording_json_text(out, "inputs_differ", row->inputs);
        wording_json_text(out, "outputs_differ", row->outputs);
        wording_json_text(out, "basis", row->basis);
        wording_json_text(out, "suite", row->benchmark_group->suite);
        wording_json_text(out, "benchmark", row->benchmark_group->benchmark);
        write_json_side(out, comparison->arena, "a", row->first);
        write_json_side(out, comparison->arena, "b", row->second);
        text_add(out, "}");
    }
    text_add(out, "],\n\"geometric_mean\":%s", pair->ratio_count ? "" : "null");
    if (pair->ratio_count) {
        ComparisonRow mean = mean_of(pair);
        write_json_contrast(out, comparison, &mean);
        text_add(out, "}");
    }
    wording_json_text(out, "device_a", pair->first->device->name);
    wording_json_text(out, "device_b", pair->second->device->name);
    text_add(out, "}");
}

void comparison_write(Text *out, const Comparison *comparison, ComparisonFormat format) {
    if (format != COMPARISON_JSON) {
        write_for_people(out, comparison, format == COMPARISON_MARKDOWN);
        return;
    }
    text_add(out, "{\"interleaved\":%s", comparison->is_interleaved ? "true" : "false");
    wording_json_text(out, "a", comparison->first_name);
    wording_json_text(out, "b", comparison->second_name);
    Strings reasons = gate_of(comparison).reasons;
    text_add(out, ",\"gate\":[");
    for (size_t i = 0; i < reasons.count; i++) {
        text_add(out, "%s", i ? "," : "");
        text_add_json(out, reasons.items[i]);
    }
    text_add(out, "],\"devices\":[");
    for (size_t i = 0; i < comparison->count; i++) {
        text_add(out, "%s", i ? "," : "");
        write_json_matchup(out, comparison, &comparison->items[i]);
    }
    text_add(out, "]}\n");
}
