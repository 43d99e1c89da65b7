/* A suite's function of an index is usually one expression. A trace is a record of that expression, which C
 * evaluates about ten times as fast as Lua. Only suite/ may include this. */
#pragma once

#include "suite/data.h"

static constexpr size_t TRACE_MOST_TERMS = 256;

// clang-format off
typedef enum : uint8_t {
    TERM_INDEX, TERM_CONSTANT, TERM_ELEMENT, TERM_NOISE, TERM_TO_REAL, TERM_TO_WHOLE, TERM_CALL,
    TERM_ADD, TERM_SUBTRACT, TERM_MULTIPLY, TERM_FLOOR_DIVIDE, TERM_MODULO, TERM_MIN, TERM_MAX, TERM_NEGATE, TERM_ABS,
    TERM_DIVIDE, TERM_POWER,                                       /* for reals only */
    TERM_AND, TERM_OR, TERM_XOR, TERM_SHIFT_LEFT, TERM_SHIFT_RIGHT, /* for integers only */
} TermKind;
// clang-format on

typedef struct {
    TermKind kind;
    bool is_real;
    size_t left, right; /* earlier terms; in arithmetic, they have this term's type */
    Number constant;
    const ArrayView *view;
    double (*function)(double);
} TraceTerm;

/* A trace's value is that of its last term. */
typedef struct Trace {
    TraceTerm terms[TRACE_MOST_TERMS];
    size_t count;
} Trace;
