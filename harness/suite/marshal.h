/* Converts values between Lua and C. Only suite/ may include this. */
#pragma once

#include <lauxlib.h>
#include <lua.h>

#include "suite/plan.h"

/* These read a field of the table on top of the stack. A missing field gives nullptr, NAN, 0, false or an
 * empty list. */
const char *marshal_get_text(lua_State *lua, Arena *arena, const char *key);
double marshal_get_real(lua_State *lua, const char *key);
uint64_t marshal_get_integer(lua_State *lua, const char *key);
bool marshal_get_bool(lua_State *lua, const char *key);
Strings marshal_get_strings(lua_State *lua, Arena *arena, const char *key);
Settings marshal_get_settings(lua_State *lua, Arena *arena, const char *key);
/* Reads a list into a new array. `read` is called for each item, with that item on top of the stack. */
typedef void ItemReader(lua_State *lua, Arena *arena, void *item);
void *marshal_get_list(lua_State *lua, Arena *arena, const char *key, size_t item_bytes, ItemReader *read,
                       size_t *count);

/* These set a field of the table on top of the stack. A nullptr text sets nil. */
void marshal_set_text(lua_State *lua, const char *key, const char *text);
void marshal_set_integer(lua_State *lua, const char *key, uint64_t integer);
void marshal_set_bool(lua_State *lua, const char *key, bool flag);
void marshal_set_strings(lua_State *lua, const char *key, Strings strings);

/* These convert the value on top of the stack, and leave it there. */
Setting marshal_to_setting(lua_State *lua, Arena *arena, const char *name);
Settings marshal_to_settings(lua_State *lua, Arena *arena);
Number marshal_to_number(lua_State *lua);

void marshal_push_settings(lua_State *lua, Settings settings);
void marshal_push_number(lua_State *lua, Number number);
/* Pushes three values: the benchmark's name, the size and the configuration. */
void marshal_push_point(lua_State *lua, Point point);
