/* Whether a configuration's outputs are right. */
#pragma once

#include "worker/peers.h"

/* Poisons the outputs, launches, and compares them whole with the answers and with `peers`, which are from
 * peers_prepare(). Gives up where they fail; otherwise sets the reply's status, `checked`, `group`, `doubts`,
 * `digest` and `metrics`, and returns the launch's timing. */
Timing verdict_reach(const Launcher *launcher, Peer *const *peers, uint32_t poison);
