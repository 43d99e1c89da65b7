/* Decides whether a configuration's outputs are correct. */
#pragma once

#include "worker/launch.h"
#include "worker/peer_outputs.h"

/* Poisons the outputs, launches, and compares every number with the answers and with `peers`, which come from
 * peer_outputs_prepare(). Aborts the request if the outputs fail. Otherwise it sets the reply's status,
 * `checked`, `group`, `doubts`, `digest` and `metrics`, and returns the launch's timing. */
Timing check_outputs(const Launcher *launcher, PeerOutputs *const *peers, uint32_t poison);
