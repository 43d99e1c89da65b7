/* Makes the answers of the current problem, from `expect`, a file or the reference kernel, and keeps them for
 * the next configuration. */
#pragma once

#include "worker/answer.h"
#include "worker/launch.h"

/* Returns the answer for each argument of the launcher's plan, or nullptr for an argument that neither
 * `expect` nor `reference` covers. It may launch the reference kernel, and aborts the request if that kernel
 * is wrong. An answer that comes only from a kernel holds `poison` wherever the kernel wrote nothing. */
Answer **answer_table_prepare(const Launcher *launcher, uint32_t poison);

/* Releases all answers. They are made again when needed. */
void answer_table_clear(void);
