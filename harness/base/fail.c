#include "base/fail.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static void (*message_hook)(ExitCode, const char *);

void fail_set_hook(void (*hook)(ExitCode code, const char *message)) {
    message_hook = hook;
}

/* Allocates nothing, since it also reports that memory ran out. */
PRINTF_LIKE(2, 0) static void say(ExitCode code, const char *format, va_list values) {
    char message[16384];
    vsnprintf(message, sizeof message, format, values);
    if (message_hook)
        message_hook(code, message);
    fflush(stdout);
    fprintf(stderr, "clsweep: %s\n", message);
}

void fail(ExitCode code, const char *format, ...) {
    va_list values;
    va_start(values, format);
    say(code, format, values);
    va_end(values);
    exit((int)code);
}

void note(const char *format, ...) {
    va_list values;
    va_start(values, format);
    say(EXIT_OK, format, values);
    va_end(values);
}
