#include "report/plot/gallery.h"

#include <ctype.h>
#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#include "base/files.h"
#include "formats/reference.h"
#include "report/chart/gnuplot.h"
#include "report/plot/plot.h"

enum {
    FEW_SUITES = 3, /* up to here, a run gets a heat map of each */
    MOST_REFERENCE_TOPICS = 4,
    LEAST_CURVE_SIZES = 3,
    LEAST_ROOFLINE_SUITES = 4, /* stream and peak alone only retrace the roof */
};

static const char *name_for(Arena *arena, const char *kind, const char *suite) {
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

static void save(Gallery *gallery, const char *kind, const char *suite, PlotBuilder *build,
                 const Selection *selection, size_t most_benchmarks) {
    Chart chart = {.arena = gallery->arena};
    build(&chart, selection, &(PlotOptions){.most_benchmarks = most_benchmarks});
    if (!chart.panel_count || gallery->has_failed)
        return;
    Exhibit exhibit = {kind, suite, name_for(gallery->arena, kind, suite)};
    Canvas canvas = {.width_pt = chart.prefers_wide ? TWO_COLUMNS_PT : 1.5 * ONE_COLUMN_PT};
    const char *stem = path_join(gallery->arena, gallery->folder, exhibit.name);
    const char *script = gnuplot_is_free(stem, gallery->formats)
                             ? gnuplot_save(&chart, canvas, stem, gallery->formats)
                             : nullptr;
    gallery->has_failed = !script;
    if (script) {
        *ARENA_PUSH(gallery->arena, gallery->exhibits, gallery->count) = exhibit;
        *ARENA_PUSH(gallery->arena, gallery->scripts.items, gallery->scripts.count) = script;
    }
}

static Selection topics_where(const Selection *selection, bool (*keeps)(const BenchmarkGroup *)) {
    Selection kept = selection_part(selection, 0, 0);
    for (size_t i = 0; i < selection->benchmark_count; i++)
        if (keeps(&selection->benchmark_groups[i]))
            *ARENA_PUSH(selection->arena, kept.benchmark_groups, kept.benchmark_count) =
                selection->benchmark_groups[i];
    return kept;
}

static bool has_curve(const BenchmarkGroup *benchmark_group) {
    for (size_t i = LEAST_CURVE_SIZES - 1; i < benchmark_group->count; i++)
        if (benchmark_group->entries[i].column == benchmark_group->entries[i + 1 - LEAST_CURVE_SIZES].column)
            return true;
    return false;
}

static bool has_past(const Selection *selection) {
    for (const DeviceColumn *column = selection->columns;
         column && column < selection->columns + selection->column_count; column++)
        if (column->run_count > 1 && !column->is_reference)
            return true;
    return false;
}

static void save_suite(Gallery *gallery, const Selection *suite, size_t suite_count) {
    const char *name = suite->benchmark_groups->suite;
    bool is_detailed = gallery->is_thorough || suite_count <= FEW_SUITES,
         is_unroll = text_equal(name, "unroll");
    Selection curves = topics_where(suite, has_curve);
    save(gallery, "compare", name, plot_compare, suite, 0);
    if (curves.benchmark_count)
        save(gallery, "scaling", name, plot_scaling, &curves, gallery->is_thorough ? 0 : 9);
    if (is_detailed || is_unroll || text_equal(name, "stream"))
        save(gallery, "heatmap", name, plot_heatmap, suite, 1);
    if (is_unroll)
        save(gallery, "unroll", name, plot_unroll, suite, 1);
    if (gallery->is_thorough && has_past(suite))
        save(gallery, "history", name, plot_history, suite, suite->column_count > 3 ? 1 : 2);
}

void gallery_save(Gallery *gallery, const Selection *selection) {
    size_t suite_count = 0;
    for (size_t first = 0; first < selection->benchmark_count; suite_count++)
        first += selection_suite(selection, first).benchmark_count;
    if (gallery->is_thorough || suite_count >= LEAST_ROOFLINE_SUITES) {
        save(gallery, "roofline", nullptr, plot_roofline, selection, 0);
        save(gallery, "portability", nullptr, plot_portability, selection, 0);
    }
    if (gallery->is_thorough)
        save(gallery, "distribution", nullptr, plot_distribution, selection, 3);
    for (size_t first = 0; first < selection->benchmark_count;) {
        Selection suite = selection_suite(selection, first);
        save_suite(gallery, &suite, suite_count);
        first += suite.benchmark_count;
    }
}

static bool has_reference(const BenchmarkGroup *benchmark_group) {
    return benchmark_group->entries[benchmark_group->count - 1].column->is_reference;
}

/* Those that another tool measured too, since only they have every reference device. */
static bool has_published(const BenchmarkGroup *benchmark_group) {
    for (const SelectedResult *entry = benchmark_group->entries;
         entry && entry < benchmark_group->entries + benchmark_group->count; entry++)
        if (entry->column->is_reference && entry->column->is_imported)
            return true;
    return false;
}

static void save_reference(Gallery *gallery, Store *store, const Filter *filter) {
    Store *reference = reference_open();
    Selection all = selection_load(store, reference, gallery->arena, filter),
              shared = topics_where(&all, has_published);
    if (!shared.benchmark_count)
        shared = topics_where(&all, has_reference);
    shared.benchmark_count =
        shared.benchmark_count < MOST_REFERENCE_TOPICS ? shared.benchmark_count : MOST_REFERENCE_TOPICS;
    if (shared.benchmark_count)
        save(gallery, "reference", nullptr, plot_compare, &shared, 0);
    store_close(reference);
}

static void add_other_scripts(Gallery *gallery) {
    struct dirent **files = nullptr;
    int count = scandir(gallery->folder, &files, nullptr, alphasort);
    for (int i = 0; i < count; i++) {
        const char *path = path_join(gallery->arena, gallery->folder, files[i]->d_name);
        if (text_ends_with(path, ".gp") && gnuplot_is_ours(path))
            strings_add_distinct(gallery->arena, &gallery->scripts, path);
        free(files[i]);
    }
    free(files);
}

static bool draw(Store *store, const Selection *selection, const char *folder, bool with_others) {
    Gallery gallery = {.arena = selection->arena, .folder = folder, .formats = "svg png"};
    gallery_save(&gallery, selection);
    if (selection->benchmark_count)
        save_reference(&gallery, store, selection->filter);
    if (with_others)
        add_other_scripts(&gallery);
    GnuplotOutcome outcome = gnuplot_run(gallery.scripts);
    size_t count = gallery.scripts.count;
    if (outcome != GNUPLOT_DREW)
        note("%s. To draw the charts later, run 'make plots', or gnuplot on each .gp file in %s/.",
             gnuplot_trouble(outcome), folder);
    else if (count)
        note("%zu chart%s in %s/, as SVG and PNG", count, count == 1 ? " is" : "s are", folder);
    return outcome == GNUPLOT_DREW && !gallery.has_failed;
}

void gallery_draw(Store *store, const RunRecord *run, const char *folder) {
    const char *uuid = run->uuid;
    Filter filter = {.runs = {&uuid, 1}};
    Arena arena = {};
    Selection selection = selection_load(store, nullptr, &arena, &filter);
    draw(store, &selection, folder, false);
    arena_free(&arena);
}

bool gallery_redraw(Store *store, const Selection *selection, const char *folder) {
    return draw(store, selection, folder, true);
}
