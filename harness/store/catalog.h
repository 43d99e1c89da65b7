/* What a database holds, without the results themselves: its devices, its workloads, and the problems of each
 * device. These queries stay fast however long the history is. */
#pragma once

#include "model/selector.h"
#include "store/store.h"

/* One device in one run. */
typedef struct {
    int64_t run, device; /* Record ids. */
    DeviceNames names;   /* Its `indices` are nullptr unless they were asked for. */
    const char *label;
    RunOrigin origin;
    bool is_by_clsweep; /* It was measured by clsweep, here or elsewhere, and not by another tool. */
} DeviceRun;

typedef struct {
    DeviceRun *items;
    size_t count;
} DeviceRuns;

/* Returns every device of every run: complete runs before the others, and within each the newest first. */
DeviceRuns store_device_runs(Store *store, Arena *arena, bool with_indices);

typedef struct {
    DeviceRecord *items;
    size_t count;
} DeviceRecords;

/* Returns a run's devices in the order in which they were measured, without `facts` and `hardware_id`. */
DeviceRecords store_devices_of_run(Store *store, Arena *arena, int64_t run);

/* One benchmark at one size. All runs share it, whereas a problem belongs to one device of one run. */
typedef struct {
    const char *suite, *benchmark, *size;
} Workload;

typedef struct {
    Workload *items;
    size_t count;
} Workloads;

/* Returns every workload, indexed by id. `suite` is nullptr where an id is unused. */
Workloads store_workloads(Store *store, Arena *arena);
/* Returns 0 if `workload` is nullptr or is not stored. */
int64_t store_workload_id(Store *store, const Workload *workload);

/* Calls `found` with the ids of each problem of a device record and of its workload, in order of workload. */
void store_each_problem(Store *store, int64_t device,
                        void (*found)(void *context, int64_t problem, size_t workload), void *context);
