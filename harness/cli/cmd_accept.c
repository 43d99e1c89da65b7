#include <stdio.h>
#include <string.h>

#include "cli/findings_options.h"
#include "cli/selection_options.h"
#include "query/filter.h"
#include "report/text/describe.h"
#include "report/text/escape.h"
#include "store/annotations.h"
#include "store/runs.h"

static const Option options[] = {
    {"reason", 0, "TEXT", "why the change is intended; the reason is stored in the database"},
    {"device", 0, "SEL", "only on these devices"},
    {"size", 0, "NAME=VALUE[,...]", "only at this size"},
    {"run", 0, "RUN", "accept findings of this run (default: the latest run, else the latest nightly)"},
    {},
};

/* What the user asked for, with the number of series that matched and the number that were accepted. */
typedef struct {
    Args *args;
    const char *reason;
    size_t named, accepted;
} AcceptRequest;

/* An operand is a benchmark, a suite, or "all". */
static bool names_series(Args *args, const Workload *workload) {
    bool is_named = text_equal(args->operands.items[0], "all");
    for (size_t i = 0; i < args->operands.count; i++)
        is_named |= selector_matches_suite(args->operands.items[i], workload->suite, workload->benchmark) ||
                    selector_matches_benchmark(args->operands.items[i], workload->suite, workload->benchmark);
    Filter filter = selection_options_filter(args);
    return is_named && filter_selects_workload(&filter, &args->arena, workload);
}

/* A device's indices are those of the run in which it was last seen. */
static bool names_device(const Filter *filter, DeviceRuns device_runs, const History *history,
                         const HistoryDevice *device) {
    for (size_t i = 0; i < device_runs.count; i++)
        if (device_runs.items[i].run == history->runs[device->seen_night].id &&
            text_equal(device_runs.items[i].names.device_id, device->device_id))
            return filter_selects_device(filter, &device_runs.items[i].names);
    return false;
}

/* Returns the finding about a series, or about the whole device if `series` is nullptr. Returns nullptr if
 * there is none. */
static const Finding *finding_about(const Findings *findings, const HistoryDevice *device,
                                    const HistorySeries *series) {
    for (const Finding *finding = findings->items; finding && finding < findings->items + findings->count;
         finding++)
        if (finding->device == device && finding->series == series)
            return finding;
    return nullptr;
}

static void accept_on_device(AcceptRequest *request, const Findings *findings, const HistoryDevice *device) {
    Arena *arena = findings->arena;
    const Finding *device_finding = finding_about(findings, device, nullptr);
    size_t accepted = 0;
    for (const HistorySeries *series = device->series;
         series && series < device->series + device->series_count; series++) {
        if (!names_series(request->args, series->workload))
            continue;
        request->named++;
        const Finding *series_finding = finding_about(findings, device, series),
                      *finding = series_finding ? series_finding : device_finding;
        if (!finding)
            continue;
        store_add_acceptance(findings->store, findings->run->id, device->device_id, series->workload,
                             request->reason);
        printf("accepted in run %lld: %s of %s on %s\n", (long long)findings->run->id,
               finding_kind_name(finding->kind),
               escape_line(arena, describe_workload(arena, series->workload)),
               escape_line(arena, device->name));
        accepted++;
    }
    if (device_finding && accepted == device->series_count)
        store_add_acceptance(findings->store, findings->run->id, device->device_id, nullptr, request->reason);
    request->accepted += accepted;
}

static void accept_in_run(AcceptRequest *request, Store *store, const char *run) {
    Arena *arena = &request->args->arena;
    Findings findings = findings_of(store, arena, store_find_run(store, arena, run));
    Filter filter = selection_options_filter(request->args);
    DeviceRuns device_runs = filter_catalog(&filter, store, arena).device_runs;
    for (size_t i = 0; i < findings.history->device_count; i++)
        if (names_device(&filter, device_runs, findings.history, &findings.history->devices[i]))
            accept_on_device(request, &findings, &findings.history->devices[i]);
}

static ExitCode accept_main(Args *args) {
    AcceptRequest request = {args, .reason = args_text(args, "reason", "")};
    if (!args->operands.count)
        fail(EXIT_USAGE, "accept needs a benchmark, a suite or 'all'; 'clsweep check' lists the findings");
    if (!request.reason[strspn(request.reason, " \t")])
        fail(EXIT_USAGE, "accept needs --reason TEXT, so that whoever reads the history knows why");
    /* Opening it for reading first keeps a misspelt name from creating a database. */
    store_close(store_open(args_database(args), STORE_READ));
    Store *store = store_open(args_database(args), STORE_WRITE);
    store_begin(store);
    accept_in_run(&request, store, args_text(args, "run", nullptr));
    if (!request.accepted && !args_has(args, "run") && store_run_of_label(store, HISTORY_NIGHTLY_LABEL))
        accept_in_run(&request, store, HISTORY_NIGHTLY_LABEL);
    if (!request.named)
        fail(EXIT_USAGE,
             "no series in the history of that run matches '%s'%s; 'clsweep check' lists the findings",
             args->operands.items[0],
             args_has(args, "device") || args_has(args, "size") ? " and the options" : "");
    if (!request.accepted)
        note("'%s' has no finding, so nothing was accepted", args->operands.items[0]);
    store_commit(store);
    store_close(store);
    return EXIT_OK;
}

const Command accept_command = {
    .name = "accept",
    .operands = "BENCHMARK...",
    .summary = "accept a finding as intended, and make the current time the baseline",
    .details =
        "BENCHMARK is NAME, SUITE/NAME or SUITE. 'all' with --device accepts a shifted or missing device.",
    .options = {options, database_options},
    .main = accept_main,
};
