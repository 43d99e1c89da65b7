/* A benchmark's sizes, axes and work, and a suite's answer. */
#include <math.h>
#include <string.h>

#include "model/metrics.h"
#include "model/settings.h"
#include "suite/state.h"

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
    *(Settings *)item = value_settings(lua, arena);
}

static void read_axis(lua_State *lua, Arena *arena, void *item) {
    Axis *axis = item;
    *axis = (Axis){field_text(lua, arena, "name"), nullptr, (size_t)lua_rawlen(lua, -1),
                   field_flag(lua, "forces_build")};
    Setting *values = ARENA_NEW(arena, Setting, axis->count);
    for (size_t i = 0; i < axis->count; i++, lua_pop(lua, 1)) {
        lua_rawgeti(lua, -1, (lua_Integer)i + 1);
        values[i] = value_setting(lua, arena, axis->name);
    }
    axis->values = values;
}

Outline suite_outline(Suite *suite, Arena *arena, const char *benchmark, Strings sets) {
    lua_State *lua = suite->lua;
    state_push(suite, "outline");
    lua_pushstring(lua, benchmark);
    push_sets(lua, arena, sets);
    state_call(suite, 2, 1, LIMIT_DESCRIBING_S);
    Outline outline = {
        .is_resized = field_flag(lua, "resized"),
        .baseline = field_settings(lua, arena, "baseline"),
        .trust = field_settings(lua, arena, "trust"),
        .doubt = field_text(lua, arena, "doubt"),
        .contrast = field_strings(lua, arena, "contrast"),
        .names = field_strings(lua, arena, "names"),
        .skip = field_text(lua, arena, "skip"),
    };
    outline.sizes = field_list(lua, arena, "sizes", sizeof(Settings), read_size, &outline.size_count);
    outline.axes = field_list(lua, arena, "axes", sizeof(Axis), read_axis, &outline.axis_count);
    lua_settop(lua, 1);
    return outline;
}

/* The source of the routine whose table is given; nil where a part of it is left to the driver. */
static int source_text(lua_State *lua) {
    Arena arena = {};
    Routine routine = {};
    source_read(state_suite(lua), &arena, &routine);
    lua_pushstring(lua, routine.is_whole ? routine.text : nullptr);
    arena_free(&arena);
    return 1;
}

void suite_require_live_axes(Suite *suite, const char *benchmark, Strings sets) {
    lua_State *lua = suite->lua;
    Arena arena = {};
    if (lua_getfield(lua, 1, "draft") == LUA_TNIL) {
        lua_newtable(lua);
        lua_pushcfunction(lua, source_text);
        lua_setfield(lua, -2, "source_text");
        lua_setfield(lua, 1, "draft");
        state_load(suite, "draft");
        state_load(suite, "live_axes.lua");
    }
    lua_settop(lua, 1);
    state_push(suite, "require_live_axes");
    lua_pushstring(lua, benchmark);
    push_sets(lua, &arena, sets);
    arena_free(&arena);
    state_call(suite, 2, 0, LIMIT_COMPUTING_S);
}

ProblemRecord suite_describe(Suite *suite, Arena *arena, const char *benchmark, Settings size) {
    lua_State *lua = suite->lua;
    state_push(suite, "describe");
    lua_pushstring(lua, benchmark);
    push_settings(lua, size);
    state_call(suite, 2, 1, LIMIT_DESCRIBING_S);
    ProblemRecord problem = {
        .suite = arena_text(arena, suite->file.name),
        .benchmark = arena_text(arena, benchmark),
        .size = settings_json(arena, size),
        .about = field_text(lua, arena, "about"),
        .bytes = field_real(lua, "bytes"),
        .flops = field_real(lua, "flops"),
        .items = field_real(lua, "items"),
        .item = field_text(lua, arena, "item"),
        .headline = (Headline)field_whole(lua, "headline"),
        .roof = field_text(lua, arena, "roof"),
        .clock = field_text(lua, arena, "clock"),
        .is_featured = field_flag(lua, "featured"),
        .footprint_bytes = NAN,
        .space_size = NAN,
    };
    lua_settop(lua, 1);
    return problem;
}

bool suite_allows(Suite *suite, Point point) {
    state_push(suite, "allows");
    push_point(suite->lua, point);
    state_call(suite, 3, 1, LIMIT_DESCRIBING_S);
    bool allowed = lua_toboolean(suite->lua, -1);
    lua_settop(suite->lua, 1);
    return allowed;
}

static void push_row(lua_State *lua, Evidence evidence, size_t index) {
    const Result *row = &evidence.results.rows[index];
    Rate rate = rate_of(row->problem, &row->trial);
    const struct {
        const char *key;
        double real;
    } reals[] = {
        {"rate", rate.value}, {"low", rate.low}, {"high", rate.high}, {"time_ns", row->trial.median_ns}};
    const Setting texts[] = {
        {"benchmark", row->problem->benchmark, NAN, false},
        {"cache", row->problem->cache, NAN, false},
        {"unit", rate.unit, NAN, false},
        {LOCAL_SIZE, row->trial.local_size, NAN, false},
        {"lower_is_better", rate.lower_is_better ? "true" : "false", NAN, true},
        {"is_featured", row->problem->is_featured ? "true" : "false", NAN, true},
        {"is_baseline", row->trial.is_baseline ? "true" : "false", NAN, true},
    };
    push_settings(lua, (Settings){(Setting *)texts, COUNT_OF(texts)});
    for (size_t i = 0; i < COUNT_OF(reals); i++) {
        lua_pushnumber(lua, reals[i].real);
        lua_setfield(lua, -2, reals[i].key);
    }
    push_settings(lua, evidence.sizes[index]);
    lua_setfield(lua, -2, "size");
    push_settings(lua, evidence.configs[index]);
    lua_setfield(lua, -2, "config");
    push_settings(lua, evidence.metrics[index]);
    lua_setfield(lua, -2, "metrics");
}

const char *suite_answer(Suite *suite, Arena *arena, Evidence evidence) {
    lua_State *lua = suite->lua;
    state_push(suite, "answer");
    lua_newtable(lua);
    for (size_t i = 0; i < evidence.results.count; i++) {
        push_row(lua, evidence, i);
        lua_rawseti(lua, -2, (lua_Integer)i + 1);
    }
    state_call(suite, 1, 1, LIMIT_DESCRIBING_S);
    const char *answer = arena_text(arena, lua_tostring(lua, -1));
    lua_settop(lua, 1);
    return answer;
}
