#include "worker/setup.h"

const Plan *setup_plan(Settings config, size_t variant) {
    const Request *request = session.request;
    Plan *plan = ARENA_NEW(&session.arena, Plan, 1);
    session_announce(PHASE_HOST);
    *plan = suite_plan(session.suite, &session.arena,
                       (Point){request->point.benchmark, request->point.size, config}, variant);
    session_announce(PHASE_CHECK);
    uint64_t known_hash =
        variant || plan->skip || config.items != request->point.config.items ? 0 : request->source_hash;
    if (known_hash && plan->routine.source_hash != known_hash)
        fail(EXIT_USAGE, "%s: the source of '%s' was changed during the run", request->suite.path,
             plan->point.benchmark);
    return plan;
}

Launcher setup_launcher(const Plan *plan) {
    Launcher launcher = launch_prepare(plan, &plan->routine);
    Stage *stage = ARENA_NEW(&session.arena, Stage, 1);
    *stage = stage_load(plan);
    launcher.stage = stage;
    launch_choose_slices(&launcher, session.request->sampling.leader_ns);
    return launcher;
}
