/* Stops a suite file that loops for ever. A thread looks once a second, since a standing Lua hook would halve
 * the speed of every `expect`. */
#include <math.h>
#include <pthread.h>
#include <signal.h>
#include <time.h>
#include <unistd.h>

#include "suite/state.h"

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static Suite *open_suites;

#define TOO_LONG "it ran for more than %d s; a suite file may not loop for ever"

static void interrupt(lua_State *lua, lua_Debug *frame) {
    lua_getinfo(lua, "Sl", frame);
    lua_pushfstring(lua, "%s:%d: " TOO_LONG, frame->short_src, frame->currentline,
                    (int)state_suite(lua)->limit_s);
    lua_error(lua);
}

static void look_at(Suite *suite, double spent_s) {
    int limit_s = suite->limit_s;
    unsigned calls = suite->calls;
    suite->stuck_s = limit_s && calls == suite->calls_seen ? suite->stuck_s + spent_s : 0;
    suite->calls_seen = calls;
    if (suite->stuck_s > limit_s + 2) /* inside one library call, where no hook runs */
        fail(EXIT_USAGE, "%s: " TOO_LONG, suite->file.path, limit_s);
    if (limit_s && suite->stuck_s >= limit_s)
        lua_sethook(suite->lua, interrupt, LUA_MASKCOUNT, 1);
}

static double processor_s(void) {
    struct timespec used = {};
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &used);
    return (double)used.tv_sec + (double)used.tv_nsec / 1e9;
}

/* A second counts by the processor time that it gave this process, so that a busy machine fails no suite. The
 * least ends a call that is blocked. */
[[noreturn]] static void *watch(void *unused) {
    static const double LEAST_S = 0.1;
    (void)unused;
    for (;;) {
        double before_s = processor_s();
        sleep(1);
        double spent_s = fmin(1, fmax(LEAST_S, processor_s() - before_s));
        pthread_mutex_lock(&mutex);
        for (Suite *suite = open_suites; suite; suite = suite->next_open)
            look_at(suite, spent_s);
        pthread_mutex_unlock(&mutex);
    }
}

/* Signals stay with the main thread. */
static void start(void) {
    sigset_t all, before;
    pthread_t thread;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    if (pthread_create(&thread, nullptr, watch, nullptr) != 0)
        fail(EXIT_ENVIRONMENT, "cannot start a thread");
    pthread_detach(thread);
    pthread_sigmask(SIG_SETMASK, &before, nullptr);
}

void watchdog_add(Suite *suite) {
    static pthread_once_t started = PTHREAD_ONCE_INIT;
    pthread_once(&started, start);
    pthread_mutex_lock(&mutex);
    suite->next_open = open_suites;
    open_suites = suite;
    pthread_mutex_unlock(&mutex);
}

void watchdog_remove(Suite *suite) {
    pthread_mutex_lock(&mutex);
    Suite **link = &open_suites;
    while (*link != suite)
        link = &(*link)->next_open;
    *link = suite->next_open;
    pthread_mutex_unlock(&mutex);
}
