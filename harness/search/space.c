#include "search/space.h"

#include <math.h>
#include <string.h>

#include "model/settings.h"

uint64_t space_size(const Space *space) {
    uint64_t size = 1;
    for (size_t axis = 0; axis < space->axis_count; axis++)
        size *= space->axes[axis].count;
    return size;
}

bool space_allows(const Space *space, uint64_t index) {
    return !space->allows || space->allows(space->context, index);
}

void space_digits(const Space *space, uint64_t index, size_t *digits) {
    for (size_t axis = space->axis_count; axis-- > 0;) {
        digits[axis] = (size_t)(index % space->axes[axis].count);
        index /= space->axes[axis].count;
    }
}

uint64_t space_index(const Space *space, const size_t *digits) {
    uint64_t index = 0;
    for (size_t axis = 0; axis < space->axis_count; axis++)
        index = index * space->axes[axis].count + digits[axis];
    return index;
}

void space_values(const Space *space, uint64_t index, Setting *values) {
    size_t digits[SPACE_MOST_AXES];
    space_digits(space, index, digits);
    for (size_t axis = 0; axis < space->axis_count; axis++)
        values[axis] = space->axes[axis].values[digits[axis]];
}

/* Integers are compared as text, because a double cannot tell the largest ones apart. */
size_t axis_find(const Axis *axis, const Setting *wanted) {
    double fraction = strchr(wanted->text, '.') ? wanted->number : (double)NAN;
    size_t digit = 0;
    while (digit < axis->count && axis->values[digit].number != fraction &&
           !text_equal(axis->values[digit].text, wanted->text))
        digit++;
    return digit;
}

bool space_find(const Space *space, Settings config, uint64_t *index) {
    size_t digits[SPACE_MOST_AXES] = {};
    for (size_t i = 0; i < space->axis_count; i++) {
        const Axis *axis = &space->axes[i];
        const Setting *wanted = settings_find(config, axis->name);
        if (!wanted || (digits[i] = axis_find(axis, wanted)) == axis->count)
            return false;
    }
    *index = space_index(space, digits);
    return true;
}
