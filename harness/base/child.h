/* Starting another program, and waiting for it. No shell is involved, so every word stays as it is. */
#pragma once

#include <sys/types.h>

static constexpr int CHILD_DEV_NULL = -1;

/* The child's descriptor `to` becomes a copy of `from`, or /dev/null where that is CHILD_DEV_NULL. */
typedef struct {
    int to, from;
} Redirect;

typedef struct {
    const char *const *words; /* ends with nullptr; the first is looked up in PATH */
    char *const *environment; /* nullptr gives it this process's */
    Redirect redirects[5];    /* applied in order; those left {} do nothing */
    bool has_own_group;       /* then Ctrl-C in the terminal does not reach it */
    bool resets_signals;      /* then it does not inherit the signals that this process ignores */
} ChildSpec;

/* Returns 0 and sets `pid`, or returns the errno value that says why it could not start. */
[[nodiscard]] int child_start(const ChildSpec *spec, pid_t *pid);
/* Waits until it ends, and returns whether its exit code was 0. */
bool child_wait(pid_t pid);
