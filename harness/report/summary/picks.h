/* Chosen configurations, written for programs: as JSON, or as a C header. */
#pragma once

#include "base/text.h"
#include "store/read.h"

typedef struct {
    const Result *result;
    Results trials;          /* of its problem, for the winner, the ties and the baseline */
    const char *device_name; /* short, and unlike that of any other device among the picks */
    bool is_common;          /* it stands for all its benchmark's devices and sizes */
} Pick;

typedef struct {
    Store *store;
    Pick *items;
    size_t count;
} Picks;

void picks_write_json(Text *text, Picks picks);

/* A macro is named by `prefix`, by whatever tells its pick from the others, and by its axis. */
void picks_write_header(Text *text, Picks picks, const char *prefix);
