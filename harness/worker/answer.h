/* The expected contents of one output, made once for a problem and kept on the device. */
#pragma once

#include "worker/launch.h"

typedef enum {
    ANSWER_WHOLE,   /* the host computed or read every number */
    ANSWER_SAMPLED, /* a kernel made it; the host checked a spread, and decides where another kernel disagrees
                     */
    ANSWER_REFERENCE, /* the reference kernel made it, and the suite gives the host nothing to check by */
} AnswerKind;

typedef struct {
    uint64_t key, problem_key;
    Buffer buffer;
    uint32_t hash; /* of the buffer, by which a stray write into it shows */
    double typical_size;
    AnswerKind kind;
    bool has_vouched;      /* a configuration has passed by it */
    bool has_open_numbers; /* it holds numbers that `expect` did not state */
    bool is_ready;
} Answer;

/* One for each arg of the launcher's stage; NULL where the suite states none. This may launch the reference
 * or the configuration itself, and gives up where the host finds that wrong. */
Answer **answer_prepare(const Launcher *launcher);

void answer_forget(Answer *answer);
void answer_forget_all(void);

/* "first bad index y[17]: got 3, expected 4; 5 of 1024 differ" */
const char *answer_describe_fault(const Arg *arg, uint64_t index, const void *got, const void *want,
                                  const char *how_many);
