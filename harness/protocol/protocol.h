/* What the supervisor and a worker say to each other: one reply for each request. A request carries all that
 * it needs, so any worker can serve it, and a dead one is simply replaced. */
#pragma once

#include <stdatomic.h>

#include "model/inventory.h"
#include "protocol/bundle.h"
#include "protocol/wire.h"
#include "stats/sampling.h"
#include "suite/suite.h"

/* A worker's file descriptors. Its standard output and error go to a log. */
enum { WORKER_SOCKET = 3, WORKER_BEACON = 4 };

typedef enum {
    PHASE_START,
    PHASE_BUILD,
    PHASE_LAUNCH_START, /* in which a driver may compile; the kernel may be running already */
    PHASE_FIRST_LAUNCH,
    PHASE_CHECK,  /* filling and comparing on the device */
    PHASE_HOST,   /* the suite's functions */
    PHASE_ANSWER, /* those too, for a whole answer */
    PHASE_TIME,
    PHASE_COUNT
} Phase;

/* Shared memory in which a worker announces each phase. A message would wake the supervisor during timing. */
typedef struct {
    atomic_uint phase, serial;
} Beacon;

typedef enum {
    REQUEST_LIST,            /* the devices; the other fields are unused */
    REQUEST_OPEN,            /* a context on the device; with `check`, the harness's own kernels too */
    REQUEST_BUILD,           /* the point's program */
    REQUEST_BUILD_REFERENCE, /* the program of its reference kernel */
    REQUEST_PRIME,     /* its own program, and the start of a launch, where the driver compiles only then */
    REQUEST_SIGNATURE, /* the kernels of the point's program, and their parameters */
    REQUEST_MEASURE,
} RequestKind;

enum { PROTOCOL_MOST_PEERS = 6 };

typedef struct {
    RequestKind kind;
    const Device *device;
    SuiteFile suite;
    Effort effort;
    Point point;
    uint64_t source_hash; /* as the supervisor read the source; 0 for any */
    Bundle bundle;        /* that the point's program is built in; it may be empty */
    bool has_passed;      /* a check before */
    bool check;           /* all of it; else it has passed before, and only its outputs are looked at again */
    SamplingRule sampling;   /* `most` may be 0 */
    const char *dump_prefix; /* with `check`: each output is saved as this, its name and ".npy" */
    Settings *peers;         /* configurations whose outputs it is compared with, where no answer is stated */
    size_t peer_count;
    bool trusts_peer; /* there is one, and it is right */
    bool wants_digest;
} Request;

typedef enum { SPACE_GLOBAL, SPACE_LOCAL, SPACE_CONSTANT, SPACE_PRIVATE } AddressSpace;

typedef struct {
    const char *name, *type; /* as the driver spells it: "float4*", "image2d_t", or a typedef's name */
    AddressSpace space;
    bool is_read_only, is_write_only;
} Parameter;

typedef struct {
    const char *kernel;
    size_t arg_count;
    Parameter *parameters; /* none where the driver cannot tell */
    size_t parameter_count;
    uint64_t required_local[3]; /* of reqd_work_group_size, or zeros */
} Signature;

typedef struct {
    Signature *items;
    size_t count;
} Signatures;

typedef struct {
    ExitCode fatal; /* not EXIT_OK where the worker ended with `message` */
    Status status;
    const char *message;
    const char *checked; /* as TrialRecord has it */
    const char *digest;  /* of the outputs, where it was asked for */
    const char *effect;  /* what the launch failed to give, as in effect.h; or nullptr */
    size_t group;        /* the peer that it agrees with; else their number */
    size_t rival;        /* with `differs_from_peer`: the one that the message is about */
    bool differs_from_peer;
    bool is_race;       /* its output varied from launch to launch */
    bool lacks_feature; /* the reason for `skipped` */
    bool is_unfit;      /* the worker may be damaged, and must be replaced */
    bool revokes;       /* the host overruled the answer by which earlier configurations passed */
    bool is_hopeless;   /* the device has no context or no clock: every configuration would end so */
    double *times_ns;
    size_t time_count, batch;
    Settings metrics;              /* from `verify` */
    Settings shares;               /* each step label's share of the time, where there are several */
    Settings doubts, launch_sizes; /* as in TrialRecord */
    Inventory inventory;
    Signatures signatures;
} Reply;

void protocol_request(Wire *wire, Request *request);
void protocol_reply(Wire *wire, Reply *reply);
void protocol_signatures(Wire *wire, Signatures *signatures);
