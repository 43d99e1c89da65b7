/* Device buffers with a guard zone on each side, which reveals writes out of bounds. Released memory is
 * reused, since the first touch of new memory costs more than a launch. */
#pragma once

#include "worker/session.h"

/* The kernels of device_ops.cl work in whole chunks. The rest of the last chunk is in the guard zone. */
static constexpr int BUFFER_CHUNK_BYTES = 64;

typedef struct {
    cl_mem parent; /* guard zone, contents, guard zone */
    cl_mem handle; /* the contents alone, for a suite's kernel */
    size_t offset_bytes, size_bytes;
    uint32_t guard_word;
} Buffer;

/* Allocates a buffer. Its contents are undefined, and its guard zones are not written yet. Buffers with the
 * same `name` get the same guard word. */
[[nodiscard]] Buffer buffer_new(size_t size_bytes, const char *name);
/* Makes such a buffer inside `parent`, which the caller owns and which has buffer_guarded_bytes() bytes. */
[[nodiscard]] Buffer buffer_within(cl_mem parent, size_t size_bytes, const char *name);
size_t buffer_guarded_bytes(size_t size_bytes);
/* Releases the buffer and sets it to {}. Does nothing if it is {} already. */
void buffer_release(Buffer *buffer);
/* The device memory that unreleased buffers hold. */
uint64_t buffer_bytes_in_use(void);

void buffer_write_guards(const Buffer *buffer);
/* Returns where a guard zone has changed, such as "4 bytes past the end", or nullptr if both are intact. */
[[nodiscard]] const char *buffer_broken_guard(const Buffer *buffer);

/* These functions return when the transfer is complete. */
void buffer_read(const Buffer *buffer, size_t offset_bytes, size_t size_bytes, void *bytes);
void buffer_write(const Buffer *buffer, const void *bytes);
void buffer_copy(const Buffer *to, const Buffer *from);
/* Returns a copy of the whole contents, in the request's arena. */
char *buffer_fetch(const Buffer *buffer);
