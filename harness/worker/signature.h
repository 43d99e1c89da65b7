/* Reads a kernel's parameters from the driver, and checks a suite's arguments against them. */
#pragma once

#include "worker/session.h"

typedef enum : uint8_t { SPACE_GLOBAL, SPACE_LOCAL, SPACE_CONSTANT, SPACE_PRIVATE } AddressSpace;

typedef struct {
    const char *name, *type; /* as the driver spells it: "float4*", "image2d_t", or a typedef's name */
    AddressSpace space;
    bool is_read_only, is_write_only;
} Parameter;

typedef struct {
    const char *kernel;
    size_t arg_count;
    Parameter *parameters; /* empty if the driver cannot report them */
    size_t parameter_count;
    uint64_t required_local[3]; /* of reqd_work_group_size, or zeros */
} Signature;

typedef struct {
    Signature *items;
    size_t count;
} Signatures;

Signature signature_read(Arena *arena, cl_kernel kernel);

/* Writes the signatures to `wire`, or reads them from it. The disk cache stores them with each binary. */
void signature_serialize(Wire *wire, Signatures *signatures);

/* Aborts the request, naming the parameter, if the step's arguments do not fit. */
void signature_check(const Signature *signature, const Plan *plan, const Step *step);
