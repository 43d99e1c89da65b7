/* Runs a routine's steps on a stage, and reads their events. */
#pragma once

#include "worker/program.h"
#include "worker/stage.h"

typedef struct {
    const Routine *routine;
    const Stage *stage;
    Program *program; /* nullptr where no step launches */
    Step *steps;      /* the routine's, with reqd_work_group_size in place of "auto" */
    size_t *slices;   /* how many pieces each step is launched in */
} Launcher;

/* Builds the program, and gives up where a step does not fit its kernel. Needs no stage yet. */
Launcher launch_prepare(const Plan *plan, const Routine *routine);

/* The local size of each launch by its label, where the kernel or the steps chose another than the plan
 * names. */
Settings launch_local_sizes(const Launcher *launcher);

/* Slices the steps that allow it, where one launch would risk a watchdog. It tries a small piece first, and
 * so leaves the outputs undefined. `leader_ns`, the time of a like routine or NAN, spares a fast device the
 * trying. */
void launch_choose_slices(Launcher *launcher, double leader_ns);

typedef struct {
    double event_ns, host_ns;
    bool is_plausible; /* every event ran forwards, and all fit inside the host's interval */
} Timing;

typedef enum {
    LAUNCH_FIRST, /* step by step, since the driver may compile; a map's bytes are copied out */
    LAUNCH_AGAIN,
} LaunchMode;

/* Adds each step's time to `steps_ns`, unless that is nullptr. */
Timing launch_run(const Launcher *launcher, LaunchMode mode, double *steps_ns);

/* Poisons the outputs, runs the steps, and leaves the results in their buffers. */
Timing launch_for_outputs(const Launcher *launcher, uint32_t poison);

/* Makes the driver compile for each launch, with as little of it as brings that about. */
void launch_prime(const Launcher *launcher);
/* Equal for launches that a driver compiles alike. Loads no driver. */
uint64_t launch_shape_key(const Routine *routine);
