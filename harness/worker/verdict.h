/* Whether a configuration's outputs are right. */
#pragma once

#include "worker/launch.h"

/* Poisons the outputs, launches once, and compares them whole. Gives up where they are wrong; otherwise sets
 * the reply's status, `checked` and `metrics`, and returns that launch's timing. */
Timing verdict_reach(const Launcher *launcher);
