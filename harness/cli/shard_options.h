/* The options of `run` that measure one shard of a split run, or its finals. */
#pragma once

#include "cli/command.h"
#include "run/spec.h"

/* Rows for a table of options. */
// clang-format off
#define SHARD_OPTIONS \
    {"shard", 0, "I/N", "measure only the Ith of N parts of the configurations; I counts from 1"}, \
    {"finals", 0, "RUN[,RUN...]", "measure only the leaders of these shards, as 'clsweep gather' does"}
// clang-format on

/* Restricts the run as --shard or --finals asks. Does nothing without them. */
void shard_options_apply(Args *args, RunSpec *spec);
