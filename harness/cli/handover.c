#include "cli/handover.h"

#include "cli/choosing.h"

const Option handover_options[] = {
    {"format", 0, FINDINGS_FORMATS, "how to print the verdict (default: text)"},
    {"json", 0, nullptr, "the same as --format json"},
    {"output", 'o', "FILE", "write the verdict there instead"},
    {},
};

FindingsFormat handover_format(Args *args) {
    return (FindingsFormat)args_choice(args, "format",
                                       args_has(args, "json") ? FINDINGS_JSON : FINDINGS_TEXT);
}

ExitCode handover_report(Args *args, const Findings *findings) {
    Text text = {};
    findings_write(&text, findings, handover_format(args));
    choosing_deliver(args, &text, args_text(args, "output", nullptr));
    return findings_exit_code(findings);
}
