/* What is noted beside the results of a run: the machine's conditions, which series were measured again, and
 * which findings the user accepted. */
#pragma once

#include "store/catalog.h"

/* A condition is a fact about the machine or the user's kernels, such as "governor" or "commit". */
void store_put_condition(Store *store, int64_t run, const char *name, const char *value);
/* Returns a run's conditions in order of name. Only `name` and `text` are filled in. */
Settings store_conditions(Store *store, Arena *arena, int64_t run);

/* Notes that a suspect series was measured again in fresh workers. */
void store_add_recheck(Store *store, int64_t run, const char *device_id, const Workload *workload);
/* Returns the ids of the workloads that were measured again on a device record. */
Ids store_rechecked_workloads(Store *store, Arena *arena, int64_t device);

/* Notes that the user accepted a series as it stood after `run`. A nullptr workload means the whole device.
 */
void store_add_acceptance(Store *store, int64_t run, const char *device_id, const Workload *workload,
                          const char *reason);

/* An acceptance as a report shows it. */
typedef struct {
    const char *device, *reason;
    Workload workload; /* Its names are nullptr for a whole device. */
} Acceptance;

/* Returns the acceptances of a run. If a whole device was accepted, those of its series are left out. */
Acceptance *store_acceptances(Store *store, Arena *arena, int64_t run, size_t *count);

/* An acceptance as the replay of a history needs it. */
typedef struct {
    const char *device_id;
    size_t workload; /* An id, or 0 for the whole device. */
} AcceptanceKey;

/* Returns every acceptance of a run, with those of whole devices last. */
AcceptanceKey *store_acceptance_keys(Store *store, Arena *arena, int64_t run, size_t *count);
