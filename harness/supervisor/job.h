/* A configuration that is about to be built and measured. */
#pragma once

#include "protocol/protocol.h"

typedef struct {
    Request request; /* its suite, effort and point must be set */
    const Plan *plan;
} Job;
