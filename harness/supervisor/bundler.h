/* Decides which programs on one device are compiled together as a bundle. A program keeps its bundle, or
 * stays without one, for the whole run, so that the driver can reuse what it compiled. */
#pragma once

#include "search/index_set.h"
#include "supervisor/job.h"

/* Starts as {}. */
typedef struct {
    IndexSet programs;
    Bundle **bundles; /* for each of `programs`, or nullptr */
    size_t count;
    Arena arena;
} Bundler;

/* Puts the jobs' new programs in bundles, if there are enough of them to occupy every worker. */
void bundler_add_jobs(Bundler *bundler, const Job *jobs, size_t count, size_t workers);
void bundler_free(Bundler *bundler);

/* Returns the job's bundle. It is empty for a job that gives a final time or saves its outputs. */
Bundle bundler_for(const Bundler *bundler, const Job *job);
/* Makes each program of this job's bundle build alone from now on. */
void bundler_dissolve(Bundler *bundler, const Job *job);
