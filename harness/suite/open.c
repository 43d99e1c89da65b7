/* Opens a suite file in an interpreter of its own, and closes it. */
#include <stdlib.h>

#include "suite/builtins.h"
#include "suite/interpreter.h"
#include "suite/marshal.h"
#include "suite/native.h"
#include "suite/trace_record.h"
#include "suite/watchdog.h"

const char *const effort_names[3] = {"quick", "normal", "full"};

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
    marshal_set_text(lua, "effort", effort_names[effort]);
    marshal_set_text(lua, "class",
                     device_runs_on_host(device)  ? "cpu"
                     : device->has_unified_memory ? "integrated"
                                                  : "discrete");
}

static void add_c_modules(Suite *suite) {
    lua_State *lua = suite->lua;
    lua_newtable(lua);
    marshal_set_text(lua, "path", suite->file.path);
    marshal_set_text(lua, "chunk_name", arena_format(&suite->arena, "@%s", suite->file.path));
    marshal_set_text(lua, "text", suite->file.text);
    marshal_set_text(lua, "answer_flags", suite->file.answer_flags);
    interpreter_add_module(suite, "suite.context");
    native_push_module(lua);
    interpreter_add_module(suite, "suite.native");
    builtins_push_module(lua);
    trace_register(lua);
    interpreter_add_module(suite, "suite.builtins");
}

static void read_name(lua_State *lua, Arena *arena, void *item) {
    *(const char **)item = marshal_get_text(lua, arena, "name");
}

static void read_description(lua_State *lua, Arena *arena, void *item) {
    *(const char **)item = marshal_get_text(lua, arena, "about");
}

Suite *suite_open(const SuiteFile *file, const Device *device, Effort effort) {
    Suite *suite = memory_zeroed(1, sizeof *suite);
    Arena *arena = &suite->arena;
    suite->file =
        (SuiteFile){arena_text(arena, file->name), arena_text(arena, file->path),
                    arena_text(arena, file->text), file->is_builtin, arena_text(arena, file->answer_flags)};
    suite->device = device;
    suite->effort = effort;
    interpreter_open(suite);
    lua_State *lua = suite->lua;
    watchdog_add(suite);
    add_c_modules(suite);
    interpreter_push_function(suite, "suite.sandbox", "load_suite");
    if (device)
        push_device(lua, device, effort);
    interpreter_call(suite, device != nullptr, 1, LIMIT_DESCRIBING_S);
    SuiteContents *contents = &suite->contents;
    contents->question = marshal_get_text(lua, arena, "question");
    contents->has_conclusion = marshal_get_bool(lua, "has_conclusion");
    contents->names = marshal_get_list(lua, arena, "benchmarks", sizeof(char *), read_name, &contents->count);
    contents->descriptions =
        marshal_get_list(lua, arena, "benchmarks", sizeof(char *), read_description, &contents->count);
    interpreter_clear_stack(suite);
    return suite;
}

static void free_suite(Suite *suite) {
    watchdog_remove(suite);
    lua_close(suite->lua);
    arena_free(&suite->arena);
    free(suite);
}

void suite_close(Suite *suite) {
    for (size_t i = 0; i < COUNT_OF(suite->clones); i++)
        if (suite->clones[i])
            free_suite(suite->clones[i]);
    free_suite(suite);
}

const SuiteContents *suite_contents(const Suite *suite) {
    return &suite->contents;
}
