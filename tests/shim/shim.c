/* A library for LD_PRELOAD that makes the C library misbehave. It is for tests, and needs glibc.
 *
 * SHIM_ROLE=supervisor|worker  the process in which allocation fails
 * SHIM_SITE=N                  the first allocation at the Nth site fails. A site is the caller with the
 * nearest frames of clsweep's own; in a worker, the driver's allocations do not count SHIM_LOG=FILE gets a
 * "." for each site passed, and a "!" for the failure, which strikes once SHIM_STEP_S=N                the
 * time of day steps back by N seconds each time that it is read SHIM_LOCALE=1                a worker takes
 * its locale from the environment, as a driver may make it */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <execinfo.h>
#include <fcntl.h>
#include <link.h>
#include <locale.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { MOST_FRAMES = 24, OWN_FRAMES = 3, MOST_SITES = 8192 };

void *glibc_malloc(size_t size_bytes) __asm__("__libc_malloc");
void *glibc_calloc(size_t count, size_t size_bytes) __asm__("__libc_calloc");
void *glibc_realloc(void *block, size_t size_bytes) __asm__("__libc_realloc");

static uintptr_t code_start, code_end;
static long failing_site, step_s;
static int log_file = -1;
static bool is_worker;
static thread_local bool is_watched __attribute__((tls_model("initial-exec")));

static const char *text_of(const char *name) {
    const char *text = getenv(name);
    return text ? text : "";
}

/* The executable comes first. */
static int find_code(struct dl_phdr_info *object, size_t size_bytes, void *unused) {
    (void)size_bytes, (void)unused;
    for (const ElfW(Phdr) *part = object->dlpi_phdr; part < object->dlpi_phdr + object->dlpi_phnum; part++) {
        if (part->p_type == PT_LOAD && part->p_flags & PF_X) {
            code_start = object->dlpi_addr + part->p_vaddr;
            code_end = code_start + part->p_memsz;
        }
    }
    return 1;
}

static bool has_struck(void) {
    char last = 0;
    return log_file >= 0 && pread(log_file, &last, 1, lseek(log_file, 0, SEEK_END) - 1) == 1 && last == '!';
}

__attribute__((constructor)) static void start(int count, char **words) {
    if (!strstr(words[0], "clsweep"))
        return;
    is_worker = count > 1 && !strcmp(words[1], "worker");
    step_s = strtol(text_of("SHIM_STEP_S"), nullptr, 10);
    if (is_worker && *text_of("SHIM_LOCALE"))
        setlocale(LC_ALL, "");
    if (strcmp(text_of("SHIM_ROLE"), is_worker ? "worker" : "supervisor") != 0)
        return;
    failing_site = strtol(text_of("SHIM_SITE"), nullptr, 10);
    log_file = open(text_of("SHIM_LOG"), O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
    dl_iterate_phdr(find_code, nullptr);
    is_watched = !has_struck();
}

static bool is_own(const void *address) {
    return (uintptr_t)address >= code_start && (uintptr_t)address < code_end;
}

static uintptr_t site_of(void *caller) {
    void *frames[MOST_FRAMES];
    uintptr_t site = (uintptr_t)caller;
    for (int i = 0, own = 0, count = backtrace(frames, MOST_FRAMES); i < count && own < OWN_FRAMES; i++) {
        own += is_own(frames[i]);
        site = is_own(frames[i]) ? site * 31 + (uintptr_t)frames[i] : site;
    }
    return site;
}

static bool refuses(void *caller) {
    static uintptr_t sites[MOST_SITES];
    static long site_count;
    if (!is_watched || (is_worker && !is_own(caller)))
        return false;
    is_watched = false; /* backtrace allocates too */
    long index = 0;
    for (sites[site_count] = site_of(caller); sites[index] != sites[site_count];)
        index++;
    bool is_new = index == site_count, fails = is_new && ++site_count == failing_site;
    is_watched = (!is_new || write(log_file, fails ? "!" : ".", 1) == 1) && !fails && site_count < MOST_SITES;
    if (fails)
        errno = ENOMEM;
    return fails;
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the C library's names are reserved
void *malloc(size_t size_bytes) {
    return refuses(__builtin_return_address(0)) ? nullptr : glibc_malloc(size_bytes);
}

void *calloc(size_t count, size_t size_bytes) {
    return refuses(__builtin_return_address(0)) ? nullptr : glibc_calloc(count, size_bytes);
}

void *realloc(void *block, size_t size_bytes) {
    return refuses(__builtin_return_address(0)) ? nullptr : glibc_realloc(block, size_bytes);
}

int clock_gettime(clockid_t clock, struct timespec *now) {
    static int (*_Atomic real)(clockid_t, struct timespec *);
    static atomic_long readings;
    if (!real)
        real = (int (*)(clockid_t, struct timespec *))dlsym(RTLD_NEXT, "clock_gettime");
    int code = real(clock, now);
    if (clock == CLOCK_REALTIME)
        now->tv_sec -= step_s * (1 + readings++ % 100);
    return code;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
