/* Keeps the outputs of peers: the other configurations that a request is compared with when the suite states
 * no answer. A peer is the trusted configuration, or the first of a group that agree with each other. A
 * worker that lacks a peer's outputs launches that peer itself, so any worker can serve any request. */
#pragma once

#include "worker/answer.h"

typedef struct {
    uint64_t key, problem_key, last_request;
    uint64_t layout;  /* as in BufferSet */
    Answer **answers; /* one for each result that is compared, in the order of the arguments */
    size_t count;
    Arena arena;
} PeerOutputs;

/* Returns the outputs of each of the request's peers, or nullptr for a peer that cannot run this variant or
 * does not fit in memory. It plans other configurations, so the request's own must be planned afterwards. */
PeerOutputs **peer_outputs_prepare(size_t variant, uint32_t poison);

/* Keeps the current outputs, so that the request's own configuration can serve as a peer later. They must be
 * from variant 0 and the first poison. Does nothing if there is no room. */
void peer_outputs_keep_own(const BufferSet *buffers);

/* Returns the peer's output for each argument, or nullptr for an argument that is not compared. `buffers`
 * must have the peer's layout. */
Answer **peer_outputs_answers(const PeerOutputs *peer, const BufferSet *buffers);

/* Releases the outputs of all peers that the current request does not use. */
void peer_outputs_release_unused(void);
