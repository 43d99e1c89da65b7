/* Asks a suite for a benchmark's sizes, axes and work. */
#include <math.h>
#include <string.h>

#include "model/settings.h"
#include "suite/interpreter.h"
#include "suite/marshal.h"

static void push_sets(lua_State *lua, Arena *arena, Strings sets) {
    lua_newtable(lua);
    for (size_t i = 0; i < sets.count; i++) {
        const char *equals = strchr(sets.items[i], '=');
        Strings values = text_split(arena, equals + 1, ",");
        lua_pushlstring(lua, sets.items[i], (size_t)(equals - sets.items[i]));
        lua_newtable(lua);
        for (size_t j = 0; j < values.count; j++) {
            lua_pushstring(lua, values.items[j]);
            lua_rawseti(lua, -2, (lua_Integer)j + 1);
        }
        lua_settable(lua, -3);
    }
}

static void read_size(lua_State *lua, Arena *arena, void *item) {
    *(Settings *)item = marshal_to_settings(lua, arena);
}

static void read_axis(lua_State *lua, Arena *arena, void *item) {
    Axis *axis = item;
    *axis = (Axis){marshal_get_text(lua, arena, "name"), nullptr, (size_t)lua_rawlen(lua, -1),
                   marshal_get_bool(lua, "forces_build")};
    Setting *values = ARENA_NEW(arena, Setting, axis->count);
    for (size_t i = 0; i < axis->count; i++, lua_pop(lua, 1)) {
        lua_rawgeti(lua, -1, (lua_Integer)i + 1);
        values[i] = marshal_to_setting(lua, arena, axis->name);
    }
    axis->values = values;
}

BenchmarkDefinition suite_benchmark_definition(Suite *suite, Arena *arena, const char *benchmark,
                                               Strings sets) {
    lua_State *lua = suite->lua;
    interpreter_push_function(suite, "suite.benchmarks", "definition");
    lua_pushstring(lua, benchmark);
    push_sets(lua, arena, sets);
    interpreter_call(suite, 2, 1, LIMIT_DESCRIBING_S);
    BenchmarkDefinition definition = {
        .is_resized = marshal_get_bool(lua, "resized"),
        .baseline = marshal_get_settings(lua, arena, "baseline"),
        .trust = marshal_get_settings(lua, arena, "trust"),
        .doubt = marshal_get_text(lua, arena, "doubt"),
        .contrast = marshal_get_strings(lua, arena, "contrast"),
        .names = marshal_get_strings(lua, arena, "names"),
        .skip = marshal_get_text(lua, arena, "skip"),
    };
    definition.sizes =
        marshal_get_list(lua, arena, "sizes", sizeof(Settings), read_size, &definition.size_count);
    definition.axes = marshal_get_list(lua, arena, "axes", sizeof(Axis), read_axis, &definition.axis_count);
    interpreter_clear_stack(suite);
    return definition;
}

void suite_reject_unused_axes(Suite *suite, const char *benchmark, Strings sets) {
    lua_State *lua = suite->lua;
    Arena arena = {};
    interpreter_push_function(suite, "suite.unused_axes", "reject");
    lua_pushstring(lua, benchmark);
    push_sets(lua, &arena, sets);
    arena_free(&arena);
    interpreter_call(suite, 2, 0, LIMIT_COMPUTING_S);
}

ProblemRecord suite_describe_problem(Suite *suite, Arena *arena, const char *benchmark, Settings size) {
    lua_State *lua = suite->lua;
    interpreter_push_function(suite, "suite.benchmarks", "describe_problem");
    lua_pushstring(lua, benchmark);
    marshal_push_settings(lua, size);
    interpreter_call(suite, 2, 1, LIMIT_DESCRIBING_S);
    ProblemRecord problem = {
        .suite = arena_text(arena, suite->file.name),
        .benchmark = arena_text(arena, benchmark),
        .size = settings_json(arena, size),
        .about = marshal_get_text(lua, arena, "about"),
        .bytes = marshal_get_real(lua, "bytes"),
        .flops = marshal_get_real(lua, "flops"),
        .items = marshal_get_real(lua, "items"),
        .item = marshal_get_text(lua, arena, "item"),
        .headline = (Headline)marshal_get_integer(lua, "headline"),
        .roof = marshal_get_text(lua, arena, "roof"),
        .clock = marshal_get_text(lua, arena, "clock"),
        .is_featured = marshal_get_bool(lua, "featured"),
        .footprint_bytes = NAN,
        .space_size = NAN,
    };
    interpreter_clear_stack(suite);
    return problem;
}

bool suite_allows(Suite *suite, Point point) {
    interpreter_push_function(suite, "suite.benchmarks", "allows");
    marshal_push_point(suite->lua, point);
    interpreter_call(suite, 3, 1, LIMIT_DESCRIBING_S);
    bool allowed = lua_toboolean(suite->lua, -1);
    interpreter_clear_stack(suite);
    return allowed;
}
