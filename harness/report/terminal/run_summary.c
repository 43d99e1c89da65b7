#include "report/terminal/run_summary.h"

#include <math.h>
#include <stdarg.h>

#include "base/string_set.h"
#include "model/display.h"
#include "model/doubts.h"
#include "model/metrics.h"
#include "model/settings.h"
#include "query/roofs.h"
#include "report/text/describe.h"
#include "report/text/escape.h"
#include "report/text/table.h"
#include "store/results.h"

/* How many different failures of one problem are printed, unless every configuration is asked for. */
static constexpr size_t MOST_FAILURES_SHOWN = 3;

typedef struct {
    FILE *out;
    Store *store;
    Arena arena;
    RunSummaryDetail detail;
    Roofs roofs;
} SummaryPrinter;

static void print_line(SummaryPrinter *printer, int indent, const char *format, ...) PRINTF_LIKE(3, 4);

/* Prints one line behind `indent` blanks. Control characters in it become blanks. */
static void print_line(SummaryPrinter *printer, int indent, const char *format, ...) {
    va_list values;
    va_start(values, format);
    const char *line = arena_vformat(&printer->arena, format, values);
    va_end(values);
    fprintf(printer->out, "%*s%s\n", indent, "", escape_line(&printer->arena, line));
}

/* Returns the rows from `first` on that have the same device. */
static Results results_of_device(Results all, size_t first) {
    Results group = {all.rows + first, 1};
    while (first + group.count < all.count && group.rows[group.count].device == group.rows->device)
        group.count++;
    return group;
}

static const char *format_interval(Arena *arena, const char *low, const char *high) {
    return text_equal(low, "-") ? low : arena_format(arena, "%s .. %s", low, high);
}

/* Adds three cells: the rate, its interval and the time. A benchmark without a rate gets its time's interval.
 */
static void add_measurement_cells(SummaryPrinter *printer, Table *table, const Result *row) {
    Arena *arena = &printer->arena;
    Rate rate = rate_of(row->problem, &row->trial);
    if (row->problem->headline == HEADLINE_TIME) {
        table_add(table, nullptr);
        table_add(table,
                  format_interval(arena, display_time(arena, rate.low), display_time(arena, rate.high)));
    } else {
        table_add_format(table, "%s %s", display_number(arena, rate.value, 4), rate.unit);
        table_add(table, format_interval(arena, display_number(arena, rate.low, 4),
                                         display_number(arena, rate.high, 4)));
    }
    table_add(table, display_time(arena, row->trial.median_ns));
}

static Roofline find_roofline(SummaryPrinter *printer, const Result *row) {
    return roofs_roofline(&printer->roofs, printer->store, row, row->problem->roof);
}

static const char *describe_roofline_excess(SummaryPrinter *printer, const Result *row) {
    return roofline_excess(&printer->arena, find_roofline(printer, row), row->problem, row->trial.median_ns);
}

static const char *format_roofline_share(SummaryPrinter *printer, const Result *row) {
    double share = roofline_share(find_roofline(printer, row), row->problem, row->trial.median_ns);
    if (isnan(share))
        return "";
    const char *flag = describe_roofline_excess(printer, row) ? " ABOVE"
                       : roofline_exceeded(share)             ? " cached"
                                                              : "";
    return arena_format(&printer->arena, "%.0f%%%s", 100 * share, flag);
}

/* Checks the roofline again, because the device's roofline may have been measured after this run ended. */
static Settings collect_doubts(SummaryPrinter *printer, Result row) {
    const char *excess =
        status_has_time(row.trial.status) ? describe_roofline_excess(printer, &row) : nullptr;
    if (excess)
        doubt_add(&printer->arena, &row.trial, DOUBT_ABOVE, excess);
    return doubts_of(&printer->arena, &row);
}

static const char *explain_no_winner(SummaryPrinter *printer, Results problem) {
    const TrialRecord *representative = &problem.rows->trial;
    for (size_t i = 0; i < problem.count; i++) {
        const TrialRecord *trial = &problem.rows[i].trial;
        if (status_has_time(trial->status))
            return "unfinished; continue with 'clsweep run --resume'";
        if (representative->status == STATUS_SKIPPED && trial->status != STATUS_SKIPPED)
            representative = trial;
    }
    if (representative->status == STATUS_SKIPPED && representative->message)
        return arena_format(&printer->arena, "skipped: %s", representative->message);
    return status_name(representative->status);
}

static void add_winner_row(SummaryPrinter *printer, Table *table, Results problem) {
    const Result *best = nullptr;
    double baseline_ns = NAN;
    size_t tie_count = 0;
    for (const Result *row = problem.rows; row < problem.rows + problem.count; row++) {
        best = row->trial.is_best ? row : best;
        baseline_ns = row->trial.is_baseline ? row->trial.median_ns : baseline_ns;
        tie_count += row->trial.is_tie;
    }
    table_add_format(table, "%s/%s", problem.rows->problem->suite, problem.rows->problem->benchmark);
    table_add(table, describe_size(&printer->arena, problem.rows->problem));
    if (!best) {
        for (size_t column = 0; column < 5; column++)
            table_add(table, nullptr);
        table_add(table, explain_no_winner(printer, problem));
        return;
    }
    add_measurement_cells(printer, table, best);
    table_add(table, format_roofline_share(printer, best));
    table_add(table, isnan(baseline_ns)
                         ? ""
                         : arena_format(&printer->arena, "%.2fx", baseline_ns / best->trial.median_ns));
    const char *marks = doubts_marks(&printer->arena, collect_doubts(printer, *best));
    table_add_format(table, "%s%s%s", describe_config(&printer->arena, &best->trial),
                     tie_count ? arena_format(&printer->arena, " (%zu tied)", tie_count) : "",
                     *marks ? arena_format(&printer->arena, " (%s)", marks) : "");
}

/* Prints the winner's doubts in full. The table has only their marks, and may not show this size at all. */
static void print_winner_doubts(SummaryPrinter *printer, Results problem) {
    for (const Result *row = problem.rows; row < problem.rows + problem.count; row++) {
        Settings doubts = row->trial.is_best ? collect_doubts(printer, *row) : (Settings){};
        for (size_t i = 0; i < doubts.count; i++)
            if (!text_equal(doubts.items[i].name, DOUBT_UNCHECKED))
                print_line(printer, 2, "warning: %s: %s", describe_problem(&printer->arena, row->problem),
                           doubts.items[i].text);
    }
}

static void print_inputs(SummaryPrinter *printer, const ProblemRecord *problem) {
    Settings inputs = settings_from_json(&printer->arena, problem->inputs);
    for (size_t i = 0; i < inputs.count; i++)
        print_line(printer, 4, "%s: %s", inputs.items[i].name, inputs.items[i].text);
}

static void print_configs(SummaryPrinter *printer, Results problem) {
    const ProblemRecord *record = problem.rows->problem;
    Table table = {&printer->arena, .alignment = "llrrrrl"};
    table_add_heading(&table, "configuration|global|rate|95% interval|time|samples|status");
    for (const Result *row = problem.rows; row < problem.rows + problem.count; row++) {
        const TrialRecord *trial = &row->trial;
        table_add(&table, describe_config(&printer->arena, trial));
        table_add(&table, trial->global_size);
        if (status_has_time(trial->status))
            add_measurement_cells(printer, &table, row);
        else
            for (size_t column = 0; column < 3; column++)
                table_add(&table, nullptr);
        table_add_format(&table, "%lld", (long long)trial->samples);
        const char *marks = doubts_marks(&printer->arena, settings_from_json(&printer->arena, trial->doubts));
        table_add_format(&table, "%s%s%s%s%s%s%s%s", status_name(trial->status),
                         trial->is_best ? ", best" : "", trial->is_tie ? ", tied" : "",
                         trial->is_baseline ? ", baseline" : "", *marks ? ", " : "", marks,
                         trial->status == STATUS_SKIPPED ? ": " : "",
                         trial->status == STATUS_SKIPPED && trial->message ? trial->message : "");
    }
    fputc('\n', printer->out);
    print_line(printer, 2, "%s/%s %s", record->suite, record->benchmark,
               describe_size(&printer->arena, record));
    print_inputs(printer, record);
    table_print(&table, printer->out, 4);
}

/* Configurations that fail with the same message, as after a build error, are listed once. */
static void print_failures(SummaryPrinter *printer, Results problem) {
    StringSet seen = {};
    size_t unlisted = 0;
    for (const Result *row = problem.rows; row < problem.rows + problem.count; row++) {
        const TrialRecord *trial = &row->trial;
        if (status_has_time(trial->status) || trial->status == STATUS_SKIPPED)
            continue;
        size_t known = seen.list.count;
        if ((known >= MOST_FAILURES_SHOWN && trial->status != STATUS_DISPUTED &&
             printer->detail != RUN_SUMMARY_CONFIGS) ||
            string_set_add(&printer->arena, &seen, trial->message ? trial->message : "") < known) {
            unlisted += trial->status != STATUS_DISPUTED;
            continue;
        }
        fputc('\n', printer->out);
        print_line(printer, 2, "%s: %s/%s %s, %s", status_name(trial->status), row->problem->suite,
                   row->problem->benchmark, describe_size(&printer->arena, row->problem),
                   trial->status == STATUS_DISPUTED ? "all configurations"
                                                    : describe_config(&printer->arena, trial));
        Strings lines = text_split(&printer->arena, trial->message ? trial->message : "", "\n");
        for (size_t i = 0; i < lines.count; i++)
            print_line(printer, 4, "%s", lines.items[i]);
    }
    if (unlisted)
        print_line(printer, 4, "... and %zu more failed; 'clsweep show --configs' lists them", unlisted);
}

static void print_answers(SummaryPrinter *printer, Results device) {
    const char *suite = nullptr, *gap = "\n";
    for (const Result *row = device.rows; row < device.rows + device.count; row++) {
        if (text_equal(suite, row->problem->suite))
            continue;
        suite = row->problem->suite;
        const char *answer = store_answer(printer->store, &printer->arena, row->device->id, suite);
        if (answer) {
            fputs(gap, printer->out);
            print_line(printer, 2, "%s: %s", suite, answer);
            gap = "";
        }
    }
}

/* Whether the device has a featured size of `problem`'s benchmark. */
static bool has_featured_size(Results device, const ProblemRecord *problem) {
    for (const Result *row = device.rows; row < device.rows + device.count; row++)
        if (row->problem->is_featured && text_equal(row->problem->benchmark, problem->benchmark) &&
            text_equal(row->problem->suite, problem->suite))
            return true;
    return false;
}

static void print_device(SummaryPrinter *printer, Results device) {
    const DeviceRecord *record = device.rows->device;
    fputc('\n', printer->out);
    print_line(printer, 0, "%s (%s; %s, driver %s)", record->name, record->type ? record->type : "?",
               record->platform ? record->platform : "?", record->driver ? record->driver : "?");
    Table table = {&printer->arena, .alignment = "llrrrrrl"};
    table_add_heading(&table, "benchmark|size|best|95% interval|time|roofline|gain|winning configuration");
    Results problem;
    for (size_t first = 0; first < device.count; first += problem.count) {
        problem = results_of_problem(device, first);
        const ProblemRecord *shown = problem.rows->problem;
        if (printer->detail != RUN_SUMMARY_FEATURED || shown->is_featured ||
            !has_featured_size(device, shown))
            add_winner_row(printer, &table, problem);
    }
    table_print(&table, printer->out, 2);
    for (size_t first = 0; first < device.count; first += problem.count)
        print_winner_doubts(printer, problem = results_of_problem(device, first));
    print_answers(printer, device);
    for (size_t first = 0; first < device.count; first += problem.count) {
        problem = results_of_problem(device, first);
        if (printer->detail == RUN_SUMMARY_CONFIGS)
            print_configs(printer, problem);
        print_failures(printer, problem);
    }
}

void run_summary_print(FILE *out, Store *store, const RunRecord *run, RunSummaryDetail detail) {
    SummaryPrinter printer = {.out = out, .store = store, .detail = detail};
    printer.roofs.arena = &printer.arena;
    Text title = {};
    text_add(&title, "Run %lld", (long long)run->id);
    if (*run->label)
        text_add(&title, " \"%s\"", run->label);
    text_add(&title, ", %s%s%s: %s", run->started_at, *run->host ? " on " : "", run->host,
             run_state_names[run->state]);
    if (run->origin == ORIGIN_IMPORTED)
        text_add(&title, ", %s%s%s", run_origin_names[run->origin], run->source ? " from " : "",
                 run->source ? run->source : "");
    print_line(&printer, 0, "%s", text_finish(&title, &printer.arena));
    Results all = store_results(store, &printer.arena, (ResultScope){.run = run->id}), device;
    for (size_t first = 0; first < all.count; first += device.count) {
        device = results_of_device(all, first);
        print_device(&printer, device);
    }
    arena_free(&printer.arena);
}
