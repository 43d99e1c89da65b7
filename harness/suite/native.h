/* C functions and facts for the harness's own Lua modules. Suite files cannot see them. */
#pragma once

#include <lua.h>

/* Pushes the module suite.native. native.c describes each member. */
void native_push_module(lua_State *lua);
