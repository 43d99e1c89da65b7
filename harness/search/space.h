/* The space of configurations of one problem. They are numbered and never listed: an index is a mixed-radix
 * number with one digit for each axis, and the last axis changes fastest. */
#pragma once

#include "model/records.h"

static constexpr size_t SPACE_MOST_AXES = 64;

typedef struct {
    const char *name;
    const Setting *values;
    size_t count;      /* at least 1 */
    bool forces_build; /* such axes come first, so that the launches of one program are neighbours */
} Axis;

/* Returns the position of that value on the axis, or `axis->count` where it is absent. Fractions match by
 * value, so 0.5 finds 0.50. */
size_t axis_find(const Axis *axis, const Setting *wanted);

typedef struct {
    const Axis *axes;
    size_t axis_count;
    /* The suite's constraints, which take a few microseconds a call. nullptr allows everything. */
    bool (*allows)(void *context, uint64_t index);
    void *context;
} Space;

/* The number of configurations before constraints. The suite reader keeps it below 2^63. */
uint64_t space_size(const Space *space);
bool space_allows(const Space *space, uint64_t index);

/* These convert between an index and its digits, which are the positions of its values on their axes. */
void space_digits(const Space *space, uint64_t index, size_t *digits);
uint64_t space_index(const Space *space, const size_t *digits);
/* Writes one value for each axis. */
void space_values(const Space *space, uint64_t index, Setting *values);
/* Finds the index of `config`, without applying the constraints. Returns false where it is not in the space.
 */
[[nodiscard]] bool space_find(const Space *space, Settings config, uint64_t *index);
