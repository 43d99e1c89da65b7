/* For the files of campaign/ alone: the configurations of one problem on one device, competing. */
#pragma once

#include "run/run.h"
#include "run/usage.h"
#include "supervisor/worker_pool.h"

/* What an effort level stands for. */
typedef struct {
    size_t small_space, most_evaluations; /* see SearchRule */
    double search_s;                      /* for a space that is not measured whole */
    size_t most_samples;                  /* of one configuration in the search */
    size_t most_leaders, most_rounds;     /* of the confirmation */
    double confirm_s;
} EffortRule;
extern const EffortRule effort_rules[3];

typedef struct {
    Settings config; /* with the local size, where that is an axis */
    TrialRecord record;
    Settings metrics, shares; /* as in Reply */
    const char *skip;         /* why it cannot even be planned, or nullptr */
    bool is_given;            /* by the caller, who so wants it measured with care */
    bool is_confirmed;
    bool lacks_feature; /* that is why it was skipped */
    size_t group;       /* the number, from 1, of the peer whose output it has; else 0 */
} Entry;

/* Where no answer is stated, each configuration's outputs are compared with those of these peers. */
typedef struct {
    /* The trusted configuration; else the first of each group that agrees. */
    Settings peers[PROTOCOL_MOST_PEERS];
    const char *effects[PROTOCOL_MOST_PEERS]; /* as in Reply */
    const char
        *differences[PROTOCOL_MOST_PEERS]; /* from the group `rivals`; nullptr for the first of its layout */
    size_t rivals[PROTOCOL_MOST_PEERS];
    size_t count;
    bool is_trusted;
    const char *broken_trust; /* why the trusted configuration can check nothing, or nullptr */
    const char *dispute;      /* the first difference that nothing settles, or nullptr */
} Agreement;

typedef struct {
    const char *path;
    uint64_t stamp; /* as it was when it was hashed */
} DataFile;

typedef struct {
    const RunSpec *spec;
    const Device *device;
    WorkerPool *workers;
    int64_t run, device_row, first_worker;
    const SuiteFile *file;
    Suite *suite;
    const Outline *outline;
    const char *benchmark;
    Settings size;
    Usage *usage;

    Arena arena;
    ProblemRecord problem;
    Entry **entries;
    size_t entry_count;
    const Entry *leader; /* the fastest of the search, or nullptr */
    Agreement agreement;
    DataFile *data_files;
    size_t data_file_count;
    double deadline_s; /* of --budget, by host_now_s; else infinite */
} Contest;

/* Needs the fields above `arena`. Measures the problem, marks its winner, and frees the rest. */
void contest_run(Contest *contest);

/* entry.c: one configuration. */
Point entry_point(const Contest *contest, Settings config);
/* Gives a new entry the names that the database holds it by. The job's plan lives in `arena`. */
Job entry_name(Contest *contest, Arena *arena, Entry *entry);
/* The configuration of a stored trial; values that it lacks come from `baseline`. */
Settings entry_config_of(Contest *contest, Settings baseline, const TrialRecord *trial);
Job entry_job(Contest *contest, Arena *arena, const Entry *entry);
/* Has a worker serve the job, with the peers as they are now. */
Reply entry_serve(Contest *contest, Arena *arena, Entry *entry, Job *job);
/* Checks and samples it for the search, and stores it. Returns whether earlier entries must be checked again.
 */
bool entry_measure(Contest *contest, Entry *entry, Job *job);
/* Sets its figures from `times_ns`, which gets sorted. */
void entry_summarize(Contest *contest, Entry *entry, double *times_ns, size_t count);
void entry_fail(Contest *contest, Entry *entry, Status status, const char *message);
void entry_add_doubt(Contest *contest, Entry *entry, const char *mark, const char *sentence);
void entry_store(Contest *contest, Entry *entry);
bool entry_has_time(const Entry *entry);
/* Brings the contest's leader up to date with the entry's figure. */
void entry_rank(Contest *contest, const Entry *entry);

/* baseline.c: the configuration that gains are measured against, which the space need not hold. */
Settings baseline_config(Contest *contest, const Space *space);

/* The first configuration that has the values of `trust`. */
Settings baseline_trusted(Contest *contest, const Space *space);

/* identity.c: gives the problem its hashes, its inputs and its footprint, from the baseline's plan. */
void identity_describe(Contest *contest, const Plan *plan);
/* Fails with EXIT_USAGE where one of its data files has changed since. */
void identity_require_same_data(const Contest *contest);

/* agreement.c: takes in how a reply compares with the peers, and may change its status. */
void agreement_note(Contest *contest, Entry *entry, const Plan *plan, Reply *reply);
/* Where configurations disagree and nothing says which is right, marks all as `disputed`. */
void agreement_settle(Contest *contest);

/* dispute.c: the groups, how they differ, and the flags that settle it. */
const char *dispute_text(Contest *contest);

/* confirm.c: measures the leaders again, interleaved, and marks the winner and its ties. */
void confirm_leaders(Contest *contest);
