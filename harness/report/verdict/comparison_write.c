/* A comparison as text, JSON and Markdown. */
#include <math.h>
#include <stdlib.h>

#include "report/text/escape.h"
#include "report/text/figures.h"
#include "report/text/grid.h"
#include "report/verdict/comparison.h"
#include "report/verdict/wording.h"

enum { COLUMNS = 7 };
#define HEADING "benchmark|size|A|B|time B/A|95% interval|verdict"

typedef struct {
    const char *items[COLUMNS];
} Cells;

static bool is_by_rate(const Pairing *row) {
    return row->first && row->second &&
           (!text_equal(row->first->size_text, row->second->size_text) ||
            isnan(row->first->result.trial.median_ns + row->second->result.trial.median_ns));
}

static const char *figure_of(Arena *arena, const Pairing *row, const Entry *entry) {
    if (!entry || entry->absence)
        return "-";
    if (!text_equal(entry->rate.unit, "ns") && (is_by_rate(row) || isnan(entry->result.trial.median_ns)))
        return arena_format(arena, "%s %s", figure_number(arena, entry->rate.value, 3), entry->rate.unit);
    return figure_time(arena, entry->result.trial.median_ns);
}

static const char *ratio_text(Arena *arena, double ratio) {
    return ratio >= 0.1 && ratio < 10 ? arena_format(arena, "%.3f", ratio) : figure_number(arena, ratio, 3);
}

static bool lacks_spread(Contrast contrast) {
    return !isnan(contrast.ratio) && isnan(contrast.chance);
}

/* Row `index`, or after the last one the geometric mean. */
static Cells cells_of(Arena *arena, const Matchup *matchup, size_t index) {
    Pairing mean = {.contrast = matchup->mean};
    const Pairing *row = index < matchup->count ? &matchup->rows[index] : &mean;
    Contrast contrast = row->contrast;
    Cells cells = {{"geometric mean", "", "", "", ratio_text(arena, contrast.ratio), "-",
                    comparison_verdict(arena, row)}};
    if (!isnan(contrast.low))
        cells.items[5] = arena_format(arena, "%s to %s%s", ratio_text(arena, contrast.low),
                                      ratio_text(arena, contrast.high), lacks_spread(contrast) ? " ?" : "");
    if (row == &mean)
        return cells;
    cells.items[0] = row->topic->name;
    cells.items[1] = (row->first ? row->first : row->second)->size_text;
    if (row->first && row->second && !text_equal(row->first->size_text, row->second->size_text))
        cells.items[1] = arena_format(arena, "%s vs %s", row->first->size_text, row->second->size_text);
    cells.items[2] = figure_of(arena, row, row->first);
    cells.items[3] = figure_of(arena, row, row->second);
    return cells;
}

static size_t row_count(const Matchup *matchup) {
    return matchup->count + (matchup->ratio_count > 0);
}

static const char *side_text(Arena *arena, const char *name, const Subject *subject) {
    return arena_format(arena, "%s (run %lld, %s, %s)", name, (long long)subject->run->id,
                        subject->device->name, subject->run->origin);
}

static const char *footnote_of(const Comparison *comparison) {
    for (size_t i = 0; i < comparison->count; i++)
        if (comparison->items[i].ratio_count && lacks_spread(comparison->items[i].mean))
            return "Where a side has only one process, the uncertainty between processes is unknown, and an "
                   "interval "
                   "marked ? is too narrow. 'clsweep nightly --label NAME' measures in several.";
    return NULL;
}

static void write_grid(Text *out, const Matchup *matchup, Arena *arena) {
    Grid grid = {.alignment = "llrrrll"};
    grid_heading(&grid, HEADING);
    for (size_t i = 0; i < row_count(matchup); i++) {
        Cells cells = cells_of(arena, matchup, i);
        for (size_t column = 0; column < COLUMNS; column++)
            grid_cell(&grid, "%s", cells.items[column]);
    }
    char *bytes = NULL;
    size_t size_bytes = 0;
    FILE *stream = open_memstream(&bytes, &size_bytes);
    if (!stream)
        fail(EXIT_ENVIRONMENT, "out of memory");
    grid_print(&grid, stream, 2);
    fclose(stream);
    text_append(out, bytes, size_bytes);
    free(bytes);
}

static void write_table(Text *out, const Matchup *matchup, Arena *arena) {
    wording_markdown_row(out, arena, text_split(arena, HEADING, "|").items, COLUMNS);
    text_add(out, "|---|---|--:|--:|--:|---|---|\n");
    for (size_t i = 0; i < row_count(matchup); i++)
        wording_markdown_row(out, arena, cells_of(arena, matchup, i).items, COLUMNS);
}

static void write_for_people(Text *out, const Comparison *comparison, bool is_markdown) {
    Arena *arena = comparison->arena;
    char *(*escape)(Arena *, const char *) = is_markdown ? escape_markdown : escape_line;
    const char *bullet = is_markdown ? "- " : "";
    for (const Matchup *matchup = comparison->items; matchup < comparison->items + comparison->count;
         matchup++) {
        text_add(out, "%s%sA: %s\n%sB: %s\n\n", matchup == comparison->items ? "" : "\n", bullet,
                 escape(arena, side_text(arena, comparison->first_name, matchup->first)), bullet,
                 escape(arena, side_text(arena, comparison->second_name, matchup->second)));
        (is_markdown ? write_table : write_grid)(out, matchup, arena);
    }
    if (footnote_of(comparison))
        text_add(out, "\n%s\n", footnote_of(comparison));
}

static void write_json_contrast(Text *out, Arena *arena, const Pairing *row) {
    text_add(out, "{\"verdict\":\"%s\"", comparison_verdict(arena, row));
    wording_json_number(out, "ratio", row->contrast.ratio);
    wording_json_number(out, "ratio_low", row->contrast.low);
    wording_json_number(out, "ratio_high", row->contrast.high);
}

static void write_json_side(Text *out, const char *key, const Entry *entry) {
    wording_json_raw(out, key, entry ? "{" : NULL);
    if (!entry)
        return;
    const Result *result = &entry->result;
    text_add(out, "\"run_id\":%lld", (long long)result->run->id);
    wording_json_text(out, "origin", result->run->origin);
    wording_json_raw(out, "size", result->problem->size);
    wording_json_raw(out, "config", result->trial.config);
    wording_json_text(out, "local_size", result->trial.local_size);
    wording_json_number(out, "median_ns", entry->absence ? (double)NAN : result->trial.median_ns);
    text_add(out, "}");
}

static void write_json_matchup(Text *out, Arena *arena, const Matchup *matchup) {
    text_add(out, "{\"rows\":[");
    for (const Pairing *row = matchup->rows; row && row < matchup->rows + matchup->count; row++) {
        text_add(out, "%s\n", row == matchup->rows ? "" : ",");
        write_json_contrast(out, arena, row);
        wording_json_text(out, "basis", row->basis);
        wording_json_text(out, "suite", row->topic->suite);
        wording_json_text(out, "benchmark", row->topic->benchmark);
        write_json_side(out, "a", row->first);
        write_json_side(out, "b", row->second);
        text_add(out, "}");
    }
    text_add(out, "],\n\"geometric_mean\":%s", matchup->ratio_count ? "" : "null");
    if (matchup->ratio_count) {
        write_json_contrast(out, arena, &(Pairing){.contrast = matchup->mean});
        text_add(out, "}");
    }
    wording_json_text(out, "device_a", matchup->first->device->name);
    wording_json_text(out, "device_b", matchup->second->device->name);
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
    text_add(out, ",\"devices\":[");
    for (size_t i = 0; i < comparison->count; i++) {
        text_add(out, "%s", i ? "," : "");
        write_json_matchup(out, comparison->arena, &comparison->items[i]);
    }
    text_add(out, "]}\n");
}
