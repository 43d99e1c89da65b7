#define _GNU_SOURCE /* sched_getaffinity, getentropy */
#include "base/host.h"

#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/random.h>
#include <time.h>
#include <unistd.h>

#include "base/text.h"

double host_now_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

double host_now_s(void) {
    return host_now_ns() / 1e9;
}

char *host_timestamp(Arena *arena) {
    struct timespec now;
    struct tm utc;
    char seconds[32];
    const char *offset_s = getenv(HOST_CLOCK_OFFSET_VARIABLE);
    clock_gettime(CLOCK_REALTIME, &now);
    now.tv_sec += offset_s ? (time_t)strtoll(offset_s, nullptr, 10) : 0;
    strftime(seconds, sizeof seconds, "%Y-%m-%dT%H:%M:%S", gmtime_r(&now.tv_sec, &utc));
    return arena_format(arena, "%s.%03ldZ", seconds, now.tv_nsec / 1000000);
}

char *host_name(Arena *arena) {
    const char *chosen = getenv("CLSWEEP_HOST");
    char name[256] = "";
    gethostname(name, sizeof name - 1);
    return arena_text(arena, chosen && *chosen ? chosen : name);
}

const char *host_cpu_model(Arena *arena) {
    FILE *file = fopen("/proc/cpuinfo", "r");
    const char *model = nullptr;
    for (char line[256]; file && !model && fgets(line, sizeof line, file);) {
        Strings sides = text_split(arena, line, ":");
        if (sides.count == 2 && text_equal(sides.items[0], "model name"))
            model = sides.items[1];
    }
    if (file)
        fclose(file);
    return model;
}

size_t host_cores(void) {
#ifdef __linux__
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return (size_t)CPU_COUNT(&allowed);
#endif
    long cores = sysconf(_SC_NPROCESSORS_ONLN);
    return cores > 0 ? (size_t)cores : 1;
}

char *host_new_uuid(Arena *arena) {
    unsigned char bytes[16];
    if (getentropy(bytes, sizeof bytes) != 0)
        fail(EXIT_ENVIRONMENT, "the system gives no random bytes for a run's UUID");
    bytes[6] = (bytes[6] & 0x0F) | 0x40;
    bytes[8] = (bytes[8] & 0x3F) | 0x80;
    Text uuid = {};
    for (size_t i = 0; i < sizeof bytes; i++)
        text_add(&uuid, "%s%02x", i == 4 || i == 6 || i == 8 || i == 10 ? "-" : "", bytes[i]);
    return text_finish(&uuid, arena);
}

static const char *executable;

void host_set_executable(const char *argv0) {
    executable = argv0;
}

const char *host_executable(void) {
    return executable;
}
