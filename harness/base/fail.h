/* Exit codes, and messages on standard error. */
#pragma once

#define PRINTF_LIKE(at, first) __attribute__((format(printf, at, first)))
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

typedef enum {
    EXIT_OK = 0,
    EXIT_FINDING = 1,
    EXIT_USAGE = 2, /* bad usage or a bad input file */
    EXIT_ENVIRONMENT = 3,
} ExitCode;

/* Prints one message and exits. An open database transaction is thereby rolled back. */
[[noreturn]] void fail(ExitCode code, const char *format, ...) PRINTF_LIKE(2, 3);

/* Prints one message: a warning, or news of progress. */
void note(const char *format, ...) PRINTF_LIKE(1, 2);

/* `hook` sees each message before it is printed; `code` is EXIT_OK for a note. nullptr removes it. */
void fail_set_hook(void (*hook)(ExitCode code, const char *message));
