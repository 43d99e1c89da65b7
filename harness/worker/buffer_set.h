/* Puts a plan's arrays in buffers on the device. An array is kept for the next configuration that needs the
 * same one. */
#pragma once

#include "worker/array_range.h"
#include "worker/placement.h"

typedef struct {
    uint64_t key, problem_key, first_used, last_used;
    Buffer buffer;
    Placement placement;
    Buffer first_contents; /* a copy to restore from, if launches change the array */
    void *host_contents;   /* the first contents, if the device cannot generate them */
    uint32_t hash;         /* of an input, else of the first contents */
    uint32_t poison;       /* the latest fill of an array without first contents */
    bool is_ready;
} DeviceArray;

typedef struct {
    const Plan *plan;
    DeviceArray **arrays; /* one for each argument; nullptr if it is not an array */
    ArrayView *inputs;    /* what the suite's functions may read of each argument */
    /* A hash of the problem, the inputs and the outputs' lengths. Sets with equal keys have equal answers. */
    uint64_t key;
    /* A hash that is equal if the arrays hold the same values, whatever their number types. */
    uint64_t layout;
} BufferSet;

/* Finds or creates each array of the plan. The result is valid until the next call. */
BufferSet buffer_set_load(const Plan *plan);

/* Returns the memory object to pass to a kernel or a transfer. */
cl_mem buffer_set_handle(const DeviceArray *array);

/* Restores the first contents of the inouts. */
void buffer_set_restore(const BufferSet *buffers);
/* Fills the outputs, and optionally the scratch arrays, with `word`. Then restores the inouts. */
void buffer_set_poison(const BufferSet *buffers, uint32_t word, bool with_scratch);
/* Copies the results that are placed elsewhere, such as in images, to their plain buffers. */
void buffer_set_collect(const BufferSet *buffers);
/* If an input or a guard zone has changed, aborts the request as `wrong` and asks for a new worker. */
void buffer_set_check_intact(const BufferSet *buffers);

/* Call this before reporting a configuration as wrong. If first contents that were kept from an earlier
 * configuration are not what this one should have got, it aborts the request and asks for a new worker. */
void buffer_set_check_reused(const BufferSet *buffers);

/* Sets the function that frees other device memory when a plan's arrays would not fit otherwise. */
void buffer_set_on_shortage(void (*free_memory)(void));
