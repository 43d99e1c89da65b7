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
#include "worker/answer_table.h"
#include "worker/check_outputs.h"
#include "worker/device_ops.h"
#include "worker/setup.h"
#include "worker/timing.h"

static void send_reply(Reply *reply) {
    Wire wire = {};
    protocol_reply(&wire, reply);
    if (!wire_send(&wire, WORKER_SOCKET))
        _exit(EXIT_ENVIRONMENT);
}

/* Several threads that run the suite's functions can fail at once. The first one sends its message and ends
 * the process. */
static void report_failure(ExitCode code, const char *message) {
    static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    if (code == EXIT_OK)
        return;
    pthread_mutex_lock(&mutex);
    send_reply(&(Reply){.fatal = code, .message = message});
    _exit((int)code);
}

/* Ends this process when the supervisor is gone. It needs its own thread, since a kernel may never return. */
[[noreturn]] static void *watch_supervisor(void *unused) {
    (void)unused;
    struct pollfd socket = {.fd = WORKER_SOCKET};
    while (poll(&socket, 1, -1) < 1) {
    }
    /* The process group includes the linkers that a driver starts. */
    kill(getpgrp() == getpid() ? 0 : getpid(), SIGKILL);
    _exit(EXIT_ENVIRONMENT);
}

static void open_suite(const Request *request) {
    static uint64_t open_key;
    uint64_t key = hash_text(hash_text(request->effort, request->suite.path), request->suite.text);
    key = hash_text(key, request->suite.answer_flags ? request->suite.answer_flags : "");
    session_enter_phase(PHASE_HOST);
    if (session.suite && key != open_key)
        suite_close(session.suite);
    if (!session.suite || key != open_key)
        session.suite = suite_open(&request->suite, &session.device, request->effort);
    open_key = key;
    session.problem_key = hash_text(hash_text(key, request->point.benchmark),
                                    settings_json(&session.arena, request->point.size));
}

/* Launching a peer plans another configuration, so the request's own is planned last. */
static const Plan *plan_with_peers(size_t variant, uint32_t poison, PeerOutputs ***peers) {
    *peers = peer_outputs_prepare(variant, poison);
    return setup_plan(session.request->point.config, variant);
}

/* Checks the configuration on another variant or another poison. It skips a variant that the configuration
 * cannot run, such as a size that its local size does not divide. */
static void check_variant(size_t variant, uint32_t poison) {
    PeerOutputs **peers;
    const Plan *plan = plan_with_peers(variant, poison, &peers);
    if (plan->skip)
        return;
    session.message_prefix =
        variant ? arena_format(&session.arena, "in the check with %s", plan->variant_name) : nullptr;
    Launcher launcher = setup_launcher(plan);
    check_outputs(&launcher, peers, poison);
    buffer_set_check_intact(launcher.buffers);
    session.message_prefix = nullptr;
}

/* A byte or a short that was never written may hold the right number by chance, but not under both poisons.
 * The second poison cannot be used with an unordered answer, which holds the first wherever `expect` gave
 * nil. */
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
    PeerOutputs **peers;
    const Plan *plan = plan_with_peers(0, POISON, &peers);
    if (plan->skip)
        session_abort(STATUS_SKIPPED, "%s", plan->skip);
    if (!plan->uses_host_clock)
        timing_require_clock();
    Launcher launcher = setup_launcher(plan);
    session.reply.launch_sizes = launch_local_sizes(&launcher);
    timing_sample(&launcher, check_outputs(&launcher, peers, POISON));
    if (!session.request->check)
        return;
    buffer_set_check_intact(launcher.buffers);
    Settings metrics = session.reply.metrics;
    if (needs_other_poison(plan))
        check_variant(0, OTHER_POISON);
    for (size_t variant = 1; variant < plan->variant_count; variant++)
        check_variant(variant, POISON);
    session.reply.metrics = metrics;
}

static void build_ahead(const Plan *plan) {
    if (session.request->kind == REQUEST_PRIME) {
        Launcher launcher = setup_launcher(plan);
        buffer_set_restore(launcher.buffers);
        launch_prime(&launcher);
    } else if (session.request->kind == REQUEST_BUILD_REFERENCE) {
        program_for(&plan->reference);
    } else {
        program_for(&plan->routine);
    }
}

static void dispatch_request(const Request *request) {
    if (request->kind == REQUEST_LIST) {
        session.reply.inventory = discovery_list(&session.arena);
        return;
    }
    session_open(request->device);
    if (request->kind == REQUEST_OPEN) {
        if (request->check)
            device_ops_build();
        return;
    }
    open_suite(request);
    if (request->kind == REQUEST_MEASURE)
        measure();
    else
        build_ahead(setup_plan(request->point.config, 0));
}

static void serve_next_request(void) {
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
    session.message_prefix = nullptr;
    if (!setjmp(session.abort_point))
        dispatch_request(&request);
    else if (session.message_prefix)
        session.reply.message =
            arena_format(&session.arena, "%s: %s", session.message_prefix, session.reply.message);
    if (session.queue && !session.reply.needs_new_worker)
        cl.Finish(session.queue); /* transfers may still use the arena */
    send_reply(&session.reply);
    arena_free(&session.arena);
}

static void release_answers(void) {
    answer_table_clear();
    peer_outputs_release_unused();
}

void serve_requests(void) {
    pthread_t watcher;
    session.heartbeat =
        mmap(nullptr, sizeof(Heartbeat), PROT_READ | PROT_WRITE, MAP_SHARED, WORKER_HEARTBEAT, 0);
    if (session.heartbeat == MAP_FAILED || pthread_create(&watcher, nullptr, watch_supervisor, nullptr) != 0)
        fail(EXIT_USAGE,
             "'worker' is an internal command that clsweep starts by itself; see 'clsweep --help'");
    /* A kernel that crashes is an ordinary result, and its core dump would take gigabytes. */
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    fail_set_hook(report_failure);
    buffer_set_on_shortage(release_answers);
    for (;;)
        serve_next_request();
}
