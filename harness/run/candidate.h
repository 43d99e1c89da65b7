/* Plans, measures and stores one configuration of a sweep. */
#pragma once

#include "run/sweep_state.h"

/* The sweep's benchmark and size with this configuration. */
Point candidate_point(const Sweep *sweep, Settings config);
/* The configuration of a stored trial. Values that the trial lacks come from `baseline`. */
Settings candidate_config_of_trial(Sweep *sweep, Settings baseline, const TrialRecord *trial);
bool candidate_has_time(const Candidate *candidate);

/* Returns a job that checks the candidate. The job's plan is allocated in `arena`. */
Job candidate_job(Sweep *sweep, Arena *arena, const Candidate *candidate);
/* As candidate_job(), for a new candidate. Also fills in the fields that identify it in the database. */
Job candidate_init(Sweep *sweep, Arena *arena, Candidate *candidate);

/* Has the measuring worker run the job, comparing its outputs with the sweep's current peers. */
Reply candidate_run_job(Sweep *sweep, Arena *arena, Candidate *candidate, Job *job);
/* Checks the candidate, takes the search's few samples, and stores the result. Returns true if the reference
 * answer was corrected meanwhile, so that earlier candidates must be checked again. */
[[nodiscard]] bool candidate_measure(Sweep *sweep, Candidate *candidate, Job *job);

/* Sets the candidate's median, interval and metrics. Sorts `times_ns` in place. */
void candidate_set_times(Sweep *sweep, Candidate *candidate, double *times_ns, size_t count);
/* Sets the candidate's status and message, and clears its times, metrics and doubts. */
void candidate_reset(Sweep *sweep, Candidate *candidate, Status status, const char *message);
/* Updates `sweep->fastest` after the candidate's time has changed. */
void candidate_update_fastest(Sweep *sweep, const Candidate *candidate);

void candidate_store(Sweep *sweep, Candidate *candidate);
/* Stores the reply's times for a stored candidate. `phase` is as in SampleSet. */
void candidate_store_samples(Sweep *sweep, const Candidate *candidate, const char *phase, const Reply *reply);
