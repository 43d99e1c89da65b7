/* An answer: the correct contents of one output array, in a buffer on the device. */
#pragma once

#include "worker/buffer_set.h"
#include "worker/compare.h"

typedef enum : uint8_t {
    ANSWER_WHOLE,         /* the host computed or read every number */
    ANSWER_REFERENCE,     /* the reference kernel made it */
    ANSWER_CONFIGURATION, /* another configuration made it; see peer_outputs.h */
} AnswerKind;

typedef struct {
    const Arg *arg; /* its number type may differ from the output's */
    Buffer buffer;
    uint32_t hash; /* of the buffer, to detect a stray write into it */
    AnswerKind kind;
    /* Whether `expect` is asked about each number at which an output differs from this answer. That is needed
     * if a kernel made the answer, or if `expect` gave nil for some numbers. */
    bool defers_to_expect;
    bool has_passed_a_check; /* a configuration has passed its check against this answer */
    bool has_floors;         /* the floors are computed only when first needed */
    ToleranceFloors floors;
} Answer;

/* Makes an answer from a copy of output `index` as it is now. The caller releases its buffer. */
[[nodiscard]] Answer answer_from_output(const BufferSet *buffers, size_t index, AnswerKind kind);

/* Writes the guard zones of the answer's buffer and records its hash. Call it once the buffer is filled. */
void answer_seal(Answer *answer);
