/* The Lua interpreter behind a Suite, with its limits on memory and time. Only suite/ may include this.
 *
 * The .lua files of this folder are modules that load each other with `require`, which finds embedded files
 * only. C provides three more: suite.context (the suite file and its device; see open.c), suite.native
 * (native.h) and suite.builtins (builtins.h). */
#pragma once

#include <lauxlib.h>
#include <lua.h>
#include <stdatomic.h>

#include "base/parallel.h"
#include "suite/suite.h"

/* How long one call into a suite file may take: one that describes a benchmark, and one that
 * computes data. */
static constexpr int LIMIT_DESCRIBING_S = 5;
static constexpr int LIMIT_COMPUTING_S = 20;

struct Suite {
    lua_State *lua; /* its stack always starts with package.loaded */
    SuiteFile file;
    const Device *device;
    Effort effort;
    SuiteContents contents;
    Arena arena;
    size_t lua_bytes;
    struct Source *sources; /* the cache of source.c */
    size_t source_count;
    const ArrayView *nan_source; /* the last output in which `verify` read a NaN */
    struct Trace *recording;     /* while trace_record runs */
    /* Copies for other threads, since an interpreter serves only one. */
    Suite *clones[PARALLEL_MOST_THREADS];

    /* For the watchdog. */
    Suite *next_open;
    atomic_int limit_s; /* 0 while no call runs */
    atomic_uint calls;
    unsigned calls_seen;
    double current_call_s;
};

/* Creates suite->lua. The caller closes it with lua_close. */
void interpreter_open(Suite *suite);
Suite *interpreter_suite(lua_State *lua);

/* Pops a table, which `require(module)` then returns. */
void interpreter_add_module(Suite *suite, const char *module);
/* Pushes the function `name` of a module such as "suite.plan", and loads that module if necessary. */
void interpreter_push_function(Suite *suite, const char *module, const char *name);
/* Calls the function that lies under its arguments. An error, or running past `limit_s`, ends the process. */
void interpreter_call(Suite *suite, int arguments, int results, int limit_s);
/* Drops the results of earlier calls. */
void interpreter_clear_stack(Suite *suite);

/* Restarts the time limit. A loop that makes many calls inside one interpreter_call does this for each. */
static inline void interpreter_restart_timer(Suite *suite) {
    atomic_store_explicit(&suite->calls, atomic_load_explicit(&suite->calls, memory_order_relaxed) + 1,
                          memory_order_relaxed);
}
