#include <math.h>
#include <string.h>

#include "suite/formula.h"

static const char STAND_IN[] = "stand-in";

static Formula *recording(lua_State *lua) {
    Formula *formula = state_suite(lua)->recording;
    if (!formula) /* the function kept a stand-in, and so depends on more than its arguments */
        luaL_error(lua, "a function of an index may not keep values from one call to the next");
    return formula;
}

static size_t add(lua_State *lua, Term term) {
    Formula *formula = recording(lua);
    if (formula->count == FORMULA_MOST_TERMS)
        return (size_t)luaL_error(lua, "too long");
    formula->terms[formula->count] = term;
    return formula->count++;
}

static int push(lua_State *lua, size_t term) {
    *(size_t *)lua_newuserdatauv(lua, sizeof term, 0) = term;
    luaL_setmetatable(lua, STAND_IN);
    return 1;
}

static size_t term_at(lua_State *lua, int at) {
    if (lua_type(lua, at) != LUA_TNUMBER)
        return *(const size_t *)luaL_checkudata(lua, at, STAND_IN);
    lua_pushvalue(lua, at);
    Number constant = value_number(lua);
    lua_pop(lua, 1);
    return add(lua, (Term){.kind = TERM_CONSTANT, .is_real = constant.is_real, .constant = constant});
}

static bool is_real(lua_State *lua, size_t term) {
    return recording(lua)->terms[term].is_real;
}

static size_t as(lua_State *lua, size_t term, bool real) {
    return is_real(lua, term) == real
               ? term
               : add(lua, (Term){.kind = real ? TERM_TO_REAL : TERM_TO_WHOLE, .is_real = real, .left = term});
}

/* By Lua's rules: the result is whole where both sides are, but for / and ^. */
static size_t combine(lua_State *lua, TermKind kind, size_t left, size_t right) {
    bool real = kind < TERM_AND && (kind >= TERM_DIVIDE || is_real(lua, left) || is_real(lua, right));
    left = as(lua, left, real);
    return add(lua, (Term){.kind = kind, .is_real = real, .left = left, .right = as(lua, right, real)});
}

static int operate(lua_State *lua) {
    size_t left = term_at(lua, 1);
    return push(lua, combine(lua, (TermKind)lua_tointeger(lua, lua_upvalueindex(1)), left, term_at(lua, 2)));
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

/* Stands in for a library function, which it calls where it gets plain numbers. */
static int apply(lua_State *lua) {
    if (!state_suite(lua)->recording ||
        (lua_type(lua, 1) != LUA_TUSERDATA && lua_type(lua, 2) != LUA_TUSERDATA))
        return lua_tocfunction(lua, lua_upvalueindex(2))(lua);
    size_t which = (size_t)lua_tointeger(lua, lua_upvalueindex(1)), term = term_at(lua, 1);
    TermKind kind = functions[which].kind;
    int count = lua_gettop(lua);
    if (kind == TERM_MIN || kind == TERM_MAX) {
        for (int at = 2; at <= count; at++)
            term = combine(lua, kind, term, term_at(lua, at));
    } else if (kind == TERM_NOISE) {
        term = add(lua, (Term){.kind = kind,
                               .is_real = true,
                               .left = as(lua, term, false),
                               .constant = number_whole(luaL_optinteger(lua, 2, 0))});
    } else if (count > 1) {
        return luaL_error(lua, "no formula");
    } else if (kind == TERM_ABS) {
        term = combine(lua, kind, term, term);
    } else if (kind == TERM_CALL || is_real(lua, term)) {
        term = add(lua, (Term){.kind = TERM_CALL,
                               .is_real = true,
                               .left = as(lua, term, true),
                               .function = functions[which].function});
        term = as(lua, term, kind == TERM_CALL);
    }
    return push(lua, term);
}

void formula_register(lua_State *lua) {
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
    luaL_newmetatable(lua, STAND_IN);
    for (size_t i = 0; i < COUNT_OF(operators); i++) {
        lua_pushinteger(lua, operators[i].kind);
        lua_pushcclosure(lua, operate, 1);
        lua_setfield(lua, -2, operators[i].name);
    }
    lua_pop(lua, 1);
    for (size_t i = 0; i < COUNT_OF(functions); i++, lua_pop(lua, 1)) {
        if (functions[i].kind == TERM_NOISE)
            lua_getfield(lua, -1, "words");
        else
            lua_getglobal(lua, "math");
        lua_pushinteger(lua, (lua_Integer)i);
        lua_getfield(lua, -2, functions[i].name);
        lua_pushcclosure(lua, apply, 2);
        lua_setfield(lua, -2, functions[i].name);
    }
}

bool formula_push_element(lua_State *lua, const View *view) {
    if (!luaL_testudata(lua, 2, STAND_IN))
        return false;
    Term term = {
        .kind = TERM_ELEMENT, .is_real = scalar_is_real(view->arg->type.parts->scalar), .view = view};
    term.left = as(lua, term_at(lua, 2), false);
    return push(lua, add(lua, term));
}

bool formula_record(Suite *suite, Formula *formula) {
    lua_State *lua = suite->lua;
    formula->count = 0;
    suite->recording = formula;
    state_push(suite, "call_straight");
    lua_insert(lua, -4);
    push(lua, add(lua, (Term){.kind = TERM_INDEX}));
    lua_insert(lua, -3);
    state_call(suite, 4, 1, LIMIT_COMPUTING_S);
    bool is_recorded =
        luaL_testudata(lua, -1, STAND_IN) && *(const size_t *)lua_touserdata(lua, -1) == formula->count - 1;
    lua_pop(lua, 1);
    suite->recording = nullptr;
    return is_recorded;
}
