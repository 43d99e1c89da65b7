#include "worker/buffer.h"

#include <string.h>

#include "base/hash.h"
#include "worker/event.h"

static constexpr int GUARD_BYTES = 4096;
static constexpr int MOST_BLOCKS = 2048;

typedef struct {
    cl_mem handle;
    size_t size_bytes;
    bool is_busy;
} MemoryBlock;

static MemoryBlock blocks[MOST_BLOCKS];
static size_t block_count;

static uint64_t bytes_held(bool only_busy) {
    uint64_t total = 0;
    for (size_t i = 0; i < block_count; i++)
        total += blocks[i].is_busy || !only_busy ? blocks[i].size_bytes : 0;
    return total;
}

uint64_t buffer_bytes_in_use(void) {
    return bytes_held(true);
}

static void free_idle_blocks(void) {
    for (size_t i = block_count; i-- > 0;) {
        if (!blocks[i].is_busy) {
            cl.ReleaseMemObject(blocks[i].handle);
            blocks[i] = blocks[--block_count];
        }
    }
}

static MemoryBlock *find_or_create_block(size_t size_bytes) {
    for (MemoryBlock *block = blocks; block < blocks + block_count; block++)
        if (!block->is_busy && block->size_bytes >= size_bytes &&
            block->size_bytes - size_bytes <= size_bytes / 8)
            return block;
    /* Idle blocks may add up to what a sweep from cache sizes to memory sizes leaves behind. */
    uint64_t idle_bytes = bytes_held(false) - bytes_held(true);
    if (bytes_held(false) + size_bytes > (uint64_t)session.device.usable_bytes ||
        idle_bytes > 8 * (uint64_t)session.device.uncached_bytes || block_count >= MOST_BLOCKS / 4)
        free_idle_blocks();
    cl_int code = block_count == MOST_BLOCKS ? CL_OUT_OF_HOST_MEMORY : CL_SUCCESS;
    cl_mem handle =
        code ? nullptr : cl.CreateBuffer(session.context, CL_MEM_READ_WRITE, size_bytes, nullptr, &code);
    session_require(code, "clCreateBuffer");
    blocks[block_count] = (MemoryBlock){handle, size_bytes, false};
    return &blocks[block_count++];
}

static size_t front_guard_bytes(void) {
    size_t alignment_bytes = (size_t)session.device.alignment_bits / 8;
    return alignment_bytes > GUARD_BYTES ? alignment_bytes : GUARD_BYTES;
}

size_t buffer_guarded_bytes(size_t size_bytes) {
    return front_guard_bytes() + size_bytes + GUARD_BYTES;
}

Buffer buffer_within(cl_mem parent, size_t size_bytes, const char *name) {
    cl_buffer_region region = {front_guard_bytes(), size_bytes};
    cl_int code;
    cl_mem handle =
        cl.CreateSubBuffer(parent, CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION, &region, &code);
    session_require(code, "clCreateSubBuffer");
    /* The guard word is a signalling NaN, which any arithmetic changes. It differs from array to array, so
     * that copying one guard zone over another is detected too. */
    uint32_t guard_word = 0x7FA00101U | ((uint32_t)hash_text(0, name) & 0xFFFFF);
    return (Buffer){parent, handle, region.origin, size_bytes, guard_word};
}

Buffer buffer_new(size_t size_bytes, const char *name) {
    MemoryBlock *block = find_or_create_block(buffer_guarded_bytes(size_bytes));
    Buffer buffer = buffer_within(block->handle, size_bytes, name);
    block->is_busy = true;
    return buffer;
}

void buffer_release(Buffer *buffer) {
    if (!buffer->handle)
        return;
    cl.ReleaseMemObject(buffer->handle);
    for (size_t i = 0; i < block_count; i++)
        blocks[i].is_busy &= blocks[i].handle != buffer->parent;
    *buffer = (Buffer){};
}

typedef struct {
    size_t offset_bytes;
    const char *pattern;
} Guard;

static Guard guard_of(const Buffer *buffer, bool is_after) {
    uint32_t *words = ARENA_NEW(&session.arena, uint32_t, GUARD_BYTES / 4 + 1);
    for (size_t i = 0; i <= GUARD_BYTES / 4; i++)
        words[i] = buffer->guard_word;
    size_t offset_bytes =
        is_after ? buffer->offset_bytes + buffer->size_bytes : buffer->offset_bytes - GUARD_BYTES;
    return (Guard){offset_bytes, (const char *)words + offset_bytes % 4};
}

void buffer_write_guards(const Buffer *buffer) {
    for (int is_after = 0; is_after <= 1; is_after++) {
        Guard guard = guard_of(buffer, is_after);
        session_require(cl.EnqueueWriteBuffer(session.queue, buffer->parent, CL_TRUE, guard.offset_bytes,
                                              GUARD_BYTES, guard.pattern, 0, nullptr, nullptr),
                        "writing a guard zone");
    }
}

const char *buffer_broken_guard(const Buffer *buffer) {
    Guard guards[] = {guard_of(buffer, false), guard_of(buffer, true)};
    char *found = arena_zeroed(&session.arena, 2, GUARD_BYTES);
    for (size_t i = 0; i < 2; i++)
        session_require(cl.EnqueueReadBuffer(session.queue, buffer->parent, CL_TRUE, guards[i].offset_bytes,
                                             GUARD_BYTES, found + i * GUARD_BYTES, 0, nullptr, nullptr),
                        "reading a guard zone");
    for (size_t i = 0; i < GUARD_BYTES; i++) {
        if (found[GUARD_BYTES + i] != guards[1].pattern[i])
            return arena_format(&session.arena, "%zu bytes past the end", i);
        if (found[i] != guards[0].pattern[i])
            return arena_format(&session.arena, "%zu bytes before the start", GUARD_BYTES - i);
    }
    return nullptr;
}

void buffer_read(const Buffer *buffer, size_t offset_bytes, size_t size_bytes, void *bytes) {
    session_require(cl.EnqueueReadBuffer(session.queue, buffer->parent, CL_TRUE,
                                         buffer->offset_bytes + offset_bytes, size_bytes, bytes, 0, nullptr,
                                         nullptr),
                    "clEnqueueReadBuffer");
}

void buffer_write(const Buffer *buffer, const void *bytes) {
    session_require(cl.EnqueueWriteBuffer(session.queue, buffer->parent, CL_TRUE, buffer->offset_bytes,
                                          buffer->size_bytes, bytes, 0, nullptr, nullptr),
                    "clEnqueueWriteBuffer");
}

void buffer_copy(const Buffer *to, const Buffer *from) {
    cl_event event;
    event_require(cl.EnqueueCopyBuffer(session.queue, from->parent, to->parent, from->offset_bytes,
                                       to->offset_bytes, from->size_bytes, 0, nullptr, &event),
                  &event, "clEnqueueCopyBuffer");
}

char *buffer_fetch(const Buffer *buffer) {
    char *bytes = arena_zeroed(&session.arena, buffer->size_bytes, 1);
    buffer_read(buffer, 0, buffer->size_bytes, bytes);
    return bytes;
}
