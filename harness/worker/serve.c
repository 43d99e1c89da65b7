#include "worker/serve.h"

#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/hash.h"
#include "model/settings.h"
#include "opencl/discovery.h"
#include "worker/answer.h"
#include "worker/bulk.h"
#include "worker/setup.h"
#include "worker/timing.h"
#include "worker/verdict.h"

static void send_reply(Reply *reply) {
    Wire wire = {};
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
[[noreturn]] static void *watch_supervisor(void *unused) {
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
    key = hash_text(key, request->suite.answer_flags ? request->suite.answer_flags : "");
    session_announce(PHASE_HOST);
    if (session.suite && key != open_key)
        suite_close(session.suite);
    if (!session.suite || key != open_key)
        session.suite = suite_open(&request->suite, &session.device, request->effort);
    open_key = key;
    session.problem_key = hash_text(hash_text(key, request->point.benchmark),
                                    settings_json(&session.arena, request->point.size));
}

/* Launching a peer plans another configuration, so the request's own comes last. */
static const Plan *plan_with_peers(size_t variant, uint32_t poison, Peer ***peers) {
    *peers = peers_prepare(variant, poison);
    return setup_plan(session.request->point.config, variant);
}

/* A variant that this configuration cannot run, such as a size that its local size does not divide, is passed
 * over. */
static void check_further(size_t variant, uint32_t poison) {
    Peer **peers;
    const Plan *plan = plan_with_peers(variant, poison, &peers);
    if (plan->skip)
        return;
    session.context_note =
        variant ? arena_format(&session.arena, "in the check with %s", plan->variant_name) : nullptr;
    Launcher launcher = setup_launcher(plan);
    verdict_reach(&launcher, peers, poison);
    stage_check_intact(launcher.stage);
    session.context_note = nullptr;
}

/* A byte or a short that was never written may hold the right number by chance, but not under both poisons.
 * An unordered answer holds the first poison where it is open. */
static bool needs_other_poison(const Plan *plan) {
    bool is_narrow = false;
    for (const Arg *arg = plan->args; arg < plan->args + plan->arg_count; arg++) {
        if (arg->is_unordered && arg->expected.kind == DATA_FUNCTION)
            return false;
        for (size_t i = 0; arg->role == ROLE_OUTPUT && i < arg->type.part_count; i++)
            is_narrow |= arg->type.parts[i].scalar <= SCALAR_USHORT;
    }
    return is_narrow;
}

static void measure(void) {
    Peer **peers;
    const Plan *plan = plan_with_peers(0, POISON, &peers);
    if (plan->skip)
        session_give_up(STATUS_SKIPPED, "%s", plan->skip);
    if (!plan->uses_host_clock)
        timing_require_clock();
    Launcher launcher = setup_launcher(plan);
    session.reply.launch_sizes = launch_local_sizes(&launcher);
    timing_sample(&launcher, verdict_reach(&launcher, peers, POISON));
    if (!session.request->check)
        return;
    stage_check_intact(launcher.stage);
    Settings metrics = session.reply.metrics;
    if (needs_other_poison(plan))
        check_further(0, OTHER_POISON);
    for (size_t variant = 1; variant < plan->variant_count; variant++)
        check_further(variant, POISON);
    session.reply.metrics = metrics;
}

static void prepare(const Plan *plan) {
    if (session.request->kind == REQUEST_PRIME) {
        Launcher launcher = setup_launcher(plan);
        stage_restore(launcher.stage);
        launch_prime(&launcher);
    } else if (session.request->kind == REQUEST_BUILD_REFERENCE) {
        program_for(&plan->reference);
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
        measure();
    else
        prepare(setup_plan(request->point.config, 0));
}

static void serve_one(void) {
    static Text pending;
    static Request request;
    Wire wire;
    while (!wire_open_frame(&wire, &pending, &session.arena))
        if (!wire_receive(WORKER_SOCKET, &pending))
            _exit(EXIT_OK);
    request = (Request){};
    protocol_request(&wire, &request);
    pending.length = 0;
    if (wire.is_broken)
        fail(EXIT_ENVIRONMENT, "a worker got a request that it cannot read");
    session.request = &request;
    session.reply = (Reply){};
    session.serial++;
    session.context_note = nullptr;
    if (!setjmp(session.give_up))
        serve(&request);
    else if (session.context_note)
        session.reply.message =
            arena_format(&session.arena, "%s: %s", session.context_note, session.reply.message);
    if (session.queue && !session.reply.is_unfit)
        cl.Finish(session.queue); /* transfers may still use the arena */
    send_reply(&session.reply);
    arena_free(&session.arena);
}

static void forget_answers(void) {
    answer_forget_all();
    peers_forget_unused();
}

void serve_requests(void) {
    pthread_t watcher;
    session.beacon = mmap(nullptr, sizeof(Beacon), PROT_READ | PROT_WRITE, MAP_SHARED, WORKER_BEACON, 0);
    if (session.beacon == MAP_FAILED || pthread_create(&watcher, nullptr, watch_supervisor, nullptr) != 0)
        fail(EXIT_USAGE, "only clsweep itself starts a worker");
    setrlimit(RLIMIT_CORE,
              &(struct rlimit){0, 0}); /* a crashing kernel is a result, and its core would be gigabytes */
    fail_set_hook(report_failure);
    stage_on_shortage(forget_answers);
    for (;;)
        serve_one();
}
