/* An output against its answer: on the device where they agree, and on the host to say how they do not. */
#pragma once

#include "worker/answer.h"

typedef struct {
    const Arg *arg; /* nullptr where they agree */
    Answer *answer;
    Faults faults;
    size_t index;
    bool wrote_unstated; /* it wrote numbers that `expect` leaves open; this is set also where they agree */
} Difference;

/* Sets the reply's `revokes` where the host overrules a number by which others have passed. */
Difference difference_find(const Stage *stage, size_t index, Answer *answer);

/* "first bad index y[17]: got 3, expected 4; 5 of 1024 differ, by up to 1". Where `is_between_peers`, neither
 * side is called right. */
const char *difference_text(const Difference *difference, bool is_between_peers);
/* The flag that would settle it, where it looks like that; else nullptr. The first needs the output still in
 * place. */
const char *difference_order_hint(const Stage *stage, const Difference *difference);
const char *difference_rounding_hint(const Difference *difference);

/* Checks up to `most` numbers of a kernel's answer by `expect`: both ends, the edges of rows, and random
 * places. Returns nullptr, or the text of the fault. */
const char *difference_in_sample(const Stage *stage, size_t index, Answer *answer, double most);
