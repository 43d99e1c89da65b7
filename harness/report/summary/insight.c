#include "report/summary/insight.h"

#include <math.h>
#include <stdlib.h>

#include "base/utf8.h"
#include "model/display.h"
#include "model/settings.h"
#include "query/ranking.h"
#include "query/tuning.h"
#include "report/summary/overview.h"
#include "report/text/grid.h"
#include "stats/influence.h"

enum { FEW_RACES = 4, VALUES_SHOWN = 6 };

typedef struct {
    FILE *out;
    Store *store;
    Arena arena;
} Sheet;

/* An axis or one of its values, with what it costs. */
typedef struct {
    const char *name, *remark;
    double cost;
    size_t order;
} Ranked;

static int cheapest_first(const void *left, const void *right) {
    const Ranked *a = left, *b = right;
    double x = isnan(a->cost) ? (double)INFINITY : a->cost, y = isnan(b->cost) ? (double)INFINITY : b->cost;
    return x != y ? (x > y) - (x < y) : (a->order > b->order) - (a->order < b->order);
}

static const char *size_of(Sheet *sheet, const Result *result) {
    return display_settings(&sheet->arena, settings_from_json(&sheet->arena, result->problem->size));
}

static const char *config_of(Sheet *sheet, const Result *result) {
    return utf8_make_printable(overview_config(&sheet->arena, &result->trial), false);
}

/* The best few and the worst. */
static const char *values_text(Arena *arena, const TuningAxis *axis, const double *costs) {
    size_t count = axis->values.count, timed = 0;
    Ranked *values = ARENA_NEW(arena, Ranked, count);
    for (size_t i = 0; i < count; i++) {
        values[i] = (Ranked){.name = axis->values.items[i], .cost = costs[i], .order = i};
        timed += costs[i] >= 1;
    }
    qsort(values, count, sizeof *values, cheapest_first);
    Text text = {};
    for (size_t i = 0; i < timed; i++) {
        if (i + 1 < VALUES_SHOWN || i + 1 == timed)
            text_add(&text, "%s%s: %.2fx", i ? "  " : "", values[i].name, values[i].cost);
        else if (i + 1 == VALUES_SHOWN)
            text_add(&text, "  ...");
    }
    return text_finish(&text, arena);
}

/* A local size that follows the defines is no axis of its own: no two trials differ in it alone. */
static bool is_free_axis(const Tuning *tuning, const TuningAxis *axis) {
    return !text_equal(axis->name, LOCAL_SIZE) || tuning->config_count < tuning->trials.count;
}

/* With fewer trials than values, a search cannot tell one axis's doing from another's. */
static bool can_tell_apart(const Tuning *tuning) {
    size_t values = 0;
    for (size_t i = 0; i < tuning->axis_count; i++)
        values += tuning->axes[i].values.count;
    return tuning->trials.count >= values;
}

static Ranked rank_axis(Arena *arena, const Tuning *tuning, const TuningAxis *axis, double winner_ns) {
    Outcome *outcomes = ARENA_NEW(arena, Outcome, tuning->trials.count);
    double *costs = ARENA_NEW(arena, double, axis->values.count);
    for (size_t i = 0; i < tuning->trials.count; i++)
        outcomes[i] = (Outcome){axis->places[i], tuning->trials.rows[i].trial.median_ns};
    double cost = influence_of(outcomes, tuning->trials.count, winner_ns, costs, axis->values.count);
    return (Ranked){axis->name, values_text(arena, axis, costs), cost, (size_t)(axis - tuning->axes)};
}

static void add_axes(Sheet *sheet, Grid *grid, const RankedProblem *race) {
    Arena *arena = &sheet->arena;
    Tuning tuning = tuning_of(arena, race->trials);
    const char *strategy = race->winner->problem->strategy;
    bool is_whole = !strategy || text_equal(strategy, "exhaustive");
    if (!is_whole && !can_tell_apart(&tuning))
        return;
    Ranked *axes = ARENA_NEW(arena, Ranked, tuning.axis_count);
    for (size_t i = 0; i < tuning.axis_count; i++)
        axes[i] = is_free_axis(&tuning, &tuning.axes[i])
                      ? rank_axis(arena, &tuning, &tuning.axes[i], race->winner->trial.median_ns)
                      : (Ranked){.cost = NAN};
    qsort(axes, tuning.axis_count, sizeof *axes, cheapest_first);
    for (size_t i = tuning.axis_count; i-- > 0;) {
        if (isnan(axes[i].cost))
            continue;
        if (!grid->cells.count)
            grid_heading(grid, is_whole ? "axis|matters|each value's best time, over the winner's"
                                        : "axis|matters|each value's best time that the search found, over "
                                          "the winner's");
        grid_cell(grid, "%s", axes[i].name);
        grid_cell(grid, "%.2fx", axes[i].cost);
        grid_cell(grid, "%s", axes[i].remark);
    }
}

/* Where nothing was searched, the few configurations say more than their axes. */
static void add_given(Sheet *sheet, Grid *grid, const RankedProblem *race) {
    grid_heading(grid, "configuration|time|over the winner's");
    for (const Result *row = race->trials.rows; row < race->trials.rows + race->trials.count; row++) {
        double cost = row->trial.median_ns / race->winner->trial.median_ns;
        grid_cell(grid, "%s", config_of(sheet, row));
        grid_cell(grid, "%s", display_time(&sheet->arena, row->trial.median_ns));
        grid_cell(grid, "%s%s",
                  isnan(cost) ? status_name(row->trial.status) : arena_format(&sheet->arena, "%.2fx", cost),
                  row->trial.is_baseline ? " (baseline)" : "");
    }
}

static void print_race(Sheet *sheet, const RankedProblem *race) {
    const Result *winner = race->winner;
    Grid grid = {.alignment = "lrl"};
    if (text_equal(winner->problem->strategy, "given"))
        add_given(sheet, &grid, race);
    else
        add_axes(sheet, &grid, race);
    Text ties = {};
    for (const Result *row = race->trials.rows; row < race->trials.rows + race->trials.count; row++)
        if (row->trial.is_tie)
            text_add(&ties, "  tied:   %s\n", config_of(sheet, row));
    const char *size = size_of(sheet, winner);
    char *title = arena_format(&sheet->arena, "%s/%s%s%s on %s", winner->problem->suite,
                               winner->problem->benchmark, *size ? " " : "", size, winner->device->name);
    if (ties.length || grid.cells.count)
        fprintf(sheet->out, "\n%s\n  winner: %s\n%s", utf8_make_printable(title, false),
                config_of(sheet, winner), text_finish(&ties, &sheet->arena));
    if (grid.cells.count)
        grid_print(&grid, sheet->out, 2);
}

/* Where configurations were given, all that the problems share may be the baseline. */
static bool were_searched(const Ranking *ranking) {
    for (size_t i = 0; i < ranking->race_count; i++)
        if (text_equal(ranking->races[i].winner->problem->strategy, "given"))
            return false;
    return true;
}

static void print_common(Sheet *sheet, const Ranking *ranking) {
    const ProblemRecord *problem = ranking->races->winner->problem;
    const Result *const *common = ranking_common(ranking);
    char *name = arena_format(&sheet->arena, "%s/%s", problem->suite, problem->benchmark);
    fprintf(sheet->out, "\n%s, best across all %zu: %s\n", utf8_make_printable(name, false),
            ranking->race_count,
            common ? config_of(sheet, *common) : "none, since no configuration has a time on all of them");
    if (!common)
        return;
    Grid grid = {.alignment = "llrrrl"};
    grid_heading(&grid, "device|size|time|winner's|loses|to");
    for (size_t i = 0; i < ranking->race_count; i++) {
        const Result *own = common[i], *winner = ranking->races[i].winner;
        double loss = fmax(0, own->trial.median_ns / winner->trial.median_ns - 1);
        grid_cell(&grid, "%s", own->device->name);
        grid_cell(&grid, "%s", size_of(sheet, own));
        grid_cell(&grid, "%s", display_time(&sheet->arena, own->trial.median_ns));
        grid_cell(&grid, "%s", display_time(&sheet->arena, winner->trial.median_ns));
        grid_cell(&grid, "%s",
                  own == winner ? "-"
                                : arena_format(&sheet->arena, "%.1f%%%s", 100 * loss,
                                               own->trial.is_tie ? " (tied)" : ""));
        grid_cell(&grid, "%s", own == winner ? "" : config_of(sheet, winner));
    }
    grid_print(&grid, sheet->out, 2);
}

/* Unless all are asked for: the last few of the featured ones, which are usually the largest. */
static void print_races(Sheet *sheet, const Ranking *ranking, bool is_asked_for) {
    size_t featured = 0, left_out = 0;
    for (size_t i = 0; i < ranking->race_count; i++)
        featured += ranking->races[i].winner->problem->is_featured;
    size_t left = featured ? featured : ranking->race_count;
    for (const RankedProblem *race = ranking->races; race < ranking->races + ranking->race_count; race++) {
        if (is_asked_for || ((race->winner->problem->is_featured || !featured) && left-- <= FEW_RACES))
            print_race(sheet, race);
        else
            left_out++;
    }
    if (left_out)
        fprintf(sheet->out, "  'clsweep show --details' has this for %zu more\n", left_out);
}

void insight_print(FILE *out, Store *store, const RunRecord *run, bool is_asked_for) {
    Sheet sheet = {.out = out, .store = store};
    Results all = store_results(store, &sheet.arena, (ResultScope){.run = run->id});
    Rankings list = is_asked_for || ranking_are_few(all) ? ranking_of(&sheet.arena, all) : (Rankings){};
    for (size_t i = 0; i < list.count; i++) {
        if (list.items[i].table.row_count < 2)
            continue;
        print_races(&sheet, &list.items[i], is_asked_for);
        if (list.items[i].race_count > 1 && were_searched(&list.items[i]))
            print_common(&sheet, &list.items[i]);
    }
    arena_free(&sheet.arena);
}
