/* Everything needed to build, launch and check one configuration, as plain data. */
#pragma once

#include "base/scalar.h"
#include "base/text.h"
#include "model/records.h"

/* One number of a type: a lane of a vector, or a field of a struct. */
typedef struct {
    Scalar scalar;
    size_t offset_bytes;
    const char *label; /* ".pos.s2" in a struct, else "" */
} Part;

/* An array of a type is numbered by its parts, padding left out: number i is part i % part_count of element
 * i / part_count. */
typedef struct {
    const char *name;
    size_t size_bytes;
    const Part *parts;
    size_t part_count;
    bool is_struct;
    bool is_dense; /* one scalar type, and no padding */
} Type;

typedef enum {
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
    bool is_rounded; /* it is generated as `rounding`, so that arrays of several types hold the same values */
    Scalar rounding;
} Data;

/* |got - want| <= absolute + relative * (|want| + floor), where floor is the typical |want| if `has_floor`.
 */
typedef struct {
    double absolute, relative;
    bool has_floor;
    /* Of the default tolerance, else 0: the relative difference that another order of additions can make. */
    double reordering;
} Tolerance;

typedef enum { ROLE_INPUT, ROLE_OUTPUT, ROLE_INOUT, ROLE_SCRATCH, ROLE_VALUE, ROLE_LOCAL, ROLE_SAMPLER } Role;
typedef enum { PLACE_DEVICE, PLACE_SHARED, PLACE_HOST, PLACE_PINNED, PLACE_IMAGE, PLACE_BUFFER_IMAGE } Place;
typedef enum { ADDRESS_NONE, ADDRESS_EDGE, ADDRESS_BORDER, ADDRESS_REPEAT, ADDRESS_MIRROR } Addressing;

typedef struct {
    const char *name;
    Role role;
    Place place;
    Type type;
    size_t dimensions;
    uint64_t shape[3]; /* width first; 1 where unused */
    uint64_t count;    /* of elements */
    Data initial, expected;
    Tolerance tolerance;
    const void *value;     /* of ROLE_VALUE */
    bool is_read;          /* the suite's functions may read this value */
    bool is_unordered;     /* a result whose elements may come in any order */
    bool is_guessed;       /* clsweep guessed its length */
    bool is_normalized;    /* an image's integers read as 0 to 1; a sampler's coordinates run from 0 to 1 */
    bool is_linear;        /* of a sampler */
    Addressing addressing; /* of a sampler */
} Arg;

typedef enum { STEP_LAUNCH, STEP_WRITE, STEP_READ, STEP_MAP, STEP_COPY, STEP_BUILD } StepKind;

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

/* A figure that the probe kernel must find, where the device lays a struct out as the host did. */
typedef struct {
    const char *what;
    uint32_t expected;
} LayoutFact;

/* A program, and what to do with it. */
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
    bool lacks_feature; /* that is the reason */
    const Arg *args;
    size_t arg_count;
    Routine routine;
    Routine reference;  /* no steps where there is none */
    bool has_own_steps; /* else its one launch takes all the args in order */
    bool has_verify, has_trust, uses_host_clock;
    const LayoutFact *layout; /* what the kernel clsweep_layout writes */
    size_t layout_count;
    const char *global_size, *local_size; /* as the database holds them */
} Plan;

bool arg_is_array(const Arg *arg);
bool arg_is_image(const Arg *arg);
/* An output or inout. */
bool arg_is_result(const Arg *arg);
uint64_t arg_bytes(const Arg *arg);
uint64_t arg_numbers(const Arg *arg);
const Part *arg_part(const Arg *arg, uint64_t number);
uint64_t arg_offset(const Arg *arg, uint64_t number);
/* Whether the arg is a result that only other configurations' outputs can be compared with. */
bool plan_compares(const Plan *plan, const Arg *arg);
bool plan_compares_any(const Plan *plan);
/* Of its inputs and outputs. */
uint64_t plan_footprint_bytes(const Plan *plan);
