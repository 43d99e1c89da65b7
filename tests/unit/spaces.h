/* Spaces for the tests of search/. */
#pragma once

#include "base/memory.h"
#include "search/rng.h"
#include "search/space.h"

/* Returns an axis with the values 1 to `count`. */
static inline Axis counting_axis(Arena *arena, size_t position, size_t count) {
    Setting *values = ARENA_NEW(arena, Setting, count);
    const char *name = arena_format(arena, "axis%zu", position);
    for (size_t i = 0; i < count; i++)
        values[i] = (Setting){name, arena_format(arena, "%zu", i + 1), (double)i + 1, false};
    return (Axis){.name = name, .values = values, .count = count, .forces_build = true};
}

/* Each axis has from `fewest` to `most` values. */
static inline Space random_space(Arena *arena, Rng *rng, size_t axis_count, size_t fewest, size_t most) {
    Axis *axes = ARENA_NEW(arena, Axis, axis_count);
    for (size_t i = 0; i < axis_count; i++)
        axes[i] = counting_axis(arena, i, fewest + (size_t)rng_below(rng, most - fewest + 1));
    return (Space){.axes = axes, .axis_count = axis_count};
}
