/* Whether a comparison passes in CI. A result that is too noisy to judge does not pass. */
#pragma once

#include "query/comparison.h"

typedef enum : uint8_t { GATE_PASSED, GATE_UNJUDGED, GATE_FAILED } GateOutcome;

/* Judges one row. Sets `*reason` unless the row passed. */
GateOutcome gate_row(const Comparison *comparison, const ComparisonRow *row, const char **reason);

typedef struct {
    GateOutcome outcome; /* The worst outcome of any row. */
    Strings reasons;     /* One sentence for each thing that did not pass. */
} Gate;

Gate gate_of(const Comparison *comparison);
