#include "suite/watchdog.h"

#include <math.h>
#include <pthread.h>
#include <signal.h>
#include <time.h>
#include <unistd.h>

#include "suite/interpreter.h"

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static Suite *open_suites;

#define TIMEOUT_FORMAT "it ran for more than %d s; a suite file may not loop for ever"

static void raise_timeout(lua_State *lua, lua_Debug *frame) {
    lua_getinfo(lua, "Sl", frame);
    lua_pushfstring(lua, "%s:%d: " TIMEOUT_FORMAT, frame->short_src, frame->currentline,
                    (int)interpreter_suite(lua)->limit_s);
    lua_error(lua);
}

static void check_suite(Suite *suite, double spent_s) {
    int limit_s = suite->limit_s;
    unsigned calls = suite->calls;
    suite->current_call_s = limit_s && calls == suite->calls_seen ? suite->current_call_s + spent_s : 0;
    suite->calls_seen = calls;
    if (suite->current_call_s > limit_s + 2) /* it is stuck inside one library call, where no hook runs */
        fail(EXIT_USAGE, "%s: " TIMEOUT_FORMAT, suite->file.path, limit_s);
    if (limit_s && suite->current_call_s >= limit_s)
        lua_sethook(suite->lua, raise_timeout, LUA_MASKCOUNT, 1);
}

static double processor_time_s(void) {
    struct timespec used = {};
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &used);
    return (double)used.tv_sec + (double)used.tv_nsec / 1e9;
}

/* Each second counts only for the processor time that this process got in it, so that a busy machine does not
 * fail a suite. It counts for at least LEAST_S, so that a blocked call ends too. */
[[noreturn]] static void *run_watchdog(void *unused) {
    static constexpr double LEAST_S = 0.1;
    (void)unused;
    for (;;) {
        double before_s = processor_time_s();
        sleep(1);
        double spent_s = fmin(1, fmax(LEAST_S, processor_time_s() - before_s));
        pthread_mutex_lock(&mutex);
        for (Suite *suite = open_suites; suite; suite = suite->next_open)
            check_suite(suite, spent_s);
        pthread_mutex_unlock(&mutex);
    }
}

/* The thread blocks all signals, so that they go to the main thread. */
static void start_thread(void) {
    sigset_t all, before;
    pthread_t thread;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    if (pthread_create(&thread, nullptr, run_watchdog, nullptr) != 0)
        fail(EXIT_ENVIRONMENT, "cannot start a thread");
    pthread_detach(thread);
    pthread_sigmask(SIG_SETMASK, &before, nullptr);
}

void watchdog_add(Suite *suite) {
    static pthread_once_t started = PTHREAD_ONCE_INIT;
    pthread_once(&started, start_thread);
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
