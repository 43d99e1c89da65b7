#include "cli/handover.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "base/files.h"
#include "cli/choosing.h"

const Option handover_options[] = {
    {"format", 0, FINDINGS_FORMATS, "how to print the verdict (default: text)"},
    {"json", 0, NULL, "the same as --format json"},
    {"output", 'o', "FILE", "write the verdict there instead"},
    {0},
};

FindingsFormat handover_format(Args *args) {
    return (FindingsFormat)args_choice(args, "format",
                                       args_has(args, "json") ? FINDINGS_JSON : FINDINGS_TEXT);
}

void handover_deliver(Text *text, const char *path) {
    if (!path)
        fputs(text_string(text), stdout);
    else if (!file_write(path, text_string(text), text->length))
        fail(EXIT_ENVIRONMENT, "cannot write %s: %s", path, strerror(errno));
    text_free(text);
}

ExitCode handover_report(Args *args, const Findings *findings) {
    Text text = {0};
    findings_write(&text, findings, handover_format(args));
    choosing_deliver(args, &text, args_text(args, "output", NULL));
    return findings_exit_code(findings);
}
