#define _DEFAULT_SOURCE /* flock, which needs no write access, so that users share one file */
#include "run/lock.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"
#include "base/interrupt.h"

static int open_lock(const char *path) {
    int flags = O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK,
        file = open(path, flags | O_CREAT | O_EXCL, 0444);
    if (file >= 0)
        fchmod(file, 0444); /* whatever the umask */
    return file >= 0 || errno != EEXIST ? file : open(path, flags);
}

/* Returns whether it was granted. */
static bool await_lock(int file, const char *what) {
    if (flock(file, LOCK_EX | LOCK_NB) == 0)
        return true;
    if (errno != EWOULDBLOCK)
        return false;
    note("another clsweep is measuring %s; waiting for it to finish", what);
    do {
        interrupt_exit_if_asked();
        if (flock(file, LOCK_EX) == 0)
            return true;
    } while (errno == EINTR);
    return false;
}

static int lock_named(const char *name, const char *what) {
    Arena arena = {};
    const char *chosen = getenv("CLSWEEP_LOCKS"), *folder = chosen && *chosen ? chosen : "/tmp";
    const char *path = arena_format(&arena, "%s/clsweep-%s.lock", folder, name);
    int file = file_make_folder(folder) ? open_lock(path) : -1;
    if (file < 0 || !await_lock(file, what))
        note("cannot lock %s (%s), so another run could disturb the timing. CLSWEEP_LOCKS names another "
             "folder.",
             path, strerror(errno));
    arena_free(&arena);
    return file;
}

int lock_device(const Device *device) {
    return lock_named(device->lock_id, device->name);
}

int lock_hardware(const Device *device) {
    return lock_named(device->hardware_id, device->name);
}
