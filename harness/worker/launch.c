#include "worker/launch.h"

#include <assert.h>
#include <math.h>
#include <string.h>
#include <time.h>

#include "base/hash.h"
#include "base/host.h"
#include "model/settings.h"
#include "worker/event.h"
#include "worker/kernel.h"

/* PoCL compiles a separate version of a kernel for grids smaller than this in every dimension. */
static constexpr int SMALL_GRID = 65535;
static constexpr int FIRST_SLICES = 1024;
static constexpr int AUTO_GROUP = 256;
static constexpr double SLICE_NS = 80e6;

Launcher launch_prepare(const Plan *plan, const Routine *routine) {
    Launcher launcher = {routine, nullptr, nullptr, ARENA_NEW(&session.arena, Step, routine->step_count),
                         ARENA_NEW(&session.arena, size_t, routine->step_count)};
    for (size_t i = 0; i < routine->step_count; i++) {
        launcher.steps[i] = routine->steps[i];
        launcher.slices[i] = 1;
        if (routine->steps[i].kind != STEP_LAUNCH)
            continue;
        if (!launcher.program)
            launcher.program = program_for(routine);
        launcher.steps[i] = kernel_fit(launcher.program, plan, &routine->steps[i]);
    }
    if (launcher.program && routine == &plan->routine)
        kernel_check_layout(launcher.program, plan);
    return launcher;
}

Settings launch_local_sizes(const Launcher *launcher) {
    static constexpr int MOST_NAMED = 32;
    Settings sizes = {};
    bool is_plain = true;
    for (const Step *step = launcher->steps; step < launcher->steps + launcher->routine->step_count; step++) {
        if (step->kind != STEP_LAUNCH || sizes.count == MOST_NAMED)
            continue;
        const char *text = step->local[0] ? kernel_extents_text(step->local, step->dimensions) : "auto";
        const char *name = step->label;
        const Setting *known;
        for (size_t number = 2; (known = settings_find(sizes, name)) && !text_equal(known->text, text);
             number++)
            name = arena_format(&session.arena, "%s %zu", step->label, number);
        if (!known)
            sizes = settings_with(&session.arena, sizes, (Setting){name, text, NAN, false});
        is_plain &= text_equal(text, launcher->buffers->plan->local_size);
    }
    return is_plain ? (Settings){} : sizes;
}

/* Waits until the kernel is running. A driver that compiles at the first launch does so before that, and its
 * compile time must not count towards --timeout. */
static void wait_for_start(cl_event event) {
    session_require(cl.Flush(session.queue), "clFlush");
    cl_int status = CL_QUEUED;
    while (device_is_pocl(&session.device) &&
           !cl.GetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, nullptr) &&
           status > CL_RUNNING)
        nanosleep(&(struct timespec){.tv_nsec = 100000}, nullptr);
    session_enter_phase(PHASE_FIRST_LAUNCH);
}

/* Returns the unit in which dimension `d` is sliced. If the driver chooses the local size, the unit lets it
 * divide each slice as well as it could divide the whole grid. */
static uint64_t group_extent(const Step *step, size_t d) {
    uint64_t extent = step->local[0] ? step->local[d] : step->dimensions > 1 ? 16 : AUTO_GROUP;
    while (!step->local[0] && step->global[d] % extent)
        extent /= 2;
    return extent;
}

/* Returns the dimension to slice, which is the last of those with the most work-groups, and sets `groups` to
 * their number. */
static size_t slice_dimension(const Step *step, uint64_t *groups) {
    size_t widest = 0;
    *groups = 0;
    for (size_t d = 0; d < step->dimensions; d++) {
        uint64_t unit = group_extent(step, d);
        if (step->global[d] / unit >= *groups) {
            *groups = step->global[d] / unit;
            widest = d;
        }
    }
    return widest;
}

/* Enqueues slice number `slice` of `slices`, which is a power of two and at most the number of
 * work-groups. */
static cl_event enqueue_slice(const Launcher *launcher, const Step *step, size_t slice, size_t slices) {
    uint64_t groups, offset[3] = {};
    size_t d = slice_dimension(step, &groups);
    uint64_t unit = group_extent(step, d);
    Step part = *step;
    offset[d] = groups * slice / slices * unit;
    part.global[d] = groups * (slice + 1) / slices * unit - offset[d];
    return kernel_enqueue(launcher->program, launcher->buffers, &part, slices > 1 ? offset : nullptr);
}

static double run_slice_and_wait(const Launcher *launcher, const Step *step, size_t slice, size_t slices) {
    session_enter_phase(PHASE_LAUNCH_START);
    cl_event event = enqueue_slice(launcher, step, slice, slices);
    wait_for_start(event);
    return event_duration_ns(event, step->label);
}

/* Finds how many slices keep each launch under SLICE_NS, by timing ever larger slices. Each is at most four
 * times as large as the last. The first is large enough to occupy every compute unit, since a smaller one
 * would take just as long and make the device look slow. */
static size_t slices_needed(const Launcher *launcher, const Step *step) {
    uint64_t groups, all_groups = 1;
    size_t slices = 1;
    slice_dimension(step, &groups);
    for (size_t d = 0; d < step->dimensions; d++)
        all_groups *= step->global[d] / group_extent(step, d);
    while (slices < FIRST_SLICES && 2 * slices <= groups &&
           2 * slices * (uint64_t)session.device.compute_units <= all_groups)
        slices *= 2;
    for (bool is_first = true; slices > 1; is_first = false) {
        double time_ns = run_slice_and_wait(launcher, step, 0, slices);
        if (is_first && 2 * time_ns >= SLICE_NS) /* the time may include waking the device */
            time_ns = run_slice_and_wait(launcher, step, 0, slices);
        if (!(2 * time_ns < SLICE_NS))
            break;
        slices /= slices >= 4 && 4 * time_ns < SLICE_NS ? 4 : 2;
    }
    return slices;
}

void launch_choose_slices(Launcher *launcher, double leader_ns) {
    if (device_runs_on_host(&session.device) || leader_ns < SLICE_NS / 100)
        return;
    size_t last = launcher->routine->step_count - 1;
    while (last && !launcher->steps[last].may_slice)
        last--;
    for (size_t i = 0; i <= last; i++) {
        const Step *step = &launcher->steps[i];
        size_t slices = step->kind == STEP_LAUNCH && step->may_slice ? slices_needed(launcher, step) : 1;
        launcher->slices[i] = slices;
        for (size_t slice = 0; i < last && step->kind == STEP_LAUNCH && slice < slices; slice++)
            run_slice_and_wait(launcher, step, slice, slices); /* the next step may depend on it */
    }
}

typedef struct {
    struct PendingEvent {
        cl_event event;
        size_t step;
    } *items;
    size_t count;
} PendingEvents;

static cl_event *add_pending(Arena *arena, PendingEvents *pendings, size_t step) {
    struct PendingEvent *pending = ARENA_PUSH(arena, pendings->items, pendings->count);
    pending->step = step;
    return &pending->event;
}

static void enqueue_transfer(const Launcher *launcher, size_t index, LaunchMode mode, Arena *arena,
                             PendingEvents *pendings) {
    const Step *step = &launcher->steps[index];
    const DeviceArray *to = launcher->buffers->arrays[step->args[0]],
                      *from = launcher->buffers->arrays[step->args[1]];
    size_t size_bytes =
        to->buffer.size_bytes < from->buffer.size_bytes ? to->buffer.size_bytes : from->buffer.size_bytes;
    cl_command_queue queue = session.queue;
    cl_event *event = add_pending(arena, pendings, index);
    cl_int code;
    if (step->kind == STEP_WRITE) {
        code = cl.EnqueueWriteBuffer(queue, buffer_set_handle(to), CL_FALSE, 0, size_bytes,
                                     from->placement.host, 0, nullptr, event);
    } else if (step->kind == STEP_READ) {
        code = cl.EnqueueReadBuffer(queue, buffer_set_handle(from), CL_FALSE, 0, size_bytes,
                                    to->placement.host, 0, nullptr, event);
    } else if (step->kind == STEP_COPY) {
        code = cl.EnqueueCopyBuffer(queue, buffer_set_handle(from), buffer_set_handle(to), 0, 0, size_bytes,
                                    0, nullptr, event);
    } else {
        void *mapped = cl.EnqueueMapBuffer(queue, buffer_set_handle(from), CL_TRUE, CL_MAP_READ, 0,
                                           size_bytes, 0, nullptr, event, &code);
        session_require(code, "clEnqueueMapBuffer");
        if (mode == LAUNCH_FIRST)
            memcpy(to->placement.host, mapped, size_bytes);
        code = cl.EnqueueUnmapMemObject(queue, buffer_set_handle(from), mapped, 0, nullptr,
                                        add_pending(arena, pendings, index));
    }
    session_require(code, step->label);
}

static void add_time(Timing *timing, double *steps_ns, size_t step, double time_ns) {
    timing->event_ns += time_ns;
    if (steps_ns)
        steps_ns[step] += time_ns;
}

Timing launch_run(const Launcher *launcher, LaunchMode mode, double *steps_ns) {
    static Arena arena; /* static, so that an aborted request leaks nothing */
    PendingEvents pendings = {};
    Timing timing = {};
    size_t events = 0;
    arena_free(&arena);
    session_require(cl.Finish(session.queue), "clFinish");
    session_enter_phase(mode == LAUNCH_FIRST ? PHASE_FIRST_LAUNCH : PHASE_TIME);
    double start_ns = host_now_ns();
    for (size_t i = 0; i < launcher->routine->step_count; i++) {
        const Step *step = &launcher->steps[i];
        if (step->kind == STEP_BUILD)
            program_build_uncached(launcher->routine);
        else if (step->kind != STEP_LAUNCH)
            enqueue_transfer(launcher, i, mode, &arena, &pendings);
        for (size_t slice = 0; step->kind == STEP_LAUNCH && slice < launcher->slices[i]; slice++, events++) {
            if (mode == LAUNCH_FIRST)
                add_time(&timing, steps_ns, i,
                         run_slice_and_wait(launcher, step, slice, launcher->slices[i]));
            else
                *add_pending(&arena, &pendings, i) =
                    enqueue_slice(launcher, step, slice, launcher->slices[i]);
        }
    }
    cl_int waited =
        pendings.count ? cl.WaitForEvents(1, &pendings.items[pendings.count - 1].event) : CL_SUCCESS;
    timing.host_ns = host_now_ns() - start_ns;
    for (size_t i = 0; i < pendings.count; i++) {
        struct PendingEvent pending = pendings.items[i];
        add_time(&timing, steps_ns, pending.step,
                 event_duration_ns(pending.event, launcher->steps[pending.step].label));
    }
    /* This is checked last, since a failed event gives a better message. If only the wait failed, the host's
     * interval is too short to use. */
    session_require(waited, "clWaitForEvents");
    double tick_ns = fmax(fmax((double)session.device.timer_resolution_ns, event_tick_ns()), 1000);
    double slack_ns = (double)(events + pendings.count) * tick_ns;
    timing.is_plausible = timing.event_ns <= 1.01 * timing.host_ns + slack_ns;
    return timing;
}

/* Scratch arrays keep their contents between rounds of samples. A kernel may record there where it stopped,
 * so that its next launch does not find its data in a cache. */
Timing launch_for_outputs(const Launcher *launcher, uint32_t poison) {
    buffer_set_poison(launcher->buffers, poison, session.request->check);
    Timing timing = launch_run(launcher, LAUNCH_FIRST, nullptr);
    buffer_set_collect(launcher->buffers);
    return timing;
}

static bool is_small_grid(const Step *step) {
    return step->global[0] < SMALL_GRID && step->global[1] < SMALL_GRID && step->global[2] < SMALL_GRID;
}

void launch_prime(const Launcher *launcher) {
    /* Only a single launch with a stated local size can be shortened. A later step may need everything that
     * an earlier one writes, and a local size that the driver chooses depends on the grid. */
    Step step = *launcher->steps;
    if (launcher->routine->step_count > 1 || step.kind != STEP_LAUNCH || !step.local[0]) {
        launch_run(launcher, LAUNCH_FIRST, nullptr);
        return;
    }
    assert(step.dimensions <= COUNT_OF(step.global));
    for (size_t d = 0; d < step.dimensions; d++)
        step.global[d] = step.local[d] *
                         (step.global[d] < SMALL_GRID ? 1 : (SMALL_GRID + step.local[d] - 1) / step.local[d]);
    run_slice_and_wait(launcher, &step, 0, 1);
}

uint64_t launch_shape_key(const Routine *routine) {
    uint64_t key = routine->program_hash;
    for (const Step *step = routine->steps; step < routine->steps + routine->step_count; step++) {
        if (step->kind != STEP_LAUNCH)
            continue;
        key = hash_bytes(hash_text(key + is_small_grid(step), step->kernel), step->local, sizeof step->local);
        key = step->local[0] ? key : hash_bytes(key, step->global, sizeof step->global);
    }
    return key;
}
