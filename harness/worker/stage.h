/* A plan's arrays, in place on the device. An array stays for the next configuration that wants the same one.
 */
#pragma once

#include "worker/compare.h"
#include "worker/mirror.h"

typedef struct {
    uint64_t key, problem_key, first_used, last_used;
    Buffer buffer;
    Mirror mirror;
    Buffer first_contents; /* of an array that launches change */
    void *host_contents;   /* the first contents, where they cannot be made on demand */
    uint32_t hash;         /* of an input, else of the first contents */
    uint32_t poison;       /* of an array without first contents: its latest fill */
    bool is_ready;
} Array;

typedef struct {
    const Plan *plan;
    Array **arrays;  /* one for each arg; nullptr where it is no array */
    View *inputs;    /* what the suite's functions may see of each arg */
    uint64_t key;    /* of the problem, the inputs and the outputs' lengths: equal keys have equal answers */
    uint64_t layout; /* equal where the arrays hold the same values, whatever their number types */
} Stage;

/* Valid until the next call. */
Stage stage_load(const Plan *plan);

/* What a kernel or a transfer is given. */
cl_mem stage_handle(const Array *array);

/* Gives inouts their first contents again. */
void stage_restore(const Stage *stage);
/* That, and fills the outputs, and on request the scratch arrays. */
void stage_poison(const Stage *stage, uint32_t word, bool with_scratch);
/* Brings results from their mirrors to their buffers. */
void stage_collect(const Stage *stage);
/* Gives up, as `wrong` and unfit, where an input or a guard zone has changed. */
void stage_check_intact(const Stage *stage);

/* Before a configuration is called wrong: gives up, as unfit, where the first contents that were kept from an
 * earlier one are not what this one should have got. */
void stage_check_kept(const Stage *stage);

/* Called before the arrays of a plan are made, when all that is kept for others must go. */
void stage_on_shortage(void (*forget)(void));
