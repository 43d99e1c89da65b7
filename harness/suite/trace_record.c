#include "suite/trace_record.h"

#include <math.h>

#include "suite/interpreter.h"
#include "suite/marshal.h"

static const char TRACER_TYPE[] = "tracer";

static Trace *current_trace(lua_State *lua) {
    Trace *trace = interpreter_suite(lua)->recording;
    if (!trace) /* the function kept a tracer, and so depends on more than its arguments */
        luaL_error(lua, "a function of an index may not keep values from one call to the next");
    return trace;
}

static size_t add_term(lua_State *lua, TraceTerm term) {
    Trace *trace = current_trace(lua);
    if (trace->count == TRACE_MOST_TERMS)
        return (size_t)luaL_error(lua, "the function is too long to trace");
    trace->terms[trace->count] = term;
    return trace->count++;
}

static int push_tracer(lua_State *lua, size_t term) {
    *(size_t *)lua_newuserdatauv(lua, sizeof term, 0) = term;
    luaL_setmetatable(lua, TRACER_TYPE);
    return 1;
}

static size_t read_operand(lua_State *lua, int at) {
    if (lua_type(lua, at) != LUA_TNUMBER)
        return *(const size_t *)luaL_checkudata(lua, at, TRACER_TYPE);
    lua_pushvalue(lua, at);
    Number constant = marshal_to_number(lua);
    lua_pop(lua, 1);
    return add_term(lua,
                    (TraceTerm){.kind = TERM_CONSTANT, .is_real = constant.is_real, .constant = constant});
}

static bool is_real(lua_State *lua, size_t term) {
    return current_trace(lua)->terms[term].is_real;
}

static size_t convert_term(lua_State *lua, size_t term, bool real) {
    return is_real(lua, term) == real ? term
                                      : add_term(lua, (TraceTerm){.kind = real ? TERM_TO_REAL : TERM_TO_WHOLE,
                                                                  .is_real = real,
                                                                  .left = term});
}

/* Follows Lua's rules: the result is an integer if both operands are, except for / and ^. */
static size_t add_operation(lua_State *lua, TermKind kind, size_t left, size_t right) {
    bool real = kind < TERM_AND && (kind >= TERM_DIVIDE || is_real(lua, left) || is_real(lua, right));
    left = convert_term(lua, left, real);
    return add_term(
        lua,
        (TraceTerm){.kind = kind, .is_real = real, .left = left, .right = convert_term(lua, right, real)});
}

static int trace_operator(lua_State *lua) {
    size_t left = read_operand(lua, 1);
    return push_tracer(lua, add_operation(lua, (TermKind)lua_tointeger(lua, lua_upvalueindex(1)), left,
                                          read_operand(lua, 2)));
}

static const struct {
    const char *name;
    TermKind kind;
    double (*function)(double);
} functions[] = {
    {"sin", TERM_CALL, sin},         {"cos", TERM_CALL, cos},       {"tan", TERM_CALL, tan},
    {"sqrt", TERM_CALL, sqrt},       {"exp", TERM_CALL, exp},       {"log", TERM_CALL, log},
    {"floor", TERM_TO_WHOLE, floor}, {"ceil", TERM_TO_WHOLE, ceil}, {"abs", TERM_ABS, nullptr},
    {"min", TERM_MIN, nullptr},      {"max", TERM_MAX, nullptr},    {"noise", TERM_NOISE, nullptr},
};

/* Replaces a library function. With plain numbers as arguments, it calls the original. */
static int trace_function(lua_State *lua) {
    if (!interpreter_suite(lua)->recording ||
        (lua_type(lua, 1) != LUA_TUSERDATA && lua_type(lua, 2) != LUA_TUSERDATA))
        return lua_tocfunction(lua, lua_upvalueindex(2))(lua);
    size_t which = (size_t)lua_tointeger(lua, lua_upvalueindex(1)), term = read_operand(lua, 1);
    TermKind kind = functions[which].kind;
    int count = lua_gettop(lua);
    if (kind == TERM_MIN || kind == TERM_MAX) {
        for (int at = 2; at <= count; at++)
            term = add_operation(lua, kind, term, read_operand(lua, at));
    } else if (kind == TERM_NOISE) {
        term = add_term(lua, (TraceTerm){.kind = kind,
                                         .is_real = true,
                                         .left = convert_term(lua, term, false),
                                         .constant = number_whole(luaL_optinteger(lua, 2, 0))});
    } else if (count > 1) {
        return luaL_error(lua, "this call cannot be traced");
    } else if (kind == TERM_ABS) {
        term = add_operation(lua, kind, term, term);
    } else if (kind == TERM_CALL || is_real(lua, term)) {
        term = add_term(lua, (TraceTerm){.kind = TERM_CALL,
                                         .is_real = true,
                                         .left = convert_term(lua, term, true),
                                         .function = functions[which].function});
        term = convert_term(lua, term, kind == TERM_CALL);
    }
    return push_tracer(lua, term);
}

void trace_register(lua_State *lua) {
    static const struct {
        const char *name;
        TermKind kind;
    } operators[] = {
        {"__add", TERM_ADD},         {"__sub", TERM_SUBTRACT},
        {"__mul", TERM_MULTIPLY},    {"__idiv", TERM_FLOOR_DIVIDE},
        {"__mod", TERM_MODULO},      {"__unm", TERM_NEGATE},
        {"__div", TERM_DIVIDE},      {"__pow", TERM_POWER},
        {"__band", TERM_AND},        {"__bor", TERM_OR},
        {"__bxor", TERM_XOR},        {"__shl", TERM_SHIFT_LEFT},
        {"__shr", TERM_SHIFT_RIGHT},
    };
    luaL_newmetatable(lua, TRACER_TYPE);
    for (size_t i = 0; i < COUNT_OF(operators); i++) {
        lua_pushinteger(lua, operators[i].kind);
        lua_pushcclosure(lua, trace_operator, 1);
        lua_setfield(lua, -2, operators[i].name);
    }
    lua_pop(lua, 1);
    for (size_t i = 0; i < COUNT_OF(functions); i++, lua_pop(lua, 1)) {
        if (functions[i].kind == TERM_NOISE)
            lua_pushvalue(lua, -1);
        else
            lua_getglobal(lua, "math");
        lua_pushinteger(lua, (lua_Integer)i);
        lua_getfield(lua, -2, functions[i].name);
        lua_pushcclosure(lua, trace_function, 2);
        lua_setfield(lua, -2, functions[i].name);
    }
}

bool trace_push_element(lua_State *lua, const ArrayView *view) {
    if (!luaL_testudata(lua, 2, TRACER_TYPE))
        return false;
    TraceTerm term = {
        .kind = TERM_ELEMENT, .is_real = scalar_is_real(view->arg->type.parts->scalar), .view = view};
    term.left = convert_term(lua, read_operand(lua, 2), false);
    return push_tracer(lua, add_term(lua, term));
}

bool trace_record(Suite *suite, Trace *trace) {
    lua_State *lua = suite->lua;
    trace->count = 0;
    suite->recording = trace;
    interpreter_push_function(suite, "suite.callbacks", "call_unless_branching");
    lua_insert(lua, -4);
    push_tracer(lua, add_term(lua, (TraceTerm){.kind = TERM_INDEX}));
    lua_insert(lua, -3);
    interpreter_call(suite, 4, 1, LIMIT_COMPUTING_S);
    bool is_recorded =
        luaL_testudata(lua, -1, TRACER_TYPE) && *(const size_t *)lua_touserdata(lua, -1) == trace->count - 1;
    lua_pop(lua, 1);
    suite->recording = nullptr;
    return is_recorded;
}
