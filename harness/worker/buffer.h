/* Device buffers between two guard zones. Their memory is reused, since a first touch costs more than a
 * launch. */
#pragma once

#include "worker/session.h"

/* The harness's own kernels work in whole chunks; the rest of the last one belongs to the guard zone. */
enum { BUFFER_CHUNK_BYTES = 64 };

typedef struct {
    cl_mem parent; /* guard zone, contents, guard zone */
    cl_mem handle; /* the contents alone, for a suite's kernel */
    size_t offset_bytes, size_bytes;
    uint32_t guard_word;
} Buffer;

/* Its contents are undefined, and its guard zones not yet written. Buffers of one `name` get one guard word.
 */
Buffer buffer_new(size_t size_bytes, const char *name);
/* The same within memory of the caller's, which has buffer_guarded_bytes(). */
Buffer buffer_within(cl_mem parent, size_t size_bytes, const char *name);
size_t buffer_guarded_bytes(size_t size_bytes);
/* Does nothing to {}, which it leaves. */
void buffer_release(Buffer *buffer);
/* Held by buffers now. */
uint64_t buffer_bytes_in_use(void);

void buffer_write_guards(const Buffer *buffer);
/* nullptr, or where a guard zone has changed: "4 bytes past the end". */
const char *buffer_broken_guard(const Buffer *buffer);

/* All of these block. */
void buffer_read(const Buffer *buffer, size_t offset_bytes, size_t size_bytes, void *bytes);
void buffer_write(const Buffer *buffer, const void *bytes);
void buffer_copy(const Buffer *to, const Buffer *from);
/* All the contents, in the request's arena. */
char *buffer_fetch(const Buffer *buffer);
