#include "suite/marshal.h"

#include <math.h>
#include <string.h>

const char *marshal_get_text(lua_State *lua, Arena *arena, const char *key) {
    lua_getfield(lua, -1, key);
    const char *text = arena_text(arena, lua_tostring(lua, -1));
    lua_pop(lua, 1);
    return text;
}

double marshal_get_real(lua_State *lua, const char *key) {
    double real = lua_getfield(lua, -1, key) == LUA_TNUMBER ? lua_tonumber(lua, -1) : (double)NAN;
    lua_pop(lua, 1);
    return real;
}

uint64_t marshal_get_integer(lua_State *lua, const char *key) {
    lua_getfield(lua, -1, key);
    uint64_t whole = (uint64_t)lua_tointeger(lua, -1);
    lua_pop(lua, 1);
    return whole;
}

bool marshal_get_bool(lua_State *lua, const char *key) {
    lua_getfield(lua, -1, key);
    bool flag = lua_toboolean(lua, -1);
    lua_pop(lua, 1);
    return flag;
}

void *marshal_get_list(lua_State *lua, Arena *arena, const char *key, size_t item_bytes, ItemReader *read,
                       size_t *count) {
    *count = lua_getfield(lua, -1, key) == LUA_TTABLE ? (size_t)lua_rawlen(lua, -1) : 0;
    char *items = arena_zeroed(arena, *count, item_bytes);
    for (size_t i = 0; i < *count; i++) {
        lua_rawgeti(lua, -1, (lua_Integer)i + 1);
        read(lua, arena, items + i * item_bytes);
        lua_pop(lua, 1);
    }
    lua_pop(lua, 1);
    return items;
}

static void read_string(lua_State *lua, Arena *arena, void *item) {
    *(const char **)item = arena_text(arena, luaL_tolstring(lua, -1, nullptr));
    lua_pop(lua, 1);
}

Strings marshal_get_strings(lua_State *lua, Arena *arena, const char *key) {
    Strings strings;
    strings.items = marshal_get_list(lua, arena, key, sizeof(char *), read_string, &strings.count);
    return strings;
}

Settings marshal_get_settings(lua_State *lua, Arena *arena, const char *key) {
    Settings settings =
        lua_getfield(lua, -1, key) == LUA_TTABLE ? marshal_to_settings(lua, arena) : (Settings){};
    lua_pop(lua, 1);
    return settings;
}

void marshal_set_text(lua_State *lua, const char *key, const char *text) {
    lua_pushstring(lua, text);
    lua_setfield(lua, -2, key);
}

void marshal_set_bool(lua_State *lua, const char *key, bool flag) {
    lua_pushboolean(lua, flag);
    lua_setfield(lua, -2, key);
}

void marshal_set_strings(lua_State *lua, const char *key, Strings strings) {
    lua_newtable(lua);
    for (size_t i = 0; i < strings.count; i++) {
        lua_pushstring(lua, strings.items[i]);
        lua_rawseti(lua, -2, (lua_Integer)i + 1);
    }
    lua_setfield(lua, -2, key);
}

void marshal_set_integer(lua_State *lua, const char *key, uint64_t integer) {
    lua_pushinteger(lua, (lua_Integer)integer);
    lua_setfield(lua, -2, key);
}

Setting marshal_to_setting(lua_State *lua, Arena *arena, const char *name) {
    Setting setting = {arena_text(arena, name), nullptr, NAN, lua_isboolean(lua, -1)};
    if (lua_type(lua, -1) == LUA_TNUMBER)
        setting.number = lua_tonumber(lua, -1);
    if (isfinite(setting.number) && !lua_isinteger(lua, -1)) {
        Text digits = {}; /* Lua would print only 14 digits. The ".0" keeps a float a float. */
        text_add_number(&digits, setting.number);
        text_add(&digits, "%s", strpbrk(digits.bytes, ".e") ? "" : ".0");
        setting.text = text_finish(&digits, arena);
    } else {
        read_string(lua, arena, &setting.text);
        setting.number = lua_isinteger(lua, -1) ? setting.number : (double)NAN;
    }
    return setting;
}

Settings marshal_to_settings(lua_State *lua, Arena *arena) {
    Settings settings = {};
    for (lua_pushnil(lua); lua_next(lua, -2); lua_pop(lua, 1))
        if (lua_type(lua, -2) == LUA_TSTRING)
            *ARENA_PUSH(arena, settings.items, settings.count) =
                marshal_to_setting(lua, arena, lua_tostring(lua, -2));
    return settings;
}

Number marshal_to_number(lua_State *lua) {
    return lua_isinteger(lua, -1) ? number_whole(lua_tointeger(lua, -1)) : number_real(lua_tonumber(lua, -1));
}

void marshal_push_settings(lua_State *lua, Settings settings) {
    lua_createtable(lua, 0, (int)settings.count);
    for (size_t i = 0; i < settings.count; i++) {
        const Setting *setting = &settings.items[i];
        if (setting->is_boolean)
            lua_pushboolean(lua, setting->text[0] == 't');
        else if (isnan(setting->number) || !lua_stringtonumber(lua, setting->text))
            lua_pushstring(lua, setting->text);
        lua_setfield(lua, -2, setting->name);
    }
}

void marshal_push_number(lua_State *lua, Number number) {
    if (number.is_real)
        lua_pushnumber(lua, number.real);
    else
        lua_pushinteger(lua, number.whole);
}

void marshal_push_point(lua_State *lua, Point point) {
    lua_pushstring(lua, point.benchmark);
    marshal_push_settings(lua, point.size);
    marshal_push_settings(lua, point.config);
}
