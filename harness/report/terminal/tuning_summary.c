#include "report/terminal/tuning_summary.h"

#include <math.h>
#include <stdlib.h>

#include "model/display.h"
#include "model/settings.h"
#include "query/ranking.h"
#include "query/tuning.h"
#include "report/text/describe.h"
#include "report/text/escape.h"
#include "report/text/table.h"
#include "stats/axis_effect.h"
#include "store/results.h"

static constexpr size_t MOST_PROBLEMS_SHOWN = 4; /* of one benchmark, unless all are asked for */
static constexpr size_t MOST_VALUES_SHOWN = 6;   /* of one axis */

typedef struct {
    FILE *out;
    Arena arena;
} TuningPrinter;

/* An axis or one of its values. A value's cost is its best time divided by the winner's, and an axis's cost
 * is that of its worst value. `position` keeps the sort stable. */
typedef struct {
    const char *name, *value_list;
    double cost;
    size_t position;
} AxisCost;

/* Sorts by ascending cost, with unknown costs last. */
static int compare_costs(const void *left, const void *right) {
    const AxisCost *a = left, *b = right;
    double x = isnan(a->cost) ? (double)INFINITY : a->cost, y = isnan(b->cost) ? (double)INFINITY : b->cost;
    return x != y ? (x > y) - (x < y) : (a->position > b->position) - (a->position < b->position);
}

static const char *printable_config(TuningPrinter *printer, const Result *result) {
    return escape_line(&printer->arena, describe_config(&printer->arena, &result->trial));
}

/* Lists the best few values of an axis, and the worst, each with its cost. */
static const char *list_value_costs(Arena *arena, const TuningAxis *axis, const double *costs) {
    size_t count = axis->values.count, timed_count = 0;
    AxisCost *values = ARENA_NEW(arena, AxisCost, count);
    for (size_t i = 0; i < count; i++) {
        values[i] = (AxisCost){.name = axis->values.items[i], .cost = costs[i], .position = i};
        timed_count += costs[i] >= 1;
    }
    qsort(values, count, sizeof *values, compare_costs);
    Text text = {};
    for (size_t i = 0; i < timed_count; i++) {
        if (i + 1 < MOST_VALUES_SHOWN || i + 1 == timed_count)
            text_add(&text, "%s%s: %.2fx", i ? "  " : "", values[i].name, values[i].cost);
        else if (i + 1 == MOST_VALUES_SHOWN)
            text_add(&text, "  ...");
    }
    return text_finish(&text, arena);
}

/* A local size that is computed from the defines is not independent: no two trials differ in it alone. */
static bool is_independent_axis(const Tuning *tuning, const TuningAxis *axis) {
    return !text_equal(axis->name, LOCAL_SIZE) || tuning->config_count < tuning->trials.count;
}

/* With fewer trials than values, the effect of one axis cannot be told from that of another. */
static bool has_enough_trials(const Tuning *tuning) {
    size_t values = 0;
    for (size_t i = 0; i < tuning->axis_count; i++)
        values += tuning->axes[i].values.count;
    return tuning->trials.count >= values;
}

static AxisCost find_axis_cost(Arena *arena, const Tuning *tuning, const TuningAxis *axis, double winner_ns) {
    AxisSample *outcomes = ARENA_NEW(arena, AxisSample, tuning->trials.count);
    double *costs = ARENA_NEW(arena, double, axis->values.count);
    for (size_t i = 0; i < tuning->trials.count; i++)
        outcomes[i] = (AxisSample){axis->value_indices[i], tuning->trials.rows[i].trial.median_ns};
    double cost = axis_effect_of(outcomes, tuning->trials.count, winner_ns, costs, axis->values.count);
    return (AxisCost){axis->name, list_value_costs(arena, axis, costs), cost, (size_t)(axis - tuning->axes)};
}

static void add_axis_rows(TuningPrinter *printer, Table *table, const RankedProblem *ranked) {
    Arena *arena = &printer->arena;
    Tuning tuning = tuning_of(arena, ranked->trials);
    const char *strategy = ranked->winner->problem->strategy;
    bool is_exhaustive = !strategy || text_equal(strategy, "exhaustive");
    if (!is_exhaustive && !has_enough_trials(&tuning))
        return;
    AxisCost *axes = ARENA_NEW(arena, AxisCost, tuning.axis_count);
    for (size_t i = 0; i < tuning.axis_count; i++)
        axes[i] = is_independent_axis(&tuning, &tuning.axes[i])
                      ? find_axis_cost(arena, &tuning, &tuning.axes[i], ranked->winner->trial.median_ns)
                      : (AxisCost){.cost = NAN};
    qsort(axes, tuning.axis_count, sizeof *axes, compare_costs);
    table_add_heading(table, is_exhaustive
                                 ? "axis|matters|best time with each value, relative to the winner"
                                 : "axis|matters|best time found with each value, relative to the winner");
    for (size_t i = tuning.axis_count; i-- > 0;) {
        if (isnan(axes[i].cost))
            continue;
        table_add(table, axes[i].name);
        table_add_format(table, "%.2fx", axes[i].cost);
        table_add(table, axes[i].value_list);
    }
}

/* Lists the configurations themselves. Where a few were given and nothing was searched, they say more than
 * their axes do. */
static void add_config_rows(TuningPrinter *printer, Table *table, const RankedProblem *ranked) {
    table_add_heading(table, "configuration|time|relative to the winner");
    for (const Result *row = ranked->trials.rows; row < ranked->trials.rows + ranked->trials.count; row++) {
        double cost = row->trial.median_ns / ranked->winner->trial.median_ns;
        table_add(table, printable_config(printer, row));
        table_add(table, display_time(&printer->arena, row->trial.median_ns));
        table_add_format(table, "%s%s",
                         isnan(cost) ? status_name(row->trial.status)
                                     : arena_format(&printer->arena, "%.2fx", cost),
                         row->trial.is_baseline ? " (baseline)" : "");
    }
}

static void print_problem(TuningPrinter *printer, const RankedProblem *ranked) {
    const Result *winner = ranked->winner;
    Table table = {&printer->arena, .alignment = "lrl"};
    if (text_equal(winner->problem->strategy, "given"))
        add_config_rows(printer, &table, ranked);
    else
        add_axis_rows(printer, &table, ranked);
    Text ties = {};
    for (const Result *row = ranked->trials.rows; row < ranked->trials.rows + ranked->trials.count; row++)
        if (row->trial.is_tie)
            text_add(&ties, "  tied:   %s\n", printable_config(printer, row));
    const char *title =
        arena_format(&printer->arena, "%s on %s", describe_problem(&printer->arena, winner->problem),
                     winner->device->name);
    if (ties.length || table_has_rows(&table))
        fprintf(printer->out, "\n%s\n  winner: %s\n%s", escape_line(&printer->arena, title),
                printable_config(printer, winner), text_finish(&ties, &printer->arena));
    table_print(&table, printer->out, 2);
}

/* Where configurations were given, the baseline may be the only one that the problems share, and then the
 * best across them means nothing. */
static bool were_searched(const Ranking *ranking) {
    for (size_t i = 0; i < ranking->problem_count; i++)
        if (text_equal(ranking->problems[i].winner->problem->strategy, "given"))
            return false;
    return true;
}

/* Returns what the ranking's problems differ in, as a plural noun. */
static const char *name_problems(const Ranking *ranking) {
    const Result *first = ranking->problems->winner;
    bool has_one_device = true, has_one_size = true;
    for (size_t i = 1; i < ranking->problem_count; i++) {
        has_one_device &= ranking->problems[i].winner->device == first->device;
        has_one_size &= text_equal(ranking->problems[i].winner->problem->size, first->problem->size);
    }
    return has_one_device ? "sizes" : has_one_size ? "devices" : "combinations of device and size";
}

static void print_common_config(TuningPrinter *printer, const Ranking *ranking) {
    const ProblemRecord *problem = ranking->problems->winner->problem;
    const Result *const *common = ranking_best_overall(ranking);
    char *name = arena_format(&printer->arena, "%s/%s", problem->suite, problem->benchmark);
    fprintf(printer->out, "\n%s, best across all %zu %s: %s\n", escape_line(&printer->arena, name),
            ranking->problem_count, name_problems(ranking),
            common ? printable_config(printer, *common)
                   : "none, since no configuration has a time on all of them");
    if (!common)
        return;
    Table table = {&printer->arena, .alignment = "llrrrl"};
    table_add_heading(&table, "device|size|time|winner's time|slower by|winner");
    for (size_t i = 0; i < ranking->problem_count; i++) {
        const Result *own = common[i], *winner = ranking->problems[i].winner;
        double loss = fmax(0, own->trial.median_ns / winner->trial.median_ns - 1);
        table_add(&table, own->device->name);
        table_add(&table, describe_size(&printer->arena, own->problem));
        table_add(&table, display_time(&printer->arena, own->trial.median_ns));
        table_add(&table, display_time(&printer->arena, winner->trial.median_ns));
        table_add(&table, own == winner ? "-"
                                        : arena_format(&printer->arena, "%.1f%%%s", 100 * loss,
                                                       own->trial.is_tie ? " (tied)" : ""));
        table_add(&table, own == winner ? "" : printable_config(printer, winner));
    }
    table_print(&table, printer->out, 2);
}

/* Unless `wants_all` is set, prints only the last few featured problems, which are usually the largest. */
static void print_problems(TuningPrinter *printer, const Ranking *ranking, bool wants_all) {
    size_t featured_count = 0, omitted = 0;
    for (size_t i = 0; i < ranking->problem_count; i++)
        featured_count += ranking->problems[i].winner->problem->is_featured;
    size_t remaining = featured_count ? featured_count : ranking->problem_count;
    for (const RankedProblem *ranked = ranking->problems; ranked < ranking->problems + ranking->problem_count;
         ranked++) {
        if (wants_all ||
            ((ranked->winner->problem->is_featured || !featured_count) && remaining-- <= MOST_PROBLEMS_SHOWN))
            print_problem(printer, ranked);
        else
            omitted++;
    }
    if (omitted)
        fprintf(printer->out, "  'clsweep show --details' prints these details for %zu more problem%s\n",
                omitted, omitted == 1 ? "" : "s");
}

void tuning_summary_print(FILE *out, Store *store, const RunRecord *run, bool wants_all) {
    TuningPrinter printer = {.out = out};
    Results all = store_results(store, &printer.arena, (ResultScope){.run = run->id});
    Rankings rankings =
        wants_all || ranking_has_few_benchmarks(all) ? ranking_of(&printer.arena, all) : (Rankings){};
    for (size_t i = 0; i < rankings.count; i++) {
        if (rankings.items[i].table.row_count < 2)
            continue;
        print_problems(&printer, &rankings.items[i], wants_all);
        if (rankings.items[i].problem_count > 1 && were_searched(&rankings.items[i]))
            print_common_config(&printer, &rankings.items[i]);
    }
    arena_free(&printer.arena);
}
