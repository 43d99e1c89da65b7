/* Calls the functions that a suite gives for making inputs and checking outputs. `plan` must be the latest
 * that the suite made for its variant. `inputs` holds one view for each of the plan's args; a view with a
 * nullptr `arg` is hidden from the suite. */
#pragma once

#include "suite/suite.h"

/* Writes the whole input from its function, on all cores. */
void callbacks_fill_input(Suite *suite, const Plan *plan, size_t arg, void *bytes);
/* Hashes a sample of the input's numbers. That shows whether two configurations make different inputs. */
uint64_t callbacks_fingerprint_input(Suite *suite, const Plan *plan, size_t arg);

/* Writes the whole expected output, on all cores. Numbers for which `expect` returns nil are left as they
 * are, and their count is returned. `cost_ns` is roughly what one number takes in Lua. */
uint64_t callbacks_expect_all(Suite *suite, const Plan *plan, const ArrayView *inputs, size_t arg,
                              void *bytes, double cost_ns);

typedef struct {
    uint64_t index;
    bool is_stated; /* false where `expect` returned nil */
    Number number;
} Expectation;

/* Fills in each expectation from its index. Returns the nanoseconds that the function itself took. */
double callbacks_expect_some(Suite *suite, const Plan *plan, const ArrayView *inputs, size_t arg,
                             Expectation *wanted, size_t count);

/* Calls `verify`. Returns nullptr if the outputs are right, and else its message. Sets `metrics` to what it
 * measured. */
[[nodiscard]] const char *callbacks_verify(Suite *suite, Arena *arena, const Plan *plan,
                                           const ArrayView *inputs, const ArrayView *outputs,
                                           Settings *metrics);
