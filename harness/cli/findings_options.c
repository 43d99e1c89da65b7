#include "cli/findings_options.h"

#include "cli/command_output.h"
#include "report/regression/findings_write.h"

const Option findings_options[] = {
    {"format", 0, FINDINGS_FORMATS, "how to print the verdict (default: text)"},
    {"json", 0, nullptr, "the same as --format json"},
    {"output", 'o', "FILE", "write the verdict to this file instead of standard output"},
    {},
};

FindingsFormat findings_options_format(Args *args) {
    return (FindingsFormat)args_choice(args, "format",
                                       args_has(args, "json") ? FINDINGS_JSON : FINDINGS_TEXT);
}

ExitCode findings_options_report(Args *args, const Findings *findings) {
    Text text = {};
    findings_write(&text, findings, findings_options_format(args));
    command_output_write(args, &text, args_text(args, "output", nullptr));
    return findings_exit_code(findings);
}
