#include "worker/build_log.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"

/* The names that NVIDIA's and Oclgrind's compilers give to the combined source, at the start of a message. */
static const char *const combined_source_names[] = {"<kernel>:", "input.cl:"};

static const char *next_line(const char *text) {
    text += strcspn(text, "\n");
    return text + (*text == '\n');
}

/* Appends FILE:LINE for line `wanted`, going by the last `#line N "FILE"` above it. Returns false if there is
 * no such directive. */
static bool add_file_and_line(Text *log, const char *source, unsigned long wanted) {
    const char *file = nullptr;
    unsigned long line = 0;
    for (unsigned long at = 1; at < wanted && *source; at++, line++, source = next_line(source)) {
        char *end = nullptr;
        unsigned long stated =
            text_starts_with(source, "#line ") ? strtoul(source + strlen("#line "), &end, 10) : 0;
        if (stated) {
            line = stated - 1;
            file = text_starts_with(end, " \"") ? end + 2 : file;
        }
    }
    if (file)
        text_add(log, "%.*s:%lu", (int)strcspn(file, "\"\n"), file, line);
    return file != nullptr;
}

const char *build_log_locate(Arena *arena, const char *log, const char *source) {
    Text located = {};
    for (; *log; log = next_line(log)) {
        for (size_t i = 0; i < COUNT_OF(combined_source_names); i++) {
            char *rest;
            if (text_starts_with(log, combined_source_names[i]) &&
                add_file_and_line(&located, source,
                                  strtoul(log + strlen(combined_source_names[i]), &rest, 10)))
                log = rest;
        }
        text_append(&located, log, (size_t)(next_line(log) - log));
    }
    return text_finish(&located, arena);
}
