/* For the files of campaign/ alone: the configurations of one problem on one device, competing. */
#pragma once

#include "campaign/campaign.h"
#include "campaign/usage.h"
#include "worker/crew.h"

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
    const char *skip;         /* why it cannot even be planned, or NULL */
    bool is_given;            /* by the caller, who so wants it measured with care */
    bool is_confirmed;
    int64_t worker; /* that checked it last; 0 where an interrupted run did */
} Entry;

typedef struct {
    const Campaign *campaign;
    const Device *device;
    Crew *crew;
    int64_t device_row, first_worker;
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
    const Entry *leader; /* the fastest of the search, or NULL */
    double deadline_s;   /* of --budget, by host_now_s; else infinite */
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
/* Checks and samples it for the search, and stores it. Returns whether earlier entries must be checked again.
 */
bool entry_measure(Contest *contest, Entry *entry, Job *job);
/* Sets its figures from `times_ns`, which gets sorted. */
void entry_summarize(Contest *contest, Entry *entry, double *times_ns, size_t count);
void entry_fail(Contest *contest, Entry *entry, Status status, const char *message);
void entry_store(Contest *contest, Entry *entry);
bool entry_has_time(const Entry *entry);
/* Brings the contest's leader up to date with the entry's figure. */
void entry_rank(Contest *contest, const Entry *entry);

/* baseline.c: the configuration that gains are measured against, which the space need not hold. */
Settings baseline_config(Contest *contest, const Space *space);

/* identity.c: gives the problem its hashes and its footprint, from the baseline's plan. */
void identity_describe(Contest *contest, const Plan *plan);

/* recheck.c: the host has overruled the answer that the entries passed by. */
void recheck_all(Contest *contest);
/* Compares entries that were checked against each other in different workers. */
void recheck_across_workers(Contest *contest);

/* ballot.c: where no answer is stated, fails the entries that disagree with most of the others. */
void ballot_count(Contest *contest);

/* confirm.c: measures the leaders again, interleaved, and marks the winner and its ties. */
void confirm_leaders(Contest *contest);
