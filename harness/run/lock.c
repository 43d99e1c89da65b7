#define _DEFAULT_SOURCE /* for flock(), which needs no write access, so users can share a file */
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

static int open_lock_file(const char *path) {
    int flags = O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK,
        file = open(path, flags | O_CREAT | O_EXCL, 0444);
    if (file >= 0)
        fchmod(file, 0444); /* readable by all, whatever the umask */
    return file >= 0 || errno != EEXIST ? file : open(path, flags);
}

/* Returns whether the lock was granted. */
static bool wait_for_lock(int file, const char *device_name) {
    if (flock(file, LOCK_EX | LOCK_NB) == 0)
        return true;
    if (errno != EWOULDBLOCK)
        return false;
    note("another clsweep is measuring %s; waiting for it to finish", device_name);
    do {
        interrupt_exit_if_asked();
        if (flock(file, LOCK_EX) == 0)
            return true;
    } while (errno == EINTR);
    return false;
}

static int take_lock(const char *prefix, const char *id, const char *device_name) {
    Arena arena = {};
    const char *chosen = getenv("CLSWEEP_LOCKS"), *folder = chosen && *chosen ? chosen : "/tmp";
    const char *path = arena_format(&arena, "%s/clsweep-%s%s.lock", folder, prefix, id);
    int file = file_make_folder(folder) ? open_lock_file(path) : -1;
    if (file < 0 || !wait_for_lock(file, device_name))
        note("cannot lock %s (%s), so another run could disturb the timing. Set CLSWEEP_LOCKS to a "
             "writable folder.",
             path, strerror(errno));
    arena_free(&arena);
    return file;
}

int lock_device(const Device *device) {
    return take_lock("", device->lock_id, device->name);
}

int lock_nightly(const Device *device) {
    return take_lock("nightly-", device->hardware_id, device->name);
}
