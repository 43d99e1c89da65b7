/* A kernel's parameters, and whether a suite's arguments fit them. */
#pragma once

#include "worker/session.h"

Signature signature_read(Arena *arena, cl_kernel kernel);

/* Gives up, naming the parameter, where they do not. */
void signature_check(const Signature *signature, const Plan *plan, const Step *step);
