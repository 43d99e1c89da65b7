/* The right contents of one output, made once for a problem and kept on the device. */
#pragma once

#include "worker/compare.h"
#include "worker/launch.h"

typedef enum {
    ANSWER_WHOLE,         /* the host computed or read every number */
    ANSWER_REFERENCE,     /* the reference kernel made it */
    ANSWER_CONFIGURATION, /* a configuration made it; see peers.h */
} AnswerKind;

typedef struct {
    const Arg *arg; /* its type may be another than that of the output that is compared with it */
    Buffer buffer;
    uint32_t hash; /* of the buffer, by which a stray write into it shows */
    AnswerKind kind;
    /* `expect` decides wherever an output differs from it: a kernel made it, or `expect` left numbers open.
     */
    bool asks_host;
    bool has_vouched; /* a configuration has passed by it */
    bool has_floors;  /* they are worked out only once they are needed */
    Floors floors;
} Answer;

/* One for each arg of the launcher's stage; nullptr where neither `expect` nor `reference` gives one. This
 * may launch the reference, and gives up where that is wrong. What only a kernel states holds `poison` where
 * it wrote nothing. */
Answer **answer_prepare(const Launcher *launcher, uint32_t poison);

/* A copy of the stage's result `index`, as it is now. */
Answer answer_from_output(const Stage *stage, size_t index, AnswerKind kind);

void answer_forget_all(void);
