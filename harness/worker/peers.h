/* The outputs of other configurations, which the request names: a trusted one, or the first of each group
 * that agrees. A worker launches one itself where it does not have its outputs, so any worker can serve any
 * request. */
#pragma once

#include "worker/answer.h"

typedef struct {
    uint64_t key, problem_key, last_request;
    uint64_t layout;  /* as in Stage */
    Answer **answers; /* by the position of the arg among the results that are compared */
    size_t count;
    Arena arena;
} Peer;

/* One for each of the request's peers; nullptr where it cannot run this variant, or memory is short. This
 * plans other configurations, so the request's own must be planned afterwards. */
Peer **peers_prepare(size_t variant, uint32_t poison);

/* Keeps the outputs of the problem itself, on the first poison, as those of the request's own configuration,
 * where there is room. nullptr where not. */
Peer *peers_keep_own(const Stage *stage);

/* One for each arg of the stage, which must have the peer's layout; nullptr where it is not compared. */
Answer **peers_answers(const Peer *peer, const Stage *stage);

/* All but those that this request uses. */
void peers_forget_unused(void);
