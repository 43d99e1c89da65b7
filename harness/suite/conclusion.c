/* Hands one device's results to the suite's answer() function, whose text concludes a run of that suite. */
#include <math.h>

#include "model/metrics.h"
#include "model/settings.h"
#include "suite/interpreter.h"
#include "suite/marshal.h"

static void push_row(lua_State *lua, SuiteResults measured, size_t index) {
    const Result *row = &measured.results.rows[index];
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
    marshal_push_settings(lua, (Settings){(Setting *)texts, COUNT_OF(texts)});
    for (size_t i = 0; i < COUNT_OF(reals); i++) {
        lua_pushnumber(lua, reals[i].real);
        lua_setfield(lua, -2, reals[i].key);
    }
    marshal_push_settings(lua, measured.sizes[index]);
    lua_setfield(lua, -2, "size");
    marshal_push_settings(lua, measured.configs[index]);
    lua_setfield(lua, -2, "config");
    marshal_push_settings(lua, measured.metrics[index]);
    lua_setfield(lua, -2, "metrics");
}

const char *suite_conclusion(Suite *suite, Arena *arena, SuiteResults measured) {
    lua_State *lua = suite->lua;
    interpreter_push_function(suite, "suite.conclusion", "write");
    lua_newtable(lua);
    for (size_t i = 0; i < measured.results.count; i++) {
        push_row(lua, measured, i);
        lua_rawseti(lua, -2, (lua_Integer)i + 1);
    }
    interpreter_call(suite, 1, 1, LIMIT_DESCRIBING_S);
    const char *answer = arena_text(arena, lua_tostring(lua, -1));
    interpreter_clear_stack(suite);
    return answer;
}
