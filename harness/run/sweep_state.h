/* The state of a sweep, which measures the configurations of one problem on one device and finds its winner.
 * Only files in run/ use it; sweep.h is the entry point. */
#pragma once

#include "run/allowed_values.h"
#include "run/spec.h"
#include "supervisor/worker_pool.h"

/* One configuration in a sweep. */
typedef struct {
    Settings config; /* includes the local size, where that is an axis */
    TrialRecord record;
    Settings metrics, shares; /* as in Reply */
    const char *skip;         /* why it cannot even be planned, or nullptr */
    bool is_chosen;           /* the caller named it, so it is confirmed even if it is slow */
    bool is_confirmed;
    bool lacks_feature; /* it was skipped because the device lacks a feature */
    size_t group;       /* the number, from 1, of the peer whose output it shares; else 0 */
} Candidate;

/* Where the suite states no answer, each candidate's outputs are compared with those of a few peers.
 * Candidates with equal outputs form a group. */
typedef struct {
    /* The trusted configuration if there is one; else the first member of each group. */
    Settings peers[PROTOCOL_MOST_PEERS];
    EmptyOutput empty_outputs[PROTOCOL_MOST_PEERS]; /* as in Reply */
    /* How each group differs from the group with the index in `rivals`. It is nullptr for the first group of
     * each array layout, which has nothing to be compared with. */
    const char *differences[PROTOCOL_MOST_PEERS];
    size_t rivals[PROTOCOL_MOST_PEERS];
    size_t peer_count;
    bool has_trusted;
    const char *trusted_failure; /* why the trusted configuration cannot check the others, or nullptr */
    const char *dispute;         /* the first difference that nothing settles, or nullptr */
} Agreement;

/* A file that the problem reads an input or an expected output from. */
typedef struct {
    const char *path;
    uint64_t stamp; /* identifies the version of the file that was hashed */
} DataFile;

typedef struct {
    const RunSpec *spec;
    const Device *device;
    WorkerPool *workers;
    int64_t run, device_row; /* ids in the store */
    int64_t first_worker;    /* added to the pool's worker numbers, to keep them unique in a resumed run */
    const SuiteFile *file;
    Suite *suite;
    const BenchmarkDefinition *definition;
    const char *benchmark;
    Settings size;
    AllowedValues *allowed_values;

    Arena arena;
    ProblemRecord problem;
    Candidate **candidates; /* those that have been measured */
    size_t candidate_count;
    const Candidate *fastest; /* of the search so far, or nullptr */
    Agreement agreement;
    DataFile *data_files;
    size_t data_file_count;
    double deadline_s; /* when --budget ends, on the clock of host_now_s(); infinite without one */
} Sweep;
