/* The memory of an array that a suite places somewhere other than in a plain buffer: in an image, in host
 * memory, or in memory shared with the host. Such an array is filled and checked through a plain buffer,
 * which is copied to and from this memory outside the timed span. */
#pragma once

#include "worker/buffer.h"

typedef struct {
    Place place;
    cl_mem handle;  /* for kernels and transfers; nullptr for host memory */
    cl_mem backing; /* the buffer under a buffer image, or under pinned or shared memory */
    Buffer shared;  /* shared memory, with its guard zones */
    void *host;
    size_t region[3];
} Placement;

/* Allocates the memory that `arg` asks for. It holds nothing if the plain buffer is enough. */
[[nodiscard]] Placement placement_new(const Arg *arg);
void placement_release(Placement *placement);

void placement_copy_from_buffer(const Placement *placement, const Buffer *from);
void placement_copy_to_buffer(const Placement *placement, const Buffer *to);
