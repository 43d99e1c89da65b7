/* The configurations of one problem. They are numbered, never listed: an index is a mixed-radix number with
 * one digit an axis, and the last axis turns fastest. */
#pragma once

#include "model/records.h"

enum { SPACE_MOST_AXES = 64 };

typedef struct {
    const char *name;
    const Setting *values;
    size_t count;      /* at least 1 */
    bool forces_build; /* such axes come first, so that the launches of one program are neighbours */
} Axis;

/* The position of that value, however a fraction is spelt; the axis's count where it has none. */
size_t axis_find(const Axis *axis, const Setting *wanted);

typedef struct {
    const Axis *axes;
    size_t axis_count;
    /* The suite's constraints, a few microseconds a call. nullptr allows everything. */
    bool (*allows)(void *context, uint64_t index);
    void *context;
} Space;

/* Before constraints. The suite reader keeps it below 2^63. */
uint64_t space_size(const Space *space);
bool space_allows(const Space *space, uint64_t index);

void space_digits(const Space *space, uint64_t index, size_t *digits);
uint64_t space_index(const Space *space, const size_t *digits);
/* Writes one value for each axis. */
void space_values(const Space *space, uint64_t index, Setting *values);
/* False where `config` is not in the space. */
bool space_find(const Space *space, Settings config, uint64_t *index);
