/* Finds and describes the difference between an output and its answer. The device compares first, and the
 * host looks only if the device finds a difference. */
#pragma once

#include "worker/answer.h"

typedef struct {
    const Arg *arg; /* nullptr if the output agrees with the answer */
    Answer *answer;
    Mismatches mismatches;
    size_t index;
    /* The kernel wrote numbers for which `expect` gives nil. This is set even if the two agree. */
    bool wrote_unstated;
} Difference;

/* Compares output `index` with `answer`. Sets the reply's `has_corrected_answer` if `expect` corrects a
 * number of the answer that earlier configurations passed against. */
Difference difference_find(const BufferSet *buffers, size_t index, Answer *answer);

/* Returns a text such as "first bad index y[17]: got 3, expected 4; 5 of 1024 differ, by up to 1". With
 * `is_between_peers`, it calls neither side correct. */
const char *difference_text(const Difference *difference, bool is_between_peers);
/* These two suggest an option if the difference looks like a change of order, or like rounding. Otherwise
 * they return nullptr. difference_order_hint needs the output to be still in its buffer. */
const char *difference_order_hint(const BufferSet *buffers, const Difference *difference);
const char *difference_rounding_hint(const Difference *difference);

/* Checks about `most` numbers of a reference kernel's answer against `expect`: both ends, the edges of rows,
 * and random places. Returns a description of the mismatch, or nullptr. */
const char *difference_in_sample(const BufferSet *buffers, size_t index, Answer *answer, double most);
