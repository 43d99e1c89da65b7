/* Records a trace by calling a suite's function with a tracer: a Lua object that takes the place of a number,
 * and adds a term for each operation on it. */
#pragma once

#include <lua.h>

#include "suite/suite.h"
#include "suite/trace.h"

/* Makes the functions of `math`, and `noise`, accept a tracer. The module suite.builtins must be on top of
 * the stack. */
void trace_register(lua_State *lua);

/* For an array's __index: if the key at stack index 2 is a tracer, pushes a tracer for that element and
 * returns true. */
[[nodiscard]] bool trace_push_element(lua_State *lua, const ArrayView *view);

/* Pops a function and the two arguments that it takes after the index, and records it. Returns false if it
 * might branch, or does anything else that a trace cannot express. */
[[nodiscard]] bool trace_record(Suite *suite, Trace *trace);
