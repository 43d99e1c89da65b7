#include <stdio.h>

#include "base/files.h"
#include "cli/command_output.h"
#include "cli/findings_options.h"
#include "cli/remote_hosts.h"
#include "cli/run_options.h"
#include "cli/selection_options.h"
#include "report/regression/findings_chart.h"
#include "report/regression/findings_write.h"
#include "run/nightly.h"

static const Option options[] = {
    {"workers", 0, "N", "measure each series in this many fresh processes (default: 3)"},
    {"sweep-every", 0, "DAYS", "search all configurations again this often; 0 searches now (default: 7)"},
    {"report", 0, "DIR", "where the report goes (default: nightly, beside the database)"},
    {"no-charts", 0, nullptr, "leave the history chart out of the report"},
    REMOTE_OPTIONS,
    {},
};

static void write_report_files(Args *args, const Findings *findings, const char *subfolder) {
    static const char *const file_names[] = {[FINDINGS_TEXT] = "check.txt",
                                             [FINDINGS_JSON] = "check.json",
                                             [FINDINGS_MARKDOWN] = "check.md",
                                             [FINDINGS_JUNIT] = "junit.xml"};
    Arena *arena = &args->arena;
    const char *folder =
        args_text(args, "report", path_join(arena, path_folder(arena, args_database(args)), "nightly"));
    folder = remote_hosts_folder(arena, folder, subfolder);
    for (size_t format = 0; format < COUNT_OF(file_names); format++) {
        Text text = {};
        findings_write(&text, findings, (FindingsFormat)format);
        command_output_write(args, &text, path_join(arena, folder, file_names[format]));
    }
    if (!args_has(args, "no-charts"))
        findings_chart_draw(findings, path_join(arena, folder, "history"));
    note("the report is in %s", folder);
}

static ExitCode report_findings(Args *args, const Findings *findings, const char *subfolder) {
    ExitCode code = findings_options_report(args, findings);
    fflush(stdout);
    write_report_files(args, findings, subfolder);
    return code;
}

static ExitCode check_and_report_run(Args *args, Store *store, const RunRecord *run, const char *subfolder) {
    Findings findings = findings_of(store, &args->arena, run);
    return report_findings(args, &findings, subfolder);
}

static ExitCode nightly_main(Args *args) {
    NightlyRule rule = {(size_t)args_integer(args, "workers", 3, 1, 99),
                        args_real(args, "sweep-every", 7, 0, 1e6)};
    findings_options_format(args);
    if (!*args_text(args, "report", "nightly"))
        fail(EXIT_USAGE, "--report needs a folder's name");
    if (!args_has(args, "label"))
        args_add(args, "--label=" HISTORY_NIGHTLY_LABEL);
    if (args_has(args, "on"))
        return remote_hosts_measure(args, check_and_report_run);
    RunSpec spec = run_options_read(args);
    Findings findings = nightly_run(spec, rule, &args->arena);
    ExitCode code = report_findings(args, &findings, nullptr);
    store_close(spec.store);
    return code;
}

const Command nightly_command = {
    .name = "nightly",
    .operands = "[SUITE | SUITE/BENCHMARK | FILE.lua]...",
    .summary = "measure the pinned configurations, and compare them with their history",
    .details = "With no operand, measures every built-in suite. The default label is 'nightly'.\n"
               "Exits 1 only for a finding that needs attention, such as a slowdown or a wrong result.",
    .options = {options, findings_options, run_options, database_options},
    .main = nightly_main,
};
