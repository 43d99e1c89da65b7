/* What a comparison means for a pipeline. It passes only what was judged. */
#pragma once

#include "query/comparison.h"

typedef enum { GATE_PASSED, GATE_UNJUDGED, GATE_FAILED } GateOutcome;

/* `*reason` is set unless it passed. */
GateOutcome gate_row(const Comparison *comparison, const ComparisonRow *row, const char **reason);

typedef struct {
    GateOutcome outcome; /* the gravest */
    Strings reasons;     /* a sentence each */
} Gate;

Gate gate_of(const Comparison *comparison);
