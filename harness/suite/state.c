/* Opening a suite file in a Lua state of its own, with a cap on its memory. */
#include "suite/state.h"

#include <lualib.h>
#include <stdlib.h>

#include "base/embedded.h"
#include "suite/formula.h"

enum { MOST_LUA_MIB = 256 };

const char *const effort_names[3] = {"quick", "normal", "full"};

static const char *const chunks[] = {"checks", "types",     "typed",    "words", "answer_flags", "benchmarks",
                                     "limits", "tolerance", "planning", "host",  "answers",      "sandbox"};

static void *allocate(void *context, void *block, size_t old_bytes, size_t new_bytes) {
    Suite *suite = context;
    size_t others = suite->lua_bytes - (block ? old_bytes : 0), most = (size_t)MOST_LUA_MIB << 20;
    if (!new_bytes) {
        free(block);
        suite->lua_bytes = others;
        return nullptr;
    }
    void *moved = new_bytes <= most - others ? memory_resize(block, new_bytes, 1) : nullptr;
    if (moved)
        suite->lua_bytes = others + new_bytes;
    return moved;
}

Suite *state_suite(lua_State *lua) {
    void *suite;
    lua_getallocf(lua, &suite);
    return suite;
}

static int refuse(lua_State *lua) {
    const char *path = state_suite(lua)->file.path, *message = lua_tostring(lua, -1);
    if (text_equal(message, "not enough memory"))
        fail(EXIT_USAGE, "%s: it needs more than the %d MiB of memory that a suite file may use", path,
             MOST_LUA_MIB);
    if (message && (text_starts_with(message, path) || text_starts_with(message, "...")))
        fail(EXIT_USAGE, "%s", message);
    fail(EXIT_USAGE, "%s: %s", path, message ? message : "an error that is no text");
}

void state_push(Suite *suite, const char *name) {
    lua_getfield(suite->lua, 1, name);
}

void state_call(Suite *suite, int arguments, int results, int limit_s) {
    state_tick(suite);
    suite->limit_s = limit_s;
    if (lua_pcall(suite->lua, arguments, results, 0) != LUA_OK)
        refuse(suite->lua);
    suite->limit_s = 0;
}

static void set_text(lua_State *lua, const char *key, const char *text) {
    lua_pushstring(lua, text);
    lua_setfield(lua, -2, key);
}

static void push_device(lua_State *lua, const Device *device, Effort effort) {
    lua_newtable(lua);
    for (const DeviceField *field = device_fields; field->name; field++) {
        if (field->kind == FIELD_TEXT)
            lua_pushstring(lua, *device_text(device, field));
        else if (field->kind == FIELD_FLAG)
            lua_pushboolean(lua, *device_number(device, field) != 0);
        else
            lua_pushinteger(lua, *device_number(device, field));
        lua_setfield(lua, -2, field->name);
    }
    set_text(lua, "effort", effort_names[effort]);
    set_text(lua, "class",
             device_runs_on_host(device)  ? "cpu"
             : device->has_unified_memory ? "integrated"
                                          : "discrete");
}

void state_load(Suite *suite, const char *prefix) {
    prefix = arena_format(&suite->arena, "harness/suite/%s", prefix);
    for (const Embedded *file = embedded_files; file->path; file++) {
        if (!text_starts_with(file->path, prefix))
            continue;
        if (luaL_loadbuffer(suite->lua, file->bytes, file->size_bytes,
                            arena_format(&suite->arena, "@%s", file->path)))
            refuse(suite->lua);
        lua_pushvalue(suite->lua, 1);
        state_call(suite, 1, 0, LIMIT_DESCRIBING_S);
    }
}

static void load_harness(Suite *suite) {
    lua_State *lua = suite->lua;
    lua_newtable(lua);
    set_text(lua, "path", suite->file.path);
    set_text(lua, "chunk", arena_format(&suite->arena, "@%s", suite->file.path));
    set_text(lua, "text", suite->file.text);
    set_text(lua, "answer_flags", suite->file.answer_flags);
    natives_register(lua);
    formula_register(lua);
    for (size_t i = 0; i < COUNT_OF(chunks); i++)
        state_load(suite, arena_format(&suite->arena, "%s.lua", chunks[i]));
}

static void read_name(lua_State *lua, Arena *arena, void *item) {
    *(const char **)item = field_text(lua, arena, "name");
}

static void read_about(lua_State *lua, Arena *arena, void *item) {
    *(const char **)item = field_text(lua, arena, "about");
}

Suite *suite_open(const SuiteFile *file, const Device *device, Effort effort) {
    Suite *suite = memory_zeroed(1, sizeof *suite);
    Arena *arena = &suite->arena;
    suite->file =
        (SuiteFile){arena_text(arena, file->name), arena_text(arena, file->path),
                    arena_text(arena, file->text), file->is_builtin, arena_text(arena, file->answer_flags)};
    suite->device = device;
    suite->effort = effort;
    lua_State *lua = suite->lua = lua_newstate(allocate, suite);
    if (!lua)
        fail(EXIT_ENVIRONMENT, "out of memory");
    lua_atpanic(lua, refuse);
    luaL_openlibs(lua);
    watchdog_add(suite);
    load_harness(suite);
    state_push(suite, "load");
    if (device)
        push_device(lua, device, effort);
    state_call(suite, device != nullptr, 1, LIMIT_DESCRIBING_S);
    SuiteContents *contents = &suite->contents;
    contents->question = field_text(lua, arena, "question");
    contents->has_answer = field_flag(lua, "compose");
    contents->names = field_list(lua, arena, "benchmarks", sizeof(char *), read_name, &contents->count);
    contents->abouts = field_list(lua, arena, "benchmarks", sizeof(char *), read_about, &contents->count);
    lua_settop(lua, 1);
    return suite;
}

static void close_one(Suite *suite) {
    watchdog_remove(suite);
    lua_close(suite->lua);
    arena_free(&suite->arena);
    free(suite);
}

void suite_close(Suite *suite) {
    for (size_t i = 0; i < COUNT_OF(suite->clones); i++)
        if (suite->clones[i])
            close_one(suite->clones[i]);
    close_one(suite);
}

const SuiteContents *suite_contents(const Suite *suite) {
    return &suite->contents;
}
