#include "suite/builtins.h"

#include <math.h>

#include "suite/interpreter.h"
#include "suite/marshal.h"
#include "suite/trace_record.h"

static const char ARRAY_TYPE[] = "array";

typedef struct {
    const ArrayView *view;
    uint64_t numbers;
} LuaArray;

void builtins_push_array(lua_State *lua, const ArrayView *view) {
    *(LuaArray *)lua_newuserdatauv(lua, sizeof(LuaArray), 0) = (LuaArray){view, arg_numbers(view->arg)};
    luaL_setmetatable(lua, ARRAY_TYPE);
}

static void check_index(lua_State *lua, const LuaArray *array, lua_Integer index) {
    if ((uint64_t)index >= array->numbers)
        luaL_error(lua, "'%s' has no index %I; it runs from 0 to %I", array->view->arg->name, index,
                   (lua_Integer)array->numbers - 1);
}

/* Returns `number`, and notes if `verify` has read a NaN from an output. A NaN would pass a test such as
 * "error > limit". */
static double note_nan(lua_State *lua, const ArrayView *view, double number) {
    if (isnan(number) && view && arg_is_result(view->arg) && view->arg->expected.kind == DATA_NONE)
        interpreter_suite(lua)->nan_source = view;
    return number;
}

static int array_index(lua_State *lua) {
    const LuaArray *array = lua_touserdata(lua, 1);
    int is_whole;
    lua_Integer index = lua_tointegerx(lua, 2, &is_whole);
    if (!is_whole && trace_push_element(lua, array->view))
        return 1;
    if (!is_whole)
        luaL_error(lua, "'%s' takes a whole number as its index, not %s", array->view->arg->name,
                   luaL_tolstring(lua, 2, nullptr));
    check_index(lua, array, index);
    Number number = data_number_at(array->view, (uint64_t)index);
    note_nan(lua, array->view, number.real);
    marshal_push_number(lua, number);
    return 1;
}

static int array_length(lua_State *lua) {
    lua_pushinteger(lua, (lua_Integer)((const LuaArray *)lua_touserdata(lua, 1))->numbers);
    return 1;
}

/* Reads the array at stack index `at`, and its optional first index and stride from `options` on. Checks that
 * `count` steps stay inside it. */
static StridedView read_strided_view(lua_State *lua, int at, int options, lua_Integer count) {
    const LuaArray *array = luaL_checkudata(lua, at, ARRAY_TYPE);
    lua_Integer first = luaL_optinteger(lua, options, 0), stride = luaL_optinteger(lua, options + 1, 1), last;
    if (count < 0 || __builtin_mul_overflow(count - 1, stride, &last) ||
        __builtin_add_overflow(first, last, &last))
        return luaL_error(lua, "a count of %I does not fit '%s'", count, array->view->arg->name),
               (StridedView){};
    if (count) {
        check_index(lua, array, first);
        check_index(lua, array, last);
    }
    return (StridedView){array->view, (uint64_t)first, stride};
}

static lua_Integer read_count(lua_State *lua, int at) {
    return luaL_optinteger(lua, at,
                           (lua_Integer)((const LuaArray *)luaL_checkudata(lua, 1, ARRAY_TYPE))->numbers);
}

/* sum(x, count, first, stride) */
static int builtin_sum(lua_State *lua) {
    lua_Integer count = read_count(lua, 2);
    StridedView strided = read_strided_view(lua, 1, 3, count);
    lua_pushnumber(lua, note_nan(lua, strided.view, data_dot(strided, (StridedView){}, (uint64_t)count)));
    return 1;
}

/* dot(x, y, count, x_first, x_stride, y_first, y_stride) */
static int builtin_dot(lua_State *lua) {
    lua_Integer count = read_count(lua, 3);
    StridedView left = read_strided_view(lua, 1, 4, count), right = read_strided_view(lua, 2, 6, count);
    lua_pushnumber(
        lua, note_nan(lua, left.view, note_nan(lua, right.view, data_dot(left, right, (uint64_t)count))));
    return 1;
}

/* noise(i, seed): from 0 up to 1 */
static int builtin_noise(lua_State *lua) {
    lua_pushnumber(lua, data_noise((uint64_t)luaL_checkinteger(lua, 1), luaL_optinteger(lua, 2, 0)));
    return 1;
}

/* rounded("float", x): the number as that type holds it */
static int builtin_rounded(lua_State *lua) {
    Scalar scalar = scalar_from_name(luaL_checkstring(lua, 1), nullptr);
    luaL_argcheck(lua, scalar != SCALAR_COUNT, 1, "not a number type");
    luaL_checknumber(lua, 2);
    lua_settop(lua, 2);
    marshal_push_number(lua, scalar_rounded(scalar, marshal_to_number(lua)));
    return 1;
}

/* print(...) writes to standard error, because standard output holds results. */
static int builtin_print(lua_State *lua) {
    Text line = {};
    for (int i = 1, count = lua_gettop(lua); i <= count; i++, lua_pop(lua, 1))
        text_add(&line, "%s%s", i > 1 ? "\t" : "", luaL_tolstring(lua, i, nullptr));
    note("%s", text_string(&line));
    text_free(&line);
    return 0;
}

void builtins_push_module(lua_State *lua) {
    static const luaL_Reg array_methods[] = {{"__index", array_index}, {"__len", array_length}, {}};
    static const luaL_Reg functions[] = {{"sum", builtin_sum},     {"dot", builtin_dot},
                                         {"noise", builtin_noise}, {"rounded", builtin_rounded},
                                         {"print", builtin_print}, {}};
    luaL_newmetatable(lua, ARRAY_TYPE);
    luaL_setfuncs(lua, array_methods, 0);
    lua_pop(lua, 1);
    luaL_newlib(lua, functions);
}
