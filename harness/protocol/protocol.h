/* The messages between the supervisor and a worker: one reply for each request. A request carries everything
 * that is needed to serve it, so any worker can serve it, and a dead worker is simply replaced. */
#pragma once

#include <stdatomic.h>

#include "model/inventory.h"
#include "protocol/bundle.h"
#include "protocol/wire.h"
#include "stats/sampling.h"
#include "suite/suite.h"

/* A worker's file descriptors. Its standard output and error go to a log. */
static constexpr int WORKER_SOCKET = 3;
static constexpr int WORKER_HEARTBEAT = 4;

/* What a worker is doing. The phase selects the deadline, and is named in the message after a crash. */
typedef enum : uint8_t {
    PHASE_START,
    PHASE_BUILD,
    PHASE_LAUNCH_START, /* the driver may be compiling, or the kernel already running */
    PHASE_FIRST_LAUNCH,
    PHASE_CHECK,  /* filling and comparing on the device */
    PHASE_HOST,   /* the suite's functions */
    PHASE_ANSWER, /* the suite's functions, computing a whole answer */
    PHASE_TIME,
    PHASE_COUNT
} Phase;

/* Shared memory in which a worker publishes its phase. `serial` increases with each update. Sending a message
 * instead would wake the supervisor during timing. */
typedef struct {
    atomic_uint phase, serial;
} Heartbeat;

typedef enum : uint8_t {
    REQUEST_LIST,            /* list the devices; the other fields are unused */
    REQUEST_OPEN,            /* create a context; with `check`, build the internal kernels */
    REQUEST_BUILD,           /* build the point's program */
    REQUEST_BUILD_REFERENCE, /* build the program of its reference kernel */
    REQUEST_PRIME,           /* build, and launch briefly for a driver that compiles then */
    REQUEST_MEASURE,         /* check the outputs and take samples */
} RequestKind;

static constexpr int PROTOCOL_MOST_PEERS = 6;

typedef struct {
    RequestKind kind;
    const Device *device;
    SuiteFile suite;
    Effort effort;
    Point point;
    uint64_t source_hash; /* of the source as the supervisor read it; 0 accepts any */
    Bundle bundle;        /* the bundle to build the program in; it may be empty */
    bool has_passed;      /* the configuration has passed a check before */
    /* Whether to run every check. If not, the configuration has passed before, and only its outputs are
     * compared again. */
    bool check;
    SamplingRule sampling;   /* `most` may be 0 */
    const char *dump_prefix; /* with `check`, save each output as this + its name + ".npy" */
    /* The other configurations whose outputs this one is compared with, if the suite states no answer. */
    Settings *peers;
    size_t peer_count;
    bool trusts_peer; /* there is exactly one peer, and its outputs count as correct */
    bool wants_digest;
} Request;

/* Why a launch gave nothing that can be checked. */
typedef enum : uint8_t { OUTPUT_NOT_EMPTY, OUTPUT_UNCHANGED, OUTPUT_ONLY_NAN } EmptyOutput;
/* "changed no buffer" or "gave only NaN"; nullptr for OUTPUT_NOT_EMPTY. */
const char *protocol_empty_output_text(EmptyOutput empty);

typedef struct {
    ExitCode fatal; /* if not EXIT_OK, the worker has exited with `message` */
    Status status;
    const char *message;
    const char *checked; /* as in TrialRecord */
    const char *digest;  /* of the outputs, if the request asked for it */
    EmptyOutput empty_output;
    size_t group;          /* the index of the peer that it agrees with, else `peer_count` */
    size_t differing_peer; /* with `differs_from_peer`, the peer that the message is about */
    bool differs_from_peer;
    bool is_race;              /* its output varied from launch to launch */
    bool may_have_overrun;     /* it failed as a kernel does that goes past the end of an array */
    bool lacks_feature;        /* it was skipped because the device lacks a feature */
    bool needs_new_worker;     /* the worker may be damaged, and must be replaced */
    bool has_corrected_answer; /* `expect` corrected an answer that others had passed against */
    bool is_device_unusable;   /* no context or no valid clock: every configuration would fail */
    double *times_ns;
    size_t time_count, batch;
    Settings metrics;              /* from `verify` and from the sensors */
    Settings shares;               /* each step label's share of the time, if there are several */
    Settings doubts, launch_sizes; /* as in TrialRecord */
    Inventory inventory;
} Reply;

/* Each of these writes its message to `wire`, or reads it from `wire`, depending on the wire's direction. */
void protocol_request(Wire *wire, Request *request);
void protocol_reply(Wire *wire, Reply *reply);
