/* Runs a routine's steps on a set of buffers, and reads their times from their events. */
#pragma once

#include "worker/buffer_set.h"
#include "worker/program.h"

typedef struct {
    const Routine *routine;
    const BufferSet *buffers;
    Program *program; /* nullptr if no step launches a kernel */
    Step *steps;      /* the routine's, with reqd_work_group_size in place of "auto" */
    size_t *slices;   /* for each step, the number of launches that it is divided into */
} Launcher;

/* Builds the program, and aborts the request if a step does not fit its kernel. The caller sets `buffers`
 * afterwards. */
Launcher launch_prepare(const Plan *plan, const Routine *routine);

/* Returns the local size of each launch by its label. The list is empty if all launches use the local size
 * that the plan names. */
Settings launch_local_sizes(const Launcher *launcher);

/* Divides each step that allows it into slices, if one launch would risk the GPU's watchdog. It launches
 * trial slices, and so leaves the outputs undefined. `leader_ns` is the time of the best configuration so
 * far, or NAN; if it is short, no trial is needed. */
void launch_choose_slices(Launcher *launcher, double leader_ns);

typedef struct {
    double event_ns, host_ns;
    bool is_plausible; /* no event ends before it starts, and together they fit in `host_ns` */
} Timing;

typedef enum : uint8_t {
    LAUNCH_FIRST, /* waits after each launch, since the driver may compile; copies out mapped bytes */
    LAUNCH_AGAIN, /* enqueues all steps and waits once */
} LaunchMode;

/* Runs all steps once. Adds each step's time to `steps_ns`, unless that is nullptr. */
Timing launch_run(const Launcher *launcher, LaunchMode mode, double *steps_ns);

/* Poisons the outputs, runs the steps, and leaves the results in their buffers. */
Timing launch_for_outputs(const Launcher *launcher, uint32_t poison);

/* Makes the driver compile the kernels for their launch sizes, running as little of the grid as possible. */
void launch_prime(const Launcher *launcher);
/* Returns a key that is equal for routines whose launches a driver compiles alike. It loads no driver. */
uint64_t launch_shape_key(const Routine *routine);
