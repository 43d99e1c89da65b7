/* The parts of the suite language that are written in C: arrays, sum, dot, noise, rounded and print. */
#pragma once

#include <lua.h>

#include "suite/data.h"

/* Pushes the module suite.builtins, which holds the globals of a suite file. The Lua modules that sandbox.lua
 * loads add the rest. */
void builtins_push_module(lua_State *lua);

/* Pushes an array that Lua can index from 0. `view` must outlive Lua's use of it. */
void builtins_push_array(lua_State *lua, const ArrayView *view);
