#include "worker/setup.h"

const Plan *setup_plan(Settings config, size_t variant) {
    const Request *request = session.request;
    Plan *plan = ARENA_NEW(&session.arena, Plan, 1);
    session_enter_phase(PHASE_HOST);
    *plan = suite_plan(session.suite, &session.arena,
                       (Point){request->point.benchmark, request->point.size, config}, variant);
    session_enter_phase(PHASE_CHECK);
    uint64_t known_hash =
        variant || plan->skip || config.items != request->point.config.items ? 0 : request->source_hash;
    if (known_hash && plan->routine.source_hash != known_hash)
        fail(EXIT_USAGE, "%s: the source of '%s' was changed during the run", request->suite.path,
             plan->point.benchmark);
    return plan;
}

Launcher setup_launcher(const Plan *plan) {
    Launcher launcher = launch_prepare(plan, &plan->routine);
    BufferSet *buffers = ARENA_NEW(&session.arena, BufferSet, 1);
    *buffers = buffer_set_load(plan);
    launcher.buffers = buffers;
    launch_choose_slices(&launcher, session.request->sampling.leader_ns);
    return launcher;
}
