/* Which devices a filter selects, and what a figure calls them. */
#pragma once

#include "report/choice/selection.h"

typedef struct {
    const Visit **items;
    size_t count;
} VisitList;

typedef struct {
    struct Candidate {
        Subject subject;  /* as yet without run, device and names */
        VisitList visits; /* the preferred first */
    } *items;
    size_t count;
} Candidates;

/* In order of slot. Runs and labels do not narrow a reference. */
Candidates subjects_find(Store *store, Arena *arena, Visits visits, const Filter *filter, bool is_reference);

/* Gives each subject a name that tells it from the others. */
void subjects_name(Selection *selection);

/* "imported" or "reference"; nullptr for what was measured into this database. */
const char *subjects_origin(const Subject *subject);

/* "pthread-Intel(R) Xeon(R) Gold 6248 CPU" is the model "Intel Xeon Gold 6248 CPU", and "Xeon Gold 6248" for
 * short. */
char *subjects_model(Arena *arena, const char *name);
char *subjects_short_name(Arena *arena, const char *name);

/* One sentence for each source of figures that were not measured into this database, among `visits`. */
Strings subjects_credits(Arena *arena, EntryList visits);

/* One of the facts stored with a subject's device, such as "compute_units"; nullptr where it is unknown. */
const Setting *subjects_fact(Arena *arena, const Subject *subject, const char *name);
