/* The simulated boards. board.c reports their properties, and limits.c enforces their limits. */
#pragma once

#include "layer.h"

static constexpr int BOARD_MIB = 1024;
static constexpr int BOARD_IMAGE_PIXELS = 65536;

typedef struct {
    const char *key, *name, *version, *c_version;
    cl_uint units[2]; /* of each device; 0 where there is no second */
    size_t most_group_size;
    cl_ulong most_allocation_mib;
    bool has_fp64, is_1_1;
} Board;

void limits_install(cl_icd_dispatch *table, const Board *chosen);
