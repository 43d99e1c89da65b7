/* One kernel launch: whether it fits, its arguments, and what a refusal means. */
#pragma once

#include "worker/program.h"
#include "worker/stage.h"

/* Gives up where the step cannot run. Returns it with reqd_work_group_size in place of "auto". */
Step kernel_fit(const Program *program, const Plan *plan, const Step *step);

/* Gives up, naming the field, where the device lays out one of the plan's structs otherwise. */
void kernel_check_layout(Program *program, const Plan *plan);

/* `offset` may be nullptr. */
cl_event kernel_enqueue(const Program *program, const Stage *stage, const Step *step, const uint64_t *offset);

/* "16x16", in the request's arena. */
const char *kernel_extents_text(const uint64_t *extents, size_t dimensions);
