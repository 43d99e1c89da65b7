/* An array that a suite wants elsewhere than in a plain buffer: an image, host memory, or memory shared with
 * the host. It is filled and checked through a plain buffer, outside the timed span. */
#pragma once

#include "worker/buffer.h"

typedef struct {
    Place place;
    cl_mem handle;  /* for kernels and transfers; nullptr for host memory */
    cl_mem backing; /* the buffer under a buffer image, or under pinned or shared memory */
    Buffer shared;  /* that memory between its guard zones */
    void *host;
    size_t region[3];
} Mirror;

/* {} where the plain buffer serves. */
Mirror mirror_new(const Arg *arg);
void mirror_release(Mirror *mirror);

void mirror_push(const Mirror *mirror, const Buffer *from);
void mirror_pull(const Mirror *mirror, const Buffer *to);
