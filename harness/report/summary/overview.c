#include "report/summary/overview.h"

#include <math.h>
#include <string.h>

#include "base/string_set.h"
#include "base/utf8.h"
#include "model/display.h"
#include "model/doubts.h"
#include "model/metrics.h"
#include "model/settings.h"
#include "query/roofs.h"
#include "report/text/grid.h"

enum { FAILURES_SHOWN = 3 }; /* of one problem, unless every configuration is asked for */

typedef struct {
    FILE *out;
    Store *store;
    Arena arena;
    OverviewDetail detail;
    Roofs roofs;
} Page;

/* The rows from `first` on that share its device. */
static Results device_at(Results all, size_t first) {
    Results group = {all.rows + first, 1};
    while (first + group.count < all.count && group.rows[group.count].device == group.rows->device)
        group.count++;
    return group;
}

char *overview_config(Arena *arena, const TrialRecord *trial) {
    char *values = display_settings(arena, settings_from_json(arena, trial->config));
    return *trial->local_size
               ? arena_format(arena, "%s%slocal=%s", values, *values ? " " : "", trial->local_size)
               : values;
}

static const char *size_of(Page *page, const ProblemRecord *problem) {
    return display_settings(&page->arena, settings_from_json(&page->arena, problem->size));
}

static const char *interval(Arena *arena, const char *low, const char *high) {
    return text_equal(low, "-") ? low : arena_format(arena, "%s .. %s", low, high);
}

static void add_figure(Page *page, Grid *grid, const Result *row) {
    Arena *arena = &page->arena;
    Rate rate = rate_of(row->problem, &row->trial);
    if (row->problem->headline == HEADLINE_TIME) {
        grid_cell(grid, "%s", "");
        grid_cell(grid, "%s", interval(arena, display_time(arena, rate.low), display_time(arena, rate.high)));
    } else {
        grid_cell(grid, "%s %s", display_number(arena, rate.value, 4), rate.unit);
        grid_cell(grid, "%s",
                  interval(arena, display_number(arena, rate.low, 4), display_number(arena, rate.high, 4)));
    }
    grid_cell(grid, "%s", display_time(arena, row->trial.median_ns));
}

static Roofline roofline_of(Page *page, const Result *row) {
    return roofs_roofline(&page->roofs, page->store, row, row->problem->roof);
}

static const char *excess_of(Page *page, const Result *row) {
    return roofline_excess(&page->arena, roofline_of(page, row), row->problem, row->trial.median_ns);
}

static const char *share_of(Page *page, const Result *row) {
    double share = roofline_share(roofline_of(page, row), row->problem, row->trial.median_ns);
    if (isnan(share))
        return "";
    const char *flag = excess_of(page, row) ? " ABOVE" : roofline_exceeded(share) ? " cached" : "";
    return arena_format(&page->arena, "%.0f%%%s", 100 * share, flag);
}

/* Its roofline may have been measured since its run ended. */
static Settings doubts_about(Page *page, Result row) {
    const char *excess = status_has_time(row.trial.status) ? excess_of(page, &row) : nullptr;
    if (excess)
        doubt_add(&page->arena, &row.trial, DOUBT_ABOVE, excess);
    return doubts_of(&page->arena, &row);
}

static const char *why_no_winner(Page *page, Results problem) {
    const TrialRecord *telling = &problem.rows->trial;
    for (size_t i = 0; i < problem.count; i++) {
        const TrialRecord *trial = &problem.rows[i].trial;
        if (status_has_time(trial->status))
            return "unfinished; 'clsweep run --resume' goes on";
        if (telling->status == STATUS_SKIPPED && trial->status != STATUS_SKIPPED)
            telling = trial;
    }
    if (telling->status == STATUS_SKIPPED && telling->message)
        return arena_format(&page->arena, "skipped: %s", telling->message);
    return status_name(telling->status);
}

static void add_winner(Page *page, Grid *grid, Results problem) {
    const Result *best = nullptr;
    double baseline_ns = NAN;
    size_t ties = 0;
    for (const Result *row = problem.rows; row < problem.rows + problem.count; row++) {
        best = row->trial.is_best ? row : best;
        baseline_ns = row->trial.is_baseline ? row->trial.median_ns : baseline_ns;
        ties += row->trial.is_tie;
    }
    grid_cell(grid, "%s/%s", problem.rows->problem->suite, problem.rows->problem->benchmark);
    grid_cell(grid, "%s", size_of(page, problem.rows->problem));
    if (!best) {
        for (size_t column = 0; column < 5; column++)
            grid_cell(grid, "%s", "");
        grid_cell(grid, "%s", why_no_winner(page, problem));
        return;
    }
    add_figure(page, grid, best);
    grid_cell(grid, "%s", share_of(page, best));
    grid_cell(grid, "%s",
              isnan(baseline_ns) ? ""
                                 : arena_format(&page->arena, "%.2fx", baseline_ns / best->trial.median_ns));
    const char *marks = doubts_marks(&page->arena, doubts_about(page, *best));
    grid_cell(grid, "%s%s%s", overview_config(&page->arena, &best->trial),
              ties ? arena_format(&page->arena, " (%zu tied)", ties) : "",
              *marks ? arena_format(&page->arena, " (%s)", marks) : "");
}

/* Those of the winner, which is marked in the table if its size is shown there. */
static void print_doubts(Page *page, Results problem) {
    for (const Result *row = problem.rows; row < problem.rows + problem.count; row++) {
        Settings doubts = row->trial.is_best ? doubts_about(page, *row) : (Settings){};
        const char *size = doubts.count ? size_of(page, row->problem) : "";
        for (size_t i = 0; i < doubts.count; i++)
            if (!text_equal(doubts.items[i].name, DOUBT_UNCHECKED))
                fprintf(page->out, "  %s\n",
                        utf8_make_printable(arena_format(&page->arena, "warning: %s/%s%s%s: %s",
                                                         row->problem->suite, row->problem->benchmark,
                                                         *size ? " " : "", size, doubts.items[i].text),
                                            false));
    }
}

static void print_inputs(Page *page, const ProblemRecord *problem) {
    Settings inputs = settings_from_json(&page->arena, problem->inputs);
    for (size_t i = 0; i < inputs.count; i++)
        fprintf(page->out, "    %s\n",
                utf8_make_printable(
                    arena_format(&page->arena, "%s: %s", inputs.items[i].name, inputs.items[i].text), false));
}

static void print_configs(Page *page, Results problem) {
    const ProblemRecord *record = problem.rows->problem;
    Grid grid = {.alignment = "llrrrrl"};
    grid_heading(&grid, "configuration|global|rate|95% interval|time|samples|status");
    for (const Result *row = problem.rows; row < problem.rows + problem.count; row++) {
        const TrialRecord *trial = &row->trial;
        grid_cell(&grid, "%s", overview_config(&page->arena, trial));
        grid_cell(&grid, "%s", trial->global_size ? trial->global_size : "");
        if (status_has_time(trial->status))
            add_figure(page, &grid, row);
        else
            for (size_t column = 0; column < 3; column++)
                grid_cell(&grid, "%s", "");
        grid_cell(&grid, "%lld", (long long)trial->samples);
        const char *marks = doubts_marks(&page->arena, settings_from_json(&page->arena, trial->doubts));
        grid_cell(&grid, "%s%s%s%s%s%s%s%s", status_name(trial->status), trial->is_best ? ", best" : "",
                  trial->is_tie ? ", tied" : "", trial->is_baseline ? ", baseline" : "", *marks ? ", " : "",
                  marks, trial->status == STATUS_SKIPPED ? ": " : "",
                  trial->status == STATUS_SKIPPED && trial->message ? trial->message : "");
    }
    fprintf(page->out, "\n  %s\n",
            utf8_make_printable(arena_format(&page->arena, "%s/%s %s", record->suite, record->benchmark,
                                             size_of(page, record)),
                                false));
    print_inputs(page, record);
    grid_print(&grid, page->out, 4);
}

/* Configurations that fail with one message, as after a build error, are listed once. */
static void print_failures(Page *page, Results problem) {
    StringSet seen = {};
    size_t others = 0;
    for (const Result *row = problem.rows; row < problem.rows + problem.count; row++) {
        const TrialRecord *trial = &row->trial;
        if (status_has_time(trial->status) || trial->status == STATUS_SKIPPED)
            continue;
        size_t known = seen.list.count;
        if ((known >= FAILURES_SHOWN && trial->status != STATUS_DISPUTED &&
             page->detail != OVERVIEW_CONFIGS) ||
            string_set_add(&page->arena, &seen, trial->message ? trial->message : "") < known) {
            others += trial->status != STATUS_DISPUTED;
            continue;
        }
        char *title = arena_format(&page->arena, "%s: %s/%s %s, %s", status_name(trial->status),
                                   row->problem->suite, row->problem->benchmark, size_of(page, row->problem),
                                   trial->status == STATUS_DISPUTED ? "all configurations"
                                                                    : overview_config(&page->arena, trial));
        fprintf(page->out, "\n  %s\n", utf8_make_printable(title, false));
        Strings lines = text_split(&page->arena, trial->message ? trial->message : "", "\n");
        for (size_t i = 0; i < lines.count; i++)
            fprintf(page->out, "    %s\n",
                    utf8_make_printable(arena_text(&page->arena, lines.items[i]), false));
    }
    if (others)
        fprintf(page->out, "    ... and %zu more failed; 'clsweep show --configs' lists them\n", others);
}

static void print_answers(Page *page, Results device) {
    const char *suite = nullptr, *gap = "\n";
    for (const Result *row = device.rows; row < device.rows + device.count; row++) {
        if (text_equal(suite, row->problem->suite))
            continue;
        suite = row->problem->suite;
        const char *answer = store_answer(page->store, &page->arena, row->device->id, suite);
        if (answer) {
            fprintf(page->out, "%s  %s\n", gap,
                    utf8_make_printable(arena_format(&page->arena, "%s: %s", suite, answer), false));
            gap = "";
        }
    }
}

static bool features_any(Results device, const ProblemRecord *problem) {
    for (const Result *row = device.rows; row < device.rows + device.count; row++)
        if (row->problem->is_featured && text_equal(row->problem->benchmark, problem->benchmark) &&
            text_equal(row->problem->suite, problem->suite))
            return true;
    return false;
}

static void print_device(Page *page, Results device) {
    const DeviceRecord *record = device.rows->device;
    char *title =
        arena_format(&page->arena, "%s (%s; %s, driver %s)", record->name, record->type ? record->type : "?",
                     record->platform ? record->platform : "?", record->driver ? record->driver : "?");
    fprintf(page->out, "\n%s\n", utf8_make_printable(title, false));
    Grid grid = {.alignment = "llrrrrrl"};
    grid_heading(&grid, "benchmark|size|best|95% interval|time|roofline|gain|winning configuration");
    Results problem;
    for (size_t first = 0; first < device.count; first += problem.count) {
        problem = results_of_problem(device, first);
        const ProblemRecord *shown = problem.rows->problem;
        if (page->detail != OVERVIEW_FEATURED || shown->is_featured || !features_any(device, shown))
            add_winner(page, &grid, problem);
    }
    grid_print(&grid, page->out, 2);
    for (size_t first = 0; first < device.count; first += problem.count)
        print_doubts(page, problem = results_of_problem(device, first));
    print_answers(page, device);
    for (size_t first = 0; first < device.count; first += problem.count) {
        problem = results_of_problem(device, first);
        if (page->detail == OVERVIEW_CONFIGS)
            print_configs(page, problem);
        print_failures(page, problem);
    }
}

void overview_print(FILE *out, Store *store, const RunRecord *run, OverviewDetail detail) {
    Page page = {.out = out, .store = store, .detail = detail};
    page.roofs.arena = &page.arena;
    Text title = {};
    text_add(&title, "Run %lld", (long long)run->id);
    if (*run->label)
        text_add(&title, " \"%s\"", run->label);
    text_add(&title, ", %s%s%s: %s", run->started_at, *run->host ? " on " : "", run->host,
             run_state_names[run->state]);
    if (run->origin == ORIGIN_IMPORTED)
        text_add(&title, ", %s%s%s", run_origin_names[run->origin], run->source ? " from " : "",
                 run->source ? run->source : "");
    fprintf(out, "%s\n", utf8_make_printable(text_finish(&title, &page.arena), false));
    Results all = store_results(store, &page.arena, (ResultScope){.run = run->id}), device;
    for (size_t first = 0; first < all.count; first += device.count) {
        device = device_at(all, first);
        print_device(&page, device);
    }
    arena_free(&page.arena);
}
