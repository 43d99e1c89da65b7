/* The options of `run` that split it, and that end a split one. */
#pragma once

#include "cli/command.h"
#include "run/run.h"

/* Rows for a table of options. */
// clang-format off
#define SHARD_OPTIONS \
    {"shard", 0, "I/N", "measure only the Ith of N shares of the configurations; I counts from 1"}, \
    {"finals", 0, "RUN[,RUN...]", "measure only the leaders of these shards, as 'clsweep gather' does"}
// clang-format on

/* Narrows the campaign as those options ask. */
void shard_options_apply(Args *args, RunSpec *spec);
