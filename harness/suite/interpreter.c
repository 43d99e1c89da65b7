#include "suite/interpreter.h"

#include <lualib.h>
#include <stdlib.h>

#include "base/embedded.h"

static constexpr int MOST_LUA_MIB = 256;
static constexpr int LOADED_MODULES_INDEX = 1;

static void *allocate(void *context, void *block, size_t old_bytes, size_t new_bytes) {
    Suite *suite = context;
    size_t other_bytes = suite->lua_bytes - (block ? old_bytes : 0), most_bytes = (size_t)MOST_LUA_MIB << 20;
    if (!new_bytes) {
        free(block);
        suite->lua_bytes = other_bytes;
        return nullptr;
    }
    void *moved = new_bytes <= most_bytes - other_bytes ? memory_resize(block, new_bytes, 1) : nullptr;
    if (moved)
        suite->lua_bytes = other_bytes + new_bytes;
    return moved;
}

Suite *interpreter_suite(lua_State *lua) {
    void *suite;
    lua_getallocf(lua, &suite);
    return suite;
}

static int fail_with_lua_error(lua_State *lua) {
    const char *path = interpreter_suite(lua)->file.path, *message = lua_tostring(lua, -1);
    if (text_equal(message, "not enough memory"))
        fail(EXIT_USAGE, "%s: this needs more than the %d MiB of memory that a suite file may use", path,
             MOST_LUA_MIB);
    if (message && (text_starts_with(message, path) || text_starts_with(message, "...")))
        fail(EXIT_USAGE, "%s", message);
    fail(EXIT_USAGE, "%s: %s", path,
         message ? message : "error() was called with a value that is not a string");
}

void interpreter_call(Suite *suite, int arguments, int results, int limit_s) {
    interpreter_restart_timer(suite);
    suite->limit_s = limit_s;
    if (lua_pcall(suite->lua, arguments, results, 0) != LUA_OK)
        fail_with_lua_error(suite->lua);
    suite->limit_s = 0;
}

/* The searcher for `require`: the module "suite.errors" is the embedded file harness/suite/errors.lua. */
static int find_embedded_module(lua_State *lua) {
    const char *path =
        lua_pushfstring(lua, "harness/%s.lua", luaL_gsub(lua, luaL_checkstring(lua, 1), ".", "/"));
    const Embedded *file = embedded_find(path);
    if (!file)
        return 0;
    if (luaL_loadbuffer(lua, file->bytes, file->size_bytes, lua_pushfstring(lua, "@%s", path)) != LUA_OK)
        return lua_error(lua);
    return 1;
}

void interpreter_open(Suite *suite) {
    lua_State *lua = suite->lua = lua_newstate(allocate, suite);
    if (!lua)
        fail(EXIT_ENVIRONMENT, "out of memory");
    lua_atpanic(lua, fail_with_lua_error);
    luaL_openlibs(lua);
    lua_getglobal(lua, "package");
    lua_newtable(lua);
    lua_pushcfunction(lua, find_embedded_module);
    lua_rawseti(lua, -2, 1);
    lua_setfield(lua, -2, "searchers");
    lua_getfield(lua, -1, "loaded");
    lua_remove(lua, -2);
}

void interpreter_add_module(Suite *suite, const char *module) {
    lua_setfield(suite->lua, LOADED_MODULES_INDEX, module);
}

void interpreter_push_function(Suite *suite, const char *module, const char *name) {
    lua_State *lua = suite->lua;
    if (lua_getfield(lua, LOADED_MODULES_INDEX, module) == LUA_TNIL) {
        lua_pop(lua, 1);
        lua_getglobal(lua, "require");
        lua_pushstring(lua, module);
        interpreter_call(suite, 1, 1, LIMIT_DESCRIBING_S);
    }
    lua_getfield(lua, -1, name);
    lua_remove(lua, -2);
}

void interpreter_clear_stack(Suite *suite) {
    lua_settop(suite->lua, LOADED_MODULES_INDEX);
}
