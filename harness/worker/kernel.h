/* Enqueues one kernel launch: checks that it fits the kernel, sets its arguments, and explains a refusal. */
#pragma once

#include "worker/buffer_set.h"
#include "worker/program.h"

/* Returns the step with the kernel's reqd_work_group_size in place of "auto". Aborts the request if the
 * step's arguments or local size do not fit the kernel. */
Step kernel_fit(const Program *program, const Plan *plan, const Step *step);

/* Aborts the request, naming the field, if the device lays out a struct differently from the suite. */
void kernel_check_layout(Program *program, const Plan *plan);

/* Enqueues the launch and returns its event, which the caller releases. `offset` may be nullptr. */
[[nodiscard]] cl_event kernel_enqueue(const Program *program, const BufferSet *buffers, const Step *step,
                                      const uint64_t *offset);

/* Returns a text such as "16x16", in the request's arena. */
const char *kernel_extents_text(const uint64_t *extents, size_t dimensions);
