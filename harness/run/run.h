/* A run: each chosen benchmark, at each of its sizes, on each chosen device, stored as it goes. */
#pragma once

#include "search/search.h"
#include "store/read.h"
#include "suite/targets.h"
#include "supervisor/process.h"

/* Configurations that a caller wants measured for one problem. One whose axes the benchmark no longer has is
 * fitted to it: missing values come from the baseline. One that `where` forbids is a skipped row, unless
 * there is a search. */
typedef struct {
    const TrialRecord *trials; /* only `config` and `local_size` are read */
    size_t count;
    bool skips_search; /* with no trials and no baseline either, the problem is left out of the run */
    bool skips_baseline;
    const char *dispute; /* where its configurations are known to disagree, how; else nullptr */
} Shortlist;

/* The problem that a shortlist is for. */
typedef struct {
    Arena *arena; /* lasts as long as the problem is measured */
    const Device *device;
    const ProblemRecord *problem; /* with its hashes */
    const Outline *outline;
} Occasion;

typedef struct {
    Store *store;
    Targets targets;
    Devices devices;
    Effort effort;
    Strings sets; /* NAME=V[,V...] */
    Strategy strategy;
    uint64_t seed;
    size_t most_evaluations; /* 0 leaves it to the effort */
    double budget_s;         /* for each problem; 0 leaves it to the effort */
    Deadlines deadlines;
    const char *label, *selection; /* as in RunRecord */
    const char *dump_folder;       /* or nullptr */
    const RunRecord *resumed;      /* the run to go on with, or nullptr for a new one */
    bool is_quiet;                 /* no lines of progress */

    /* Both may be nullptr. `admits` says which configurations are this run's share. */
    Shortlist (*choose)(void *context, Occasion at);
    bool (*admits)(void *context, const ProblemRecord *problem, Settings config);
    void *context;
} RunSpec;

/* Measures in fresh workers, holding each device's lock meanwhile, and returns the finished run. Where the
 * process exits before that, the run is marked as interrupted. */
const RunRecord *run_execute(const RunSpec *spec, Arena *arena);
/* The same in two halves, for a caller who has more to add before the run is whole. */
RunRecord *run_measure(const RunSpec *spec, Arena *arena);
void run_complete(const RunSpec *spec, RunRecord *run);
