/* Where the suite states no answer, the candidates' outputs are compared with each other. This module sorts
 * the candidates into groups with equal outputs. Wrong variants often agree, and are often the fastest, so a
 * majority proves nothing: unless one configuration is trusted, any difference is a dispute. */
#pragma once

#include "run/sweep_state.h"

/* Records the group that the reply puts the candidate in, and the first dispute. May change the reply's
 * status to `disputed`. */
void agreement_record(Sweep *sweep, Candidate *candidate, const Plan *plan, Reply *reply);

/* The number of groups that gave an output. Without a dispute, it exceeds 1 only where the groups' arrays
 * differ in length or data, so that they could not be compared. */
size_t agreement_count_groups_with_output(const Agreement *agreement);
