/* What C gives to Lua: arrays, fast sums over them, and a look at data files. */
#include <errno.h>
#include <math.h>
#include <string.h>

#include "base/npy.h"
#include "suite/formula.h"
#include "suite/locate.h"

static const char VIEW[] = "array";

typedef struct {
    const View *view;
    uint64_t numbers;
} Handle;

void natives_push_view(lua_State *lua, const View *view) {
    *(Handle *)lua_newuserdatauv(lua, sizeof(Handle), 0) = (Handle){view, arg_numbers(view->arg)};
    luaL_setmetatable(lua, VIEW);
}

static void check_index(lua_State *lua, const Handle *handle, lua_Integer index) {
    if ((uint64_t)index >= handle->numbers)
        luaL_error(lua, "'%s' has no index %I; it runs from 0 to %I", handle->view->arg->name, index,
                   (lua_Integer)handle->numbers - 1);
}

/* `verify` is watched for reading NaN, which slips through a test such as "error > limit". */
static double watched(lua_State *lua, const View *view, double number) {
    if (isnan(number) && view && arg_is_result(view->arg) && view->arg->expected.kind == DATA_NONE)
        state_suite(lua)->nan_source = view;
    return number;
}

static int view_index(lua_State *lua) {
    const Handle *handle = lua_touserdata(lua, 1);
    int is_whole;
    lua_Integer index = lua_tointegerx(lua, 2, &is_whole);
    if (!is_whole && formula_push_element(lua, handle->view))
        return 1;
    if (!is_whole)
        luaL_error(lua, "'%s' takes a whole number as its index, not %s", handle->view->arg->name,
                   luaL_tolstring(lua, 2, nullptr));
    check_index(lua, handle, index);
    Number number = data_at(handle->view, (uint64_t)index);
    watched(lua, handle->view, number.real);
    push_number(lua, number);
    return 1;
}

static int view_length(lua_State *lua) {
    lua_pushinteger(lua, (lua_Integer)((const Handle *)lua_touserdata(lua, 1))->numbers);
    return 1;
}

/* The array at `at`, walked `count` steps from the optional first index and stride at `options`. */
static Stride stride_of(lua_State *lua, int at, int options, lua_Integer count) {
    const Handle *handle = luaL_checkudata(lua, at, VIEW);
    lua_Integer first = luaL_optinteger(lua, options, 0), stride = luaL_optinteger(lua, options + 1, 1),
                reach;
    if (count < 0 || __builtin_mul_overflow(count - 1, stride, &reach) ||
        __builtin_add_overflow(first, reach, &reach))
        return luaL_error(lua, "a count of %I does not fit '%s'", count, handle->view->arg->name), (Stride){};
    if (count) {
        check_index(lua, handle, first);
        check_index(lua, handle, reach);
    }
    return (Stride){handle->view, (uint64_t)first, stride};
}

static lua_Integer count_of(lua_State *lua, int at) {
    return luaL_optinteger(lua, at, (lua_Integer)((const Handle *)luaL_checkudata(lua, 1, VIEW))->numbers);
}

/* sum(x, count, first, stride) */
static int sum(lua_State *lua) {
    lua_Integer count = count_of(lua, 2);
    Stride walk = stride_of(lua, 1, 3, count);
    lua_pushnumber(lua, watched(lua, walk.view, data_dot(walk, (Stride){}, (uint64_t)count)));
    return 1;
}

/* dot(x, y, count, x_first, x_stride, y_first, y_stride) */
static int dot(lua_State *lua) {
    lua_Integer count = count_of(lua, 3);
    Stride left = stride_of(lua, 1, 4, count), right = stride_of(lua, 2, 6, count);
    lua_pushnumber(lua,
                   watched(lua, left.view, watched(lua, right.view, data_dot(left, right, (uint64_t)count))));
    return 1;
}

/* noise(i, seed): from 0 up to 1 */
static int noise(lua_State *lua) {
    lua_pushnumber(lua, data_noise((uint64_t)luaL_checkinteger(lua, 1), luaL_optinteger(lua, 2, 0)));
    return 1;
}

/* rounded("float", x): the number as that type holds it */
static int rounded(lua_State *lua) {
    Scalar scalar = scalar_from_name(luaL_checkstring(lua, 1), nullptr);
    luaL_argcheck(lua, scalar != SCALAR_COUNT, 1, "not a number type");
    luaL_checknumber(lua, 2);
    lua_settop(lua, 2);
    push_number(lua, scalar_rounded(scalar, value_number(lua)));
    return 1;
}

/* To standard error, since standard output holds results. */
static int print(lua_State *lua) {
    Text line = {};
    for (int i = 1, count = lua_gettop(lua); i <= count; i++, lua_pop(lua, 1))
        text_add(&line, "%s%s", i > 1 ? "\t" : "", luaL_tolstring(lua, i, nullptr));
    note("%s", text_string(&line));
    text_free(&line);
    return 0;
}

static int nearest(lua_State *lua) {
    Arena arena = {};
    lua_newtable(lua);
    lua_pushvalue(lua, 2);
    lua_setfield(lua, -2, "words");
    Strings words = field_strings(lua, &arena, "words");
    lua_pushstring(lua, text_nearest(lua_tostring(lua, 1), words.items, words.count));
    arena_free(&arena);
    return 1;
}

static int text_of(lua_State *lua) {
    Arena arena = {};
    lua_pushstring(lua, value_setting(lua, &arena, nullptr).text);
    arena_free(&arena);
    return 1;
}

static void set_whole(lua_State *lua, const char *key, uint64_t whole) {
    lua_pushinteger(lua, (lua_Integer)whole);
    lua_setfield(lua, -2, key);
}

/* inspect(name, is_npy, is_typed): { path, fault } or { path, bytes, count, shape }. A name that was typed
 * after a flag starts at the current folder. */
static int inspect(lua_State *lua) {
    Arena arena = {};
    const char *path =
        locate_file(&arena, lua_toboolean(lua, 3) ? "." : path_folder(&arena, state_suite(lua)->file.path),
                    lua_tostring(lua, 1));
    Mapping file = file_map(path);
    Npy npy = {};
    const char *fault = !file.bytes             ? strerror(errno)
                        : lua_toboolean(lua, 2) ? npy_parse(&npy, file.bytes, file.size_bytes)
                                                : nullptr;
    file_unmap(file);
    lua_newtable(lua);
    lua_pushstring(lua, path);
    lua_setfield(lua, -2, "path");
    lua_pushstring(lua, fault);
    lua_setfield(lua, -2, "fault");
    set_whole(lua, "bytes", file.size_bytes);
    if (npy.numbers) {
        set_whole(lua, "count", npy.count);
        lua_newtable(lua);
        for (size_t i = 0; i < npy.dimensions; i++) {
            lua_pushinteger(lua, (lua_Integer)npy.shape[i]);
            lua_rawseti(lua, -2, (lua_Integer)i + 1);
        }
        lua_setfield(lua, -2, "shape");
    }
    arena_free(&arena);
    return 1;
}

static void push_scalars(lua_State *lua) {
    lua_newtable(lua);
    for (const ScalarFacts *facts = scalar_facts; facts < scalar_facts + SCALAR_COUNT; facts++) {
        lua_newtable(lua);
        set_whole(lua, "size", facts->size_bytes);
        lua_pushnumber(lua, facts->epsilon);
        lua_setfield(lua, -2, "epsilon");
        lua_pushboolean(lua, facts->kind != 'u');
        lua_setfield(lua, -2, "signed");
        lua_setfield(lua, -2, facts->name);
    }
}

void natives_register(lua_State *lua) {
    static const luaL_Reg for_views[] = {{"__index", view_index}, {"__len", view_length}, {}};
    static const luaL_Reg for_harness[] = {
        {"nearest", nearest}, {"text_of", text_of}, {"inspect", inspect}, {}};
    static const luaL_Reg for_suites[] = {{"sum", sum},         {"dot", dot},     {"noise", noise},
                                          {"rounded", rounded}, {"print", print}, {}};
    luaL_newmetatable(lua, VIEW);
    luaL_setfuncs(lua, for_views, 0);
    lua_pop(lua, 1);
    luaL_setfuncs(lua, for_harness, 0);
    set_whole(lua, "pointer_bits", 8 * sizeof(size_t));
    push_scalars(lua);
    lua_setfield(lua, -2, "scalars");
    lua_newtable(lua);
    luaL_setfuncs(lua, for_suites, 0);
    lua_setfield(lua, -2, "words");
}
