/* Operations on whole buffers that run on the device: fill, generate, hash and compare. The kernels are in
 * device_ops.cl. */
#pragma once

#include "worker/buffer.h"

/* Builds the kernels now, rather than at their first use. */
void device_ops_build(void);

/* These two also write the guard zones. device_ops_generate returns false, and does nothing, for data that
 * only the host can make. */
void device_ops_fill(const Buffer *buffer, uint32_t word);
[[nodiscard]] bool device_ops_generate(const Buffer *buffer, const Arg *arg, const DataSource *data);

uint32_t device_ops_hash(const Buffer *buffer);

/* Returns true if every pair of numbers has the same bits or is within `tolerance`, which must have no floor.
 * After false, the host must compare too, because the device does not apply the tolerance to every type. With
 * `wants_finite`, a float or double that is not finite always counts as a difference. */
bool device_ops_agree(const Buffer *got, const Buffer *want, const ElementType *type, Tolerance tolerance,
                      bool wants_finite);

/* Enqueues one work-item that takes `count` dependent steps. The caller releases the event. */
[[nodiscard]] cl_event device_ops_enqueue_work(uint64_t count);
