/* Exit codes, and messages on standard error. */
#pragma once

#define PRINTF_LIKE(at, first) __attribute__((format(printf, at, first)))
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

typedef enum : unsigned char {
    EXIT_OK = 0,
    EXIT_FINDING = 1,     /* a wrong result, a regression, or anything else that someone should look at */
    EXIT_USAGE = 2,       /* bad usage or a bad input file */
    EXIT_ENVIRONMENT = 3, /* no device, no memory, a full disk, a missing program */
} ExitCode;

/* Prints one message and exits. An open database transaction is thereby rolled back. */
[[noreturn]] void fail(ExitCode code, const char *format, ...) PRINTF_LIKE(2, 3);

/* Prints one message: a warning, or a report of progress. */
void note(const char *format, ...) PRINTF_LIKE(1, 2);

/* `hook` sees each message before it is printed; `code` is EXIT_OK for a note. nullptr removes it. */
void fail_set_hook(void (*hook)(ExitCode code, const char *message));
