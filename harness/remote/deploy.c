/* Only hashes and numbers are ever inserted into these scripts, so nothing needs quoting. The shell reads
 * ahead, so each script prints a reply, which is awaited before anything else is sent. */
#include "remote/deploy.h"

#include <fcntl.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "base/child.h"
#include "base/embedded.h"
#include "base/files.h"
#include "base/hash.h"
#include "base/host.h"
#include "base/utf8.h"
#include "remote/ssh.h"

/* Marks the replies, to tell them from what a login script prints. */
#define REPLY_MARK "clsweep-says:"
/* Raise this whenever the messages in agent.h change. */
#define PROTOCOL "3"

/* Each pattern for the output of `uname -sm`, with the target of make/cross.mk to try for it. A 64-bit ARM
 * kernel may run a 32-bit system, so it has two. */
static const struct {
    const char *system, *target;
} cross_targets[] = {
    {"Linux aarch64", "aarch64"},
    {"Linux aarch64", "armhf"},
    {"Linux armv[78]*", "armhf"},
    {"Linux x86_64", "x86_64"},
};

typedef struct {
    Channel *shell;
    Arena *arena;
    Text rejections; /* a line for each executable that was tried, saying why it failed */
} Deployment;

char *deploy_fingerprint(Arena *arena) {
    uint64_t hash = hash_text(0, CLSWEEP_VERSION " " PROTOCOL);
    for (const Embedded *file = embedded_files; file->path; file++)
        hash = hash_bytes(hash, file->bytes, file->size_bytes);
    return hash_hex(arena, hash);
}

static char *read_reply(Deployment *deployment) {
    char *mark = nullptr;
    while (!mark)
        mark = strstr(channel_read_line(deployment->shell, deployment->arena), REPLY_MARK);
    return utf8_make_printable(mark + strlen(REPLY_MARK), false);
}

static char *run_script(Deployment *deployment, const char *script) {
    const char *line = arena_format(deployment->arena, "%s\n", script);
    channel_write(deployment->shell, line, strlen(line));
    return read_reply(deployment);
}

/* Uploads the file unless it is there already, and leaves its name in the shell's $f. If it cannot be written
 * the shell exits, since it would otherwise read the rest of the file as commands. */
static void upload_executable(Deployment *deployment, const char *name, Mapping file) {
    Arena *arena = deployment->arena;
    const char *test = arena_format(
        arena, "f=%s n=%zu; [ -x $f ] && [ $(wc -c <$f) = $n ] && touch $f; echo " REPLY_MARK "$?", name,
        file.size_bytes);
    if (text_equal(run_script(deployment, test), "0"))
        return;
    run_script(deployment,
               "echo " REPLY_MARK "; head -c $n >$f.$$ && [ $(wc -c <$f.$$) = $n ] && chmod 700 $f.$$ &&"
               " mv $f.$$ $f || { rm -f $f.$$; exit 3; }; echo " REPLY_MARK);
    channel_write(deployment->shell, file.bytes, file.size_bytes);
    read_reply(deployment);
}

/* Starts the agent from the executable at `path`. Returns false, and records why, if that one is unsuitable.
 */
static bool try_executable(Deployment *deployment, const char *path) {
    Arena *arena = deployment->arena;
    Mapping file = file_map(path);
    const char *reason = "it has not been built";
    if (file.bytes) {
        upload_executable(
            deployment,
            arena_format(arena, "bin/%s", hash_hex(arena, hash_bytes(0, file.bytes, file.size_bytes))), file);
        file_unmap(file);
        const char *reply =
            run_script(deployment, "echo \"" REPLY_MARK "$($f agent --fingerprint </dev/null 2>&1)\"");
        if (text_equal(reply, arena_format(arena, "fingerprint %s", deploy_fingerprint(arena)))) {
            run_script(deployment, "echo " REPLY_MARK "; exec \"$PWD/$f\" agent");
            return true;
        }
        reason = text_starts_with(reply, "fingerprint ") || text_starts_with(reply, "clsweep: ")
                     ? "it was built from other sources than this clsweep"
                     : arena_format(arena, "it does not start there: %s", reply);
    }
    text_add(&deployment->rejections, "\n  %s: %s", path, reason);
    return false;
}

/* `make bench` sets CLSWEEP_MAKE, so that whichever cross builds the hosts need are made on demand. */
static void build_if_asked(Arena *arena, const char *target) {
    char *words[] = {getenv("CLSWEEP_MAKE"), "-s", "cross", arena_format(arena, "CROSS=%s", target), nullptr};
    if (!words[0])
        return;
    /* This process ignores Ctrl-C, which a build must not inherit. */
    ChildSpec build = {
        .words = (const char **)words, .redirects = {{STDOUT_FILENO, STDERR_FILENO}}, .resets_signals = true};
    pid_t make;
    ssh_lock_acquire();
    if (child_start(&build, &make) == 0)
        child_wait(make);
    ssh_lock_release();
}

static const char *running_executable_path(Arena *arena) {
    char *real = realpath("/proc/self/exe", nullptr);
    const char *path = arena_text(arena, real ? real : host_executable());
    free(real);
    return path;
}

/* Returns the remote host's `uname -sm`. On a terminal ssh may ask for a password first, so this holds the
 * lock. */
static const char *enter_state_folder(Deployment *deployment) {
    int terminal = open("/dev/tty", O_RDONLY);
    if (terminal >= 0) {
        close(terminal);
        ssh_lock_acquire();
    }
    const char *system = run_script(
        deployment, "d=${XDG_STATE_HOME:-$HOME/.local/state}/clsweep; (umask 077; mkdir -p \"$d/bin\") "
                    "&& cd \"$d\" || exit 3;"
                    " find bin -type f -mtime +30 -exec rm -f {} +; echo \"" REPLY_MARK "$(uname -sm)\"");
    ssh_lock_release();
    return system;
}

void deploy_agent(Channel *shell, Arena *arena, const char *host) {
    Deployment deployment = {shell, arena, {}};
    const char *system = enter_state_folder(&deployment), *running = running_executable_path(arena),
               *first_target = nullptr;
    const char *chosen = getenv("CLSWEEP_EXECUTABLES"),
               *folder = chosen && *chosen ? chosen : path_folder(arena, running);
    struct utsname local;
    bool has_started = uname(&local) >= 0 &&
                       text_equal(system, arena_format(arena, "%s %s", local.sysname, local.machine)) &&
                       try_executable(&deployment, running);
    for (size_t i = 0; i < COUNT_OF(cross_targets) && !has_started; i++) {
        if (fnmatch(cross_targets[i].system, system, 0) != 0)
            continue;
        first_target = first_target ? first_target : cross_targets[i].target;
        build_if_asked(arena, cross_targets[i].target);
        has_started = try_executable(&deployment,
                                     arena_format(arena, "%s/clsweep-%s", folder, cross_targets[i].target));
    }
    const char *rejections = text_finish(&deployment.rejections, arena);
    if (!has_started)
        fail(EXIT_ENVIRONMENT, "%s: none of the local clsweep executables runs on its system (%s). %s%s",
             host, system,
             first_target ? arena_format(arena, "'make cross CROSS=%s' builds one.", first_target)
                          : "Build and run clsweep there, then use 'clsweep merge'.",
             rejections);
}
