/* For the files of suite/ alone: the Lua state behind a Suite, and moving values across. */
#pragma once

#include <lauxlib.h>
#include <lua.h>
#include <stdatomic.h>

#include "base/parallel.h"
#include "suite/suite.h"

/* How long one call into a suite file may take. */
enum { LIMIT_DESCRIBING_S = 5, LIMIT_COMPUTING_S = 20 };

struct Suite {
    lua_State *lua; /* its stack starts with the table H, which the .lua files here fill */
    SuiteFile file;
    const Device *device;
    Effort effort;
    SuiteContents contents;
    Arena arena;
    size_t lua_bytes;
    struct Source *sources;
    size_t source_count;
    const View *nan_source;               /* the output in which a NaN was read last */
    struct Formula *recording;            /* while formula_record runs */
    Suite *clones[PARALLEL_MOST_THREADS]; /* for other threads; a Lua state serves one */

    /* For the watchdog. */
    Suite *next_open;
    atomic_int limit_s; /* 0 while no call runs */
    atomic_uint calls;
    unsigned calls_seen;
    double stuck_s;
};

/* Runs the .lua files of this folder whose names start with `prefix`, each with H as its argument. */
void state_load(Suite *suite, const char *prefix);
/* Pushes H[name]. */
void state_push(Suite *suite, const char *name);
/* Calls the function under its arguments. An error, or running past `limit_s`, ends the process. */
void state_call(Suite *suite, int arguments, int results, int limit_s);
/* Starts the time limit afresh, inside a loop of many calls. */
static inline void state_tick(Suite *suite) {
    atomic_store_explicit(&suite->calls, atomic_load_explicit(&suite->calls, memory_order_relaxed) + 1,
                          memory_order_relaxed);
}
Suite *state_suite(lua_State *lua);

void watchdog_add(Suite *suite);
void watchdog_remove(Suite *suite);

/* Adds C's functions to H, which is on top, and to H.words. */
void natives_register(lua_State *lua);
/* `view` must outlive Lua's use of it. */
void natives_push_view(lua_State *lua, const View *view);

/* The fields of the table on top. A missing one gives nullptr, NAN, 0 or false. */
const char *field_text(lua_State *lua, Arena *arena, const char *key);
double field_real(lua_State *lua, const char *key);
uint64_t field_whole(lua_State *lua, const char *key);
bool field_flag(lua_State *lua, const char *key);
Strings field_strings(lua_State *lua, Arena *arena, const char *key);
Settings field_settings(lua_State *lua, Arena *arena, const char *key);
/* Reads each item of a list, while it is on top, into a new array. */
typedef void ItemReader(lua_State *lua, Arena *arena, void *item);
void *field_list(lua_State *lua, Arena *arena, const char *key, size_t item_bytes, ItemReader *read,
                 size_t *count);

/* These read the value on top, and leave it there. */
Setting value_setting(lua_State *lua, Arena *arena, const char *name);
Settings value_settings(lua_State *lua, Arena *arena);
Number value_number(lua_State *lua);

void push_settings(lua_State *lua, Settings settings);
void push_number(lua_State *lua, Number number);
/* Pushes the benchmark's name, the size and the configuration. */
void push_point(lua_State *lua, Point point);

/* Fills in the text, options and hashes of the routine whose table is on top. */
void source_read(Suite *suite, Arena *arena, Routine *routine);
