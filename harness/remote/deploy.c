/* Only hashes and numbers are ever put into these scripts. The shell reads ahead, so each line ends with an
 * answer, which is awaited before anything else is sent. */
#include "remote/deploy.h"

#include <fcntl.h>
#include <fnmatch.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/child.h"
#include "base/embedded.h"
#include "base/files.h"
#include "base/hash.h"
#include "base/host.h"
#include "base/utf8.h"
#include "remote/ssh.h"

/* Tells answers from what a login script prints. */
#define MARK "clsweep-says:"
#define PROTOCOL "2"

/* What `uname -sm` says, and the row of make/cross.mk for it. A 64-bit ARM kernel may carry a 32-bit system.
 */
static const struct {
    const char *system, *row;
} builds[] = {
    {"Linux aarch64", "aarch64"},
    {"Linux aarch64", "armhf"},
    {"Linux armv[78]*", "armhf"},
    {"Linux x86_64", "x86_64"},
};

typedef struct {
    Channel *shell;
    Arena *arena;
    Text refusals;
} Deployment;

char *deploy_fingerprint(Arena *arena) {
    uint64_t hash = hash_text(0, CLSWEEP_VERSION " " PROTOCOL);
    for (const Embedded *file = embedded_files; file->path; file++)
        hash = hash_bytes(hash, file->bytes, file->size_bytes);
    return hash_hex(arena, hash);
}

static char *await_answer(Deployment *deployment) {
    char *mark = nullptr;
    while (!mark)
        mark = strstr(channel_read_line(deployment->shell, deployment->arena), MARK);
    return utf8_make_printable(mark + strlen(MARK), false);
}

static char *ask(Deployment *deployment, const char *script) {
    const char *line = arena_format(deployment->arena, "%s\n", script);
    channel_write(deployment->shell, line, strlen(line));
    return await_answer(deployment);
}

/* Where it cannot be written the shell exits, since it would take the rest of the file for commands. */
static void upload(Deployment *deployment, const char *name, Mapping file) {
    Arena *arena = deployment->arena;
    const char *test =
        arena_format(arena, "f=%s n=%zu; [ -x $f ] && [ $(wc -c <$f) = $n ] && touch $f; echo " MARK "$?",
                     name, file.size_bytes);
    if (text_equal(ask(deployment, test), "0"))
        return;
    ask(deployment, "echo " MARK "; head -c $n >$f.$$ && [ $(wc -c <$f.$$) = $n ] && chmod 700 $f.$$ &&"
                    " mv $f.$$ $f || { rm -f $f.$$; exit 3; }; echo " MARK);
    channel_write(deployment->shell, file.bytes, file.size_bytes);
    await_answer(deployment);
}

static bool try_executable(Deployment *deployment, const char *path) {
    Arena *arena = deployment->arena;
    Mapping file = file_map(path);
    const char *refusal = "it has not been built";
    if (file.bytes) {
        upload(deployment,
               arena_format(arena, "bin/%s", hash_hex(arena, hash_bytes(0, file.bytes, file.size_bytes))),
               file);
        file_unmap(file);
        const char *said = ask(deployment, "echo \"" MARK "$($f agent --fingerprint </dev/null 2>&1)\"");
        if (text_equal(said, arena_format(arena, "fingerprint %s", deploy_fingerprint(arena)))) {
            ask(deployment, "echo " MARK "; exec \"$PWD/$f\" agent");
            return true;
        }
        refusal = text_starts_with(said, "fingerprint ") || text_starts_with(said, "clsweep: ")
                      ? "it was built from other sources than this clsweep"
                      : arena_format(arena, "it does not start there: %s", said);
    }
    text_add(&deployment->refusals, "\n  %s: %s", path, refusal);
    return false;
}

/* `make bench` names its make here, so that it builds whatever the hosts turn out to need. */
static void build_if_asked(Arena *arena, const char *row) {
    char *words[] = {getenv("CLSWEEP_MAKE"), "-s", "cross", arena_format(arena, "CROSS=%s", row), nullptr};
    if (!words[0])
        return;
    /* This process ignores Ctrl-C, which a build must not inherit. */
    ChildSpec build = {
        .words = (const char **)words, .redirects = {{STDOUT_FILENO, STDERR_FILENO}}, .resets_signals = true};
    pid_t make;
    ssh_take_turn();
    if (child_start(&build, &make) == 0)
        child_wait(make);
    ssh_end_turn();
}

static const char *own_path(Arena *arena) {
    char *real = realpath("/proc/self/exe", nullptr);
    const char *path = arena_text(arena, real ? real : host_executable());
    free(real);
    return path;
}

/* Returns the far system's name. On a terminal, ssh may ask for a password first. */
static const char *enter_folder(Deployment *deployment) {
    int terminal = open("/dev/tty", O_RDONLY);
    if (terminal >= 0) {
        close(terminal);
        ssh_take_turn();
    }
    const char *system =
        ask(deployment, "d=${XDG_STATE_HOME:-$HOME/.local/state}/clsweep; (umask 077; mkdir -p \"$d/bin\") "
                        "&& cd \"$d\" || exit 3;"
                        " find bin -type f -mtime +30 -exec rm -f {} +; echo \"" MARK "$(uname -sm)\"");
    ssh_end_turn();
    return system;
}

void deploy_agent(Channel *shell, Arena *arena, const char *host) {
    Deployment deployment = {shell, arena, {}};
    const char *system = enter_folder(&deployment), *own = own_path(arena), *first_row = nullptr;
    const char *chosen = getenv("CLSWEEP_EXECUTABLES"),
               *folder = chosen && *chosen ? chosen : path_folder(arena, own);
    struct utsname here;
    bool has_started = uname(&here) >= 0 &&
                       text_equal(system, arena_format(arena, "%s %s", here.sysname, here.machine)) &&
                       try_executable(&deployment, own);
    for (size_t i = 0; i < COUNT_OF(builds) && !has_started; i++) {
        if (fnmatch(builds[i].system, system, 0) != 0)
            continue;
        first_row = first_row ? first_row : builds[i].row;
        build_if_asked(arena, builds[i].row);
        has_started =
            try_executable(&deployment, arena_format(arena, "%s/clsweep-%s", folder, builds[i].row));
    }
    const char *refusals = text_finish(&deployment.refusals, arena);
    if (!has_started)
        fail(EXIT_ENVIRONMENT, "%s: no executable here runs on its system, %s. %s%s", host, system,
             first_row ? arena_format(arena, "'make cross CROSS=%s' builds one.", first_row)
                       : "Build and run clsweep there, then use 'clsweep merge'.",
             refusals);
}
