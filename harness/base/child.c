#include "base/child.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>

#include "base/fail.h"

extern char **environ;

int child_start(const ChildSpec *spec, pid_t *pid) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    int error = 0;
    for (size_t i = 0; i < COUNT_OF(spec->redirects) && !error; i++) {
        Redirect redirect = spec->redirects[i];
        if (redirect.from == CHILD_DEV_NULL)
            error = posix_spawn_file_actions_addopen(&actions, redirect.to, "/dev/null", O_RDWR, 0);
        else if (redirect.from || redirect.to)
            error = posix_spawn_file_actions_adddup2(&actions, redirect.from, redirect.to);
    }
    posix_spawnattr_t attributes;
    sigset_t all_signals;
    sigfillset(&all_signals);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &all_signals);
    posix_spawnattr_setflags(&attributes, (short)((spec->has_own_group ? POSIX_SPAWN_SETPGROUP : 0) |
                                                  (spec->resets_signals ? POSIX_SPAWN_SETSIGDEF : 0)));
    if (!error)
        error = posix_spawnp(pid, spec->words[0], &actions, &attributes, (char *const *)spec->words,
                             spec->environment ? spec->environment : environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

bool child_wait(pid_t pid) {
    int status = 0;
    while (waitpid(pid, &status, 0) < 0)
        if (errno != EINTR)
            return false;
    return WIFEXITED(status) && WEXITSTATUS(status) == 0;
}
