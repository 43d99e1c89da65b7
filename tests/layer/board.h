/* The simulated board: board.c has what it says of itself, and limits.c holds programs to that. */
#pragma once

#include "layer.h"

enum { BOARD_MIB = 1024, BOARD_IMAGE_PIXELS = 65536 };

typedef struct {
    const char *key, *name, *version, *c_version;
    cl_uint units[2]; /* of each device; 0 where there is no second */
    size_t most_group_size;
    cl_ulong most_allocation_mib;
    bool has_fp64, is_1_1;
} Board;

void limits_install(cl_icd_dispatch *table, const Board *chosen);
