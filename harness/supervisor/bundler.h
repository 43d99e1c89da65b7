/* Which programs of a run on one device are built together. A program keeps its bundle, or stays without one,
 * so that what the driver has compiled for it serves again. */
#pragma once

#include "search/index_set.h"
#include "supervisor/worker_pool.h"

/* Starts as {}. */
typedef struct {
    IndexSet programs;
    Bundle **bundles; /* for each of `programs`, or nullptr */
    size_t count;
    Arena arena;
} Bundler;

/* Bundles the programs that are new, where there are enough of them for every worker. */
void bundler_take(Bundler *bundler, const Job *jobs, size_t count, size_t workers);
void bundler_free(Bundler *bundler);

/* The bundle for this job; an empty one for a job that reports a final figure or output. */
Bundle bundler_for(const Bundler *bundler, const Job *job);
/* From now on, the programs in this job's bundle are each built alone. */
void bundler_dissolve(Bundler *bundler, const Job *job);
