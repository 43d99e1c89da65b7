/* Whole-buffer work, done on the device by bulk.cl. */
#pragma once

#include "worker/buffer.h"

/* Builds the kernels now, rather than at their first use. */
void bulk_prepare(void);

/* These two write the guard zones as well. bulk_generate returns false for data that only the host can make.
 */
void bulk_fill(const Buffer *buffer, uint32_t word);
bool bulk_generate(const Buffer *buffer, const Arg *arg, const Data *data);

uint32_t bulk_hash(const Buffer *buffer);

/* True where every number has the same bits or is within the tolerance, which has no floor. After false, the
 * host must look: not every type's tolerance is applied here. With `wants_finite`, a float or double that
 * is not finite counts as a difference, whatever its bits. */
bool bulk_agree(const Buffer *got, const Buffer *want, const Type *type, Tolerance tolerance,
                bool wants_finite);

/* Enqueues one work-item that takes `count` dependent steps. */
cl_event bulk_work(uint64_t count);
