/* For the files of suite/ alone. A suite's function of an index is mostly one expression. Called once with a
 * stand-in for the index, it records that expression, which C then evaluates some ten times faster than Lua.
 */
#pragma once

#include "suite/state.h"

enum { FORMULA_MOST_TERMS = 256 };

// clang-format off
typedef enum {
    TERM_INDEX, TERM_CONSTANT, TERM_ELEMENT, TERM_NOISE, TERM_TO_REAL, TERM_TO_WHOLE, TERM_CALL,
    TERM_ADD, TERM_SUBTRACT, TERM_MULTIPLY, TERM_FLOOR_DIVIDE, TERM_MODULO, TERM_MIN, TERM_MAX, TERM_NEGATE, TERM_ABS,
    TERM_DIVIDE, TERM_POWER,                                       /* of reals alone */
    TERM_AND, TERM_OR, TERM_XOR, TERM_SHIFT_LEFT, TERM_SHIFT_RIGHT, /* of whole numbers alone */
} TermKind;
// clang-format on

typedef struct {
    TermKind kind;
    bool is_real;
    size_t left, right; /* earlier terms; of this term's own type, where it is arithmetic */
    Number constant;
    const View *view;
    double (*function)(double);
} Term;

/* Its value is that of its last term. */
typedef struct Formula {
    Term terms[FORMULA_MOST_TERMS];
    size_t count;
} Formula;

/* Lets the functions of the table `math`, and H.words.noise, take a stand-in. H is on top. */
void formula_register(lua_State *lua);
/* For an array's __index, where the key at 2 is no number: pushes the element's stand-in, or returns false.
 */
bool formula_push_element(lua_State *lua, const View *view);

/* Records the function that lies under its two further arguments, and pops the three. False where it
 * branches, or does anything else that a formula cannot. */
bool formula_record(Suite *suite, Formula *formula);

/* Stores the values from `first` up to `end` in the array. False where Lua would raise an error for one. */
bool formula_store(const Formula *formula, uint64_t first, uint64_t end, const Arg *arg, char *bytes);
