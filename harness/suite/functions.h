/* Calls a suite's functions of the data. `plan` must be the latest that the suite made for its variant, and
 * `inputs` holds one view for each of its args, with a nullptr `arg` where the suite may not look. */
#pragma once

#include "suite/suite.h"

/* Writes the whole input from its function, on all cores. */
void functions_fill(Suite *suite, const Plan *plan, size_t arg, void *bytes);
/* A hash of some of the input's numbers, which tells whether another configuration makes another input. */
uint64_t functions_fingerprint(Suite *suite, const Plan *plan, size_t arg);

/* Writes the whole expected output, on all cores. It leaves the numbers for which `expect` returns nil, and
 * counts them. `cost_ns` is about what one number takes in Lua. */
uint64_t functions_expect_all(Suite *suite, const Plan *plan, const View *inputs, size_t arg, void *bytes,
                              double cost_ns);

typedef struct {
    uint64_t index;
    bool is_stated; /* false where `expect` returned nil */
    Number number;
} Expectation;

/* Fills in each expectation from its index. Returns the nanoseconds that the function itself took. */
double functions_expect(Suite *suite, const Plan *plan, const View *inputs, size_t arg, Expectation *wanted,
                        size_t count);

/* Returns nullptr, or what `verify` found wrong. */
const char *functions_verify(Suite *suite, Arena *arena, const Plan *plan, const View *inputs,
                             const View *outputs, Settings *metrics);
