/* The specification of a run: what to measure, on which devices, how thoroughly, and where to store it. */
#pragma once

#include "search/search.h"
#include "store/store.h"
#include "suite/targets.h"
#include "supervisor/process.h"

/* The problem that is about to be measured, as RunSpec's `choose_configs` sees it. */
typedef struct {
    Arena *arena; /* lasts as long as the problem is measured */
    const Device *device;
    const ProblemRecord *problem; /* its hashes are filled in */
    const BenchmarkDefinition *definition;
} ProblemContext;

/* Configurations that the caller wants measured for one problem. Where a configuration lacks a value for one
 * of the benchmark's axes, it gets the baseline's. A configuration that `where` forbids is stored as skipped,
 * or left out if there is also a search. With no trials, no search and no baseline, the problem is left out
 * of the run. */
typedef struct {
    const TrialRecord *trials; /* only `config` and `local_size` are read */
    size_t count;
    bool skips_search, skips_baseline;
    const char *dispute; /* how the problem's outputs are already known to disagree, or nullptr */
} ChosenConfigs;

/* The callbacks through which a run reports its progress. All must be set. Work is in an arbitrary unit. */
typedef struct {
    void (*start)(double total_work);
    void (*begin_benchmark)(const char *title); /* `title` lasts until `stop` */
    void (*begin_problem)(double work);         /* the previous problem is done */
    void (*update)(double fraction);            /* how much of the current problem is done, from 0 to 1 */
    void (*stop)(void);                         /* may be called more than once */
} ProgressCallbacks;

typedef struct {
    Store *store;
    Targets targets;
    Devices devices;
    Effort effort;
    Strings sets; /* NAME=V[,V...] */
    Strategy strategy;
    uint64_t seed;
    size_t most_evaluations; /* 0 means the effort's limit */
    double budget_s;         /* for each problem; 0 means the effort's limit */
    Deadlines deadlines;
    const char *label, *selection;     /* as in RunRecord; only a scratch run has no selection */
    const char *dump_folder;           /* or nullptr */
    const RunRecord *resumed;          /* the run to continue, or nullptr for a new one */
    bool is_quiet;                     /* suppresses `progress`, and the notes that only report progress */
    const ProgressCallbacks *progress; /* or nullptr */

    /* Both may be nullptr. Without `choose_configs`, each problem gets its baseline and a search. With
     * `is_in_shard`, only the configurations that it accepts are measured. */
    ChosenConfigs (*choose_configs)(void *context, ProblemContext current);
    bool (*is_in_shard)(void *context, const ProblemRecord *problem, Settings config);
    void *context;
} RunSpec;

/* Returns the callbacks to report to. For a run that shows no progress, they do nothing. */
const ProgressCallbacks *run_spec_progress(const RunSpec *spec);

/* Returns the specification of a scratch run: a quiet run in a new in-memory store, which measures what
 * `choose_configs` picks on behalf of `parent`. The caller copies the results and closes that store. */
[[nodiscard]] RunSpec run_spec_open_scratch(const RunSpec *parent, Devices devices,
                                            ChosenConfigs (*choose_configs)(void *, ProblemContext),
                                            void *context);
bool run_spec_is_scratch(const RunSpec *spec);
