#include "worker/serve.h"

#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/hash.h"
#include "base/settings.h"
#include "opencl/discovery.h"
#include "worker/answer.h"
#include "worker/bulk.h"
#include "worker/timing.h"
#include "worker/verdict.h"
#include "worker/vote.h"

/* The variant that is being checked, to be named where it fails. */
static const char *variant_name;

static void send_reply(Reply *reply) {
    Wire wire = {0};
    protocol_reply(&wire, reply);
    if (!wire_send(&wire, WORKER_SOCKET))
        _exit(EXIT_ENVIRONMENT);
}

/* Several of the suite's threads can fail at once; the first speaks, and ends the process. */
static void report_failure(ExitCode code, const char *message) {
    static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    if (code == EXIT_OK)
        return;
    pthread_mutex_lock(&mutex);
    send_reply(&(Reply){.fatal = code, .message = message});
    _exit((int)code);
}

/* A kernel may run for ever, so the end of the supervisor is watched for in a thread. */
_Noreturn static void *watch_supervisor(void *unused) {
    (void)unused;
    struct pollfd socket = {.fd = WORKER_SOCKET};
    while (poll(&socket, 1, -1) < 1) {
    }
    kill(getpgrp() == getpid() ? 0 : getpid(),
         SIGKILL); /* its group holds the linkers that a driver starts */
    _exit(EXIT_ENVIRONMENT);
}

static void open_suite(const Request *request) {
    static uint64_t open_key;
    uint64_t key = hash_text(hash_text(request->effort, request->suite.path), request->suite.text);
    session_announce(PHASE_HOST);
    if (session.suite && key != open_key)
        suite_close(session.suite);
    if (!session.suite || key != open_key)
        session.suite = suite_open(&request->suite, &session.device, request->effort);
    open_key = key;
    session.problem_key = hash_text(hash_text(key, request->point.benchmark),
                                    settings_json(&session.arena, request->point.size));
}

static const Plan *plan_for(size_t variant) {
    Plan *plan = ARENA_NEW(&session.arena, Plan, 1);
    session_announce(PHASE_HOST);
    *plan = suite_plan(session.suite, &session.arena, session.request->point, variant);
    session_announce(PHASE_CHECK);
    uint64_t known_hash = variant || plan->skip ? 0 : session.request->source_hash;
    if (known_hash && plan->routine.source_hash != known_hash)
        fail(EXIT_USAGE, "%s: the source of '%s' was changed during the run", session.request->suite.path,
             plan->point.benchmark);
    return plan;
}

static Launcher set_up(const Plan *plan) {
    Launcher launcher = launch_prepare(plan, &plan->routine);
    Stage *stage = ARENA_NEW(&session.arena, Stage, 1);
    *stage = stage_load(plan);
    launcher.stage = stage;
    launch_choose_slices(&launcher, session.request->sampling.leader_ns);
    return launcher;
}

/* A variant that this configuration cannot run, such as a size that its local size does not divide, is passed
 * over. */
static void check_variants(size_t count) {
    for (size_t variant = 1; variant < count; variant++) {
        const Plan *plan = plan_for(variant);
        if (plan->skip)
            continue;
        variant_name = plan->variant_name;
        Launcher launcher = set_up(plan);
        verdict_reach(&launcher);
        stage_check_intact(launcher.stage);
    }
    variant_name = NULL;
}

static void measure(const Plan *plan) {
    if (plan->skip)
        session_give_up(STATUS_SKIPPED, "%s", plan->skip);
    if (!plan->uses_host_clock)
        timing_require_clock();
    Launcher launcher = set_up(plan);
    Timing first;
    if (session.request->check) {
        first = verdict_reach(&launcher);
    } else {
        stage_restore(launcher.stage);
        first = launch_run(&launcher, LAUNCH_FIRST, NULL);
    }
    timing_sample(&launcher, first);
    if (!session.request->check)
        return;
    stage_check_intact(launcher.stage);
    Reply own = session.reply;
    check_variants(plan->variant_count);
    own.revokes |= session.reply.revokes;
    session.reply = own;
}

static void prepare(const Plan *plan) {
    if (session.request->kind == REQUEST_PRIME) {
        Launcher launcher = set_up(plan);
        stage_restore(launcher.stage);
        launch_prime(&launcher);
    } else {
        session.reply.signatures = program_for(&plan->routine)->signatures;
    }
}

static void serve(const Request *request) {
    if (request->kind == REQUEST_LIST) {
        session.reply.inventory = discovery_list(&session.arena);
        return;
    }
    session_open(request->device);
    if (request->kind == REQUEST_OPEN) {
        if (request->check)
            bulk_prepare();
        return;
    }
    open_suite(request);
    if (request->kind == REQUEST_MEASURE)
        measure(plan_for(0));
    else
        prepare(plan_for(0));
}

static void serve_one(void) {
    static Text pending;
    static Request request;
    Wire wire;
    while (!wire_open_frame(&wire, &pending, &session.arena))
        if (!wire_receive(WORKER_SOCKET, &pending))
            _exit(EXIT_OK);
    request = (Request){0};
    protocol_request(&wire, &request);
    pending.length = 0;
    if (wire.is_broken)
        fail(EXIT_ENVIRONMENT, "a worker got a request that it cannot read");
    session.request = &request;
    session.reply = (Reply){0};
    session.serial++;
    variant_name = NULL;
    if (!setjmp(session.give_up))
        serve(&request);
    else if (variant_name)
        session.reply.message =
            arena_format(&session.arena, "in the check with %s: %s", variant_name, session.reply.message);
    if (session.queue && !session.reply.is_unfit)
        cl.Finish(session.queue); /* transfers may still use the arena */
    send_reply(&session.reply);
    arena_free(&session.arena);
}

static void forget_answers(void) {
    answer_forget_all();
    vote_forget_all();
}

void serve_requests(void) {
    pthread_t watcher;
    session.beacon = mmap(NULL, sizeof(Beacon), PROT_READ | PROT_WRITE, MAP_SHARED, WORKER_BEACON, 0);
    if (session.beacon == MAP_FAILED || pthread_create(&watcher, NULL, watch_supervisor, NULL) != 0)
        fail(EXIT_USAGE, "only clsweep itself starts a worker");
    setrlimit(RLIMIT_CORE,
              &(struct rlimit){0, 0}); /* a crashing kernel is a result, and its core would be gigabytes */
    fail_set_hook(report_failure);
    stage_on_shortage(forget_answers);
    for (;;)
        serve_one();
}
