/* Everything needed to build, launch and check one configuration, as plain data. enums.lua repeats the values
 * of these enums. */
#pragma once

#include "base/scalar.h"
#include "base/text.h"
#include "model/records.h"

/* One number of a type: a lane of a vector, or a field of a struct. */
typedef struct {
    Scalar scalar;
    size_t offset_bytes;
    const char *label; /* ".pos.s2" in a struct, else "" */
} ElementPart;

/* An array of a type is numbered by its parts, padding left out: number i is part i % part_count of element
 * i / part_count. */
typedef struct {
    const char *name;
    size_t size_bytes;
    const ElementPart *parts;
    size_t part_count;
    bool is_struct;
    bool is_dense; /* one scalar type, and no padding */
} ElementType;

typedef enum : uint8_t {
    DATA_NONE,
    DATA_CONSTANT,
    DATA_RANDOM,
    DATA_INTEGERS,
    DATA_NONZERO,
    DATA_FUNCTION,
    DATA_NPY,
    DATA_RAW
} DataKind;

/* Where the numbers of an input, or of an expected output, come from. */
typedef struct {
    DataKind kind;
    double low, high; /* a constant is `low`; `high` is the limit of DATA_NONZERO */
    uint32_t seed;
    const char *path;
    bool is_rounded; /* it is generated as the type `rounding`, so that arrays of several types hold the same
                        values */
    Scalar rounding;
} DataSource;

/* |got - want| <= absolute + relative * (|want| + floor), where floor is the typical |want|
 * if `has_floor`. */
typedef struct {
    double absolute, relative;
    bool has_floor;
    /* The relative difference that another order of additions can make. It is 0 unless this is the default
     * tolerance. */
    double reordering;
} Tolerance;

typedef enum : uint8_t {
    ROLE_INPUT,
    ROLE_OUTPUT,
    ROLE_INOUT,
    ROLE_SCRATCH,
    ROLE_VALUE,
    ROLE_LOCAL,
    ROLE_SAMPLER
} Role;
typedef enum : uint8_t {
    PLACE_DEVICE,
    PLACE_SHARED,
    PLACE_HOST,
    PLACE_PINNED,
    PLACE_IMAGE,
    PLACE_BUFFER_IMAGE
} Place;
typedef enum : uint8_t {
    ADDRESS_NONE,
    ADDRESS_EDGE,
    ADDRESS_BORDER,
    ADDRESS_REPEAT,
    ADDRESS_MIRROR
} Addressing;

typedef struct {
    const char *name;
    Role role;
    Place place;
    ElementType type;
    size_t dimensions;
    uint64_t shape[3]; /* width first; 1 where unused */
    uint64_t count;    /* of elements */
    DataSource initial, expected;
    Tolerance tolerance;
    const void *value;     /* the bytes of a ROLE_VALUE */
    bool is_read;          /* the suite's functions may read this value */
    bool is_unordered;     /* a result whose elements may come in any order */
    bool is_guessed;       /* clsweep guessed its length */
    bool is_normalized;    /* an image's integers read as 0 to 1; a sampler's coordinates run from 0 to 1 */
    bool is_linear;        /* of a sampler */
    Addressing addressing; /* of a sampler */
} Arg;

typedef enum : uint8_t { STEP_LAUNCH, STEP_WRITE, STEP_READ, STEP_MAP, STEP_COPY, STEP_BUILD } StepKind;

typedef struct {
    StepKind kind;
    const char *label; /* steps of one label are timed together */
    const char *kernel;
    const size_t *args; /* into Plan.args; a transfer has its destination, then its source */
    size_t arg_count;
    size_t dimensions;
    uint64_t global[3], local[3]; /* local[0] is 0 for "auto" */
    bool may_slice;               /* it can be launched in pieces, by global offset */
} Step;

/* A number that the layout probe kernel reports if the device lays out a struct as the host did. */
typedef struct {
    const char *what;
    uint32_t expected;
} LayoutCheck;

/* A program, and the steps that run it. */
typedef struct {
    const char *text; /* with its includes in place */
    const char *options;
    uint64_t source_hash;  /* of the files' contents alone */
    uint64_t program_hash; /* of the text and the options */
    bool is_whole;         /* no include is left to the driver, so the hash covers all of it */
    const Step *steps;
    size_t step_count;
} Routine;

/* One configuration of one problem. */
typedef struct {
    const char *benchmark;
    Settings size, config;
} Point;

typedef struct {
    Point point;
    size_t variant; /* 0 is the problem itself; the others are the entries of its `also_check` */
    size_t variant_count;
    const char *variant_name;
    const char *skip;   /* why this device cannot run it, or nullptr; the rest may then be empty */
    bool lacks_feature; /* the reason for `skip` is a feature that the device lacks */
    const Arg *args;
    size_t arg_count;
    Routine routine;
    Routine reference;  /* no steps where there is none */
    bool has_own_steps; /* if false, there is one launch, which takes all the args in order */
    bool has_verify, has_trust, uses_host_clock;
    const LayoutCheck *layout; /* what the kernel clsweep_layout writes */
    size_t layout_count;
    const char *global_size, *local_size; /* as the database holds them */
} Plan;

bool arg_is_array(const Arg *arg);
bool arg_is_image(const Arg *arg);
/* Whether it is an output or an inout. */
bool arg_is_result(const Arg *arg);
uint64_t arg_bytes(const Arg *arg);
/* How many numbers the array holds: its elements times the parts of its type. */
uint64_t arg_numbers(const Arg *arg);
/* These two give the part, and the offset in bytes, of one of those numbers. */
const ElementPart *arg_part(const Arg *arg, uint64_t number);
uint64_t arg_offset(const Arg *arg, uint64_t number);
/* Whether the arg is a result with no stated answer, so that it can only be compared with other
 * configurations' outputs. */
bool plan_lacks_answer(const Plan *plan, const Arg *arg);
bool plan_lacks_any_answer(const Plan *plan);
/* The total size of the plan's inputs and outputs. */
uint64_t plan_footprint_bytes(const Plan *plan);
