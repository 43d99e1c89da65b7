#include "report/plot/standard_charts.h"

#include <ctype.h>
#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#include "base/files.h"
#include "formats/reference.h"
#include "report/chart/gnuplot.h"
#include "report/plot/plot_compare.h"
#include "report/plot/plot_distribution.h"
#include "report/plot/plot_heatmap.h"
#include "report/plot/plot_history.h"
#include "report/plot/plot_portability.h"
#include "report/plot/plot_roofline.h"
#include "report/plot/plot_scaling.h"
#include "report/plot/plot_unroll.h"

/* A run of at most this many suites gets a heat map of each. */
static constexpr size_t FEW_SUITES = 3;
static constexpr size_t MOST_REFERENCE_BENCHMARKS = 4;
static constexpr size_t LEAST_CURVE_SIZES = 3;
/* The points of stream and peak alone would only retrace the roof that they define. */
static constexpr size_t LEAST_ROOFLINE_SUITES = 4;

/* If the suite's name must be shortened or changed to be safe, a hash of it keeps the file name unique. */
static const char *make_file_name(Arena *arena, const char *kind, const char *suite) {
    if (!suite)
        return kind;
    char *name = arena_format(arena, "%s-%.60s", kind, suite);
    bool is_changed = strlen(suite) > 60;
    for (char *at = name; *at; at++) {
        is_changed |= !isalnum((unsigned char)*at) && *at != '-' && *at != '_';
        *at = isalnum((unsigned char)*at) || *at == '_' ? *at : '-';
    }
    return is_changed ? arena_format(arena, "%s-%08x", name, (unsigned)XXH32(suite, strlen(suite), 0)) : name;
}

static void save_chart(StandardCharts *charts, const char *kind, const char *suite, PlotBuilder *build,
                       const Selection *selection, size_t most_benchmarks) {
    Chart chart = {.arena = charts->arena};
    build(&chart, selection, &(PlotOptions){.most_benchmarks = most_benchmarks});
    if (!chart.panel_count || charts->has_failed)
        return;
    SavedChart saved = {kind, suite, make_file_name(charts->arena, kind, suite)};
    Canvas canvas = {.width_pt = chart.prefers_wide ? TWO_COLUMNS_PT : 1.5 * ONE_COLUMN_PT};
    const char *stem = path_join(charts->arena, charts->folder, saved.name);
    const char *script = gnuplot_may_draw(stem, charts->formats)
                             ? gnuplot_save(&chart, canvas, stem, charts->formats)
                             : nullptr;
    charts->has_failed = !script;
    if (script) {
        *ARENA_PUSH(charts->arena, charts->saved, charts->count) = saved;
        *ARENA_PUSH(charts->arena, charts->scripts.items, charts->scripts.count) = script;
    }
}

static Selection keep_benchmarks(const Selection *selection, bool (*keeps)(const BenchmarkGroup *)) {
    Selection kept = selection_part(selection, 0, 0);
    for (size_t i = 0; i < selection->benchmark_count; i++)
        if (keeps(&selection->benchmark_groups[i]))
            *ARENA_PUSH(selection->arena, kept.benchmark_groups, kept.benchmark_count) =
                selection->benchmark_groups[i];
    return kept;
}

static bool has_curve(const BenchmarkGroup *benchmark) {
    for (size_t i = LEAST_CURVE_SIZES - 1; i < benchmark->count; i++)
        if (benchmark->results[i].column == benchmark->results[i + 1 - LEAST_CURVE_SIZES].column)
            return true;
    return false;
}

static bool has_earlier_runs(const Selection *selection) {
    for (const DeviceColumn *column = selection->columns;
         column && column < selection->columns + selection->column_count; column++)
        if (column->run_count > 1 && !column->is_reference)
            return true;
    return false;
}

static void save_suite_charts(StandardCharts *charts, const Selection *suite, size_t suite_count) {
    const char *name = suite->benchmark_groups->suite;
    bool is_detailed = charts->is_thorough || suite_count <= FEW_SUITES,
         is_unroll = text_equal(name, "unroll");
    Selection curves = keep_benchmarks(suite, has_curve);
    save_chart(charts, "compare", name, plot_compare, suite, 0);
    if (curves.benchmark_count)
        save_chart(charts, "scaling", name, plot_scaling, &curves, charts->is_thorough ? 0 : 9);
    if (is_detailed || is_unroll || text_equal(name, "stream"))
        save_chart(charts, "heatmap", name, plot_heatmap, suite, 1);
    if (is_unroll)
        save_chart(charts, "unroll", name, plot_unroll, suite, 1);
    if (charts->is_thorough && has_earlier_runs(suite))
        save_chart(charts, "history", name, plot_history, suite, suite->column_count > 3 ? 1 : 2);
}

void standard_charts_save(StandardCharts *charts, const Selection *selection) {
    size_t suite_count = 0;
    for (size_t first = 0; first < selection->benchmark_count; suite_count++)
        first += selection_suite(selection, first).benchmark_count;
    if (charts->is_thorough || suite_count >= LEAST_ROOFLINE_SUITES) {
        save_chart(charts, "roofline", nullptr, plot_roofline, selection, 0);
        save_chart(charts, "portability", nullptr, plot_portability, selection, 0);
    }
    if (charts->is_thorough)
        save_chart(charts, "distribution", nullptr, plot_distribution, selection, 3);
    for (size_t first = 0; first < selection->benchmark_count;) {
        Selection suite = selection_suite(selection, first);
        save_suite_charts(charts, &suite, suite_count);
        first += suite.benchmark_count;
    }
}

static bool has_reference(const BenchmarkGroup *benchmark) {
    return benchmark->results[benchmark->count - 1].column->is_reference;
}

/* The reference chart prefers benchmarks that another tool has measured too, because only those have results
 * for every reference device. */
static bool has_published(const BenchmarkGroup *benchmark) {
    for (const SelectedResult *selected = benchmark->results;
         selected && selected < benchmark->results + benchmark->count; selected++)
        if (selected->column->is_reference && selected->column->is_imported)
            return true;
    return false;
}

static void save_reference_chart(StandardCharts *charts, Store *store, const Filter *filter) {
    Store *reference = reference_open();
    Selection all = selection_load(store, reference, charts->arena, filter),
              shared = keep_benchmarks(&all, has_published);
    if (!shared.benchmark_count)
        shared = keep_benchmarks(&all, has_reference);
    shared.benchmark_count = shared.benchmark_count < MOST_REFERENCE_BENCHMARKS ? shared.benchmark_count
                                                                                : MOST_REFERENCE_BENCHMARKS;
    if (shared.benchmark_count)
        save_chart(charts, "reference", nullptr, plot_compare, &shared, 0);
    store_close(reference);
}

/* Adds the scripts that earlier commands left in the folder. */
static void add_other_scripts(StandardCharts *charts) {
    struct dirent **files = nullptr;
    int count = scandir(charts->folder, &files, nullptr, alphasort);
    for (int i = 0; i < count; i++) {
        const char *path = path_join(charts->arena, charts->folder, files[i]->d_name);
        if (text_ends_with(path, ".gp") && gnuplot_is_clsweep_file(path))
            strings_add_distinct(charts->arena, &charts->scripts, path);
        free(files[i]);
    }
    free(files);
}

static bool save_and_draw(Store *store, const Selection *selection, const char *folder, bool with_others) {
    StandardCharts charts = {.arena = selection->arena, .folder = folder, .formats = "svg png"};
    standard_charts_save(&charts, selection);
    if (selection->benchmark_count)
        save_reference_chart(&charts, store, selection->filter);
    if (with_others)
        add_other_scripts(&charts);
    GnuplotOutcome outcome = gnuplot_run(charts.scripts);
    size_t count = charts.scripts.count;
    if (outcome != GNUPLOT_DREW)
        note("%s. To draw the charts later, run 'make plots', or gnuplot on each .gp file in %s/.",
             gnuplot_explain(outcome), folder);
    else if (count)
        note("%zu chart%s in %s/, as SVG and PNG", count, count == 1 ? " is" : "s are", folder);
    return outcome == GNUPLOT_DREW && !charts.has_failed;
}

void standard_charts_draw_run(Store *store, const RunRecord *run, const char *folder) {
    const char *uuid = run->uuid;
    Filter filter = {.runs = {&uuid, 1}};
    Arena arena = {};
    Selection selection = selection_load(store, nullptr, &arena, &filter);
    save_and_draw(store, &selection, folder, false);
    arena_free(&arena);
}

bool standard_charts_redraw(Store *store, const Selection *selection, const char *folder) {
    return save_and_draw(store, selection, folder, true);
}
