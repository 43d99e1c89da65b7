#include "worker/verdict.h"

#include <math.h>
#include <string.h>

#include "base/host.h"
#include "suite/functions.h"
#include "worker/answer.h"
#include "worker/bulk.h"
#include "worker/compare.h"
#include "worker/dump.h"
#include "worker/vote.h"

enum { BATCH = 64, WINDOW_BYTES = 4 << 20 };
/* Once a configuration is known to be wrong, the host goes on deciding only this long. */
static const double COUNTING_S = 0.5;

/* An output that differs from its answer. The host holds a window of each, since on a board two whole copies
 * could be more than is left of the memory. */
typedef struct {
    const Stage *stage;
    size_t index;
    const Arg *arg;
    Answer *answer;
    Tolerance tolerance;
    Arg window;    /* the output, as if it were only that long */
    uint64_t base; /* the window's first number */
    char *got, *want;
    double deadline_s;
    uint64_t faults, first_fault;
    bool is_amended;
} Dispute;

static void count_fault(Dispute *dispute, uint64_t number) {
    if (!dispute->faults++ || number < dispute->first_fault)
        dispute->first_fault = number;
}

/* The answer takes the host's number; where the host states none, it takes the kernel's, to be asked no more.
 */
static void decide(Dispute *dispute, Expectation *open, size_t count) {
    const Stage *stage = dispute->stage;
    functions_expect(session.suite, stage->plan, stage->inputs, dispute->index, open, count);
    for (size_t i = 0; i < count; i++) {
        Scalar scalar = arg_part(dispute->arg, open[i].index)->scalar;
        size_t size_bytes = scalar_facts[scalar].size_bytes;
        uint64_t offset = arg_offset(dispute->arg, open[i].index - dispute->base);
        char truth[sizeof(double)];
        memcpy(truth, dispute->got + offset, size_bytes);
        if (open[i].is_stated) {
            scalar_store(scalar, truth, open[i].number);
            if (!compare_close(scalar, dispute->got + offset, truth, dispute->tolerance))
                count_fault(dispute, open[i].index);
            if (dispute->answer->has_vouched &&
                !compare_close(scalar, dispute->want + offset, truth, dispute->tolerance))
                session.reply.revokes = true;
        }
        memcpy(dispute->want + offset, truth, size_bytes);
        dispute->is_amended = true;
    }
}

static bool host_must_decide(const Dispute *dispute, uint64_t number) {
    if (dispute->arg->expected.kind != DATA_FUNCTION)
        return false;
    /* A whole answer is final, except where `expect` gave nil: there it holds poison, or some kernel's
     * number. */
    return dispute->answer->kind == ANSWER_SAMPLED || dispute->answer->has_open_numbers ||
           compare_is_poison(arg_part(dispute->arg, number)->scalar,
                             dispute->want + arg_offset(dispute->arg, number - dispute->base), POISON);
}

static void settle(Dispute *dispute) {
    Expectation open[BATCH];
    size_t count = 0;
    uint64_t numbers = arg_numbers(&dispute->window);
    bool is_asking = !dispute->faults || host_now_s() < dispute->deadline_s;
    session_announce(PHASE_HOST);
    for (uint64_t i = 0; (i = compare_next_difference(&dispute->window, dispute->got, dispute->want,
                                                      dispute->tolerance, i)) < numbers;
         i++) {
        if (is_asking && host_must_decide(dispute, dispute->base + i))
            open[count++].index = dispute->base + i;
        else
            count_fault(dispute, dispute->base + i);
        if (count == BATCH) {
            decide(dispute, open, count);
            count = 0;
            is_asking = !dispute->faults || host_now_s() < dispute->deadline_s;
        }
    }
    if (count)
        decide(dispute, open, count);
    session_announce(PHASE_CHECK);
}

/* No configuration has passed by this kernel's answer yet. */
static bool is_untried(const Answer *answer) {
    return answer->kind == ANSWER_SAMPLED && !answer->has_vouched;
}

/* Poison matches nothing, so the host will decide wherever a kernel's answer is not finite. */
static void reopen_non_finite(const Arg *arg, void *want) {
    Scalar scalar = arg->type.is_struct ? SCALAR_CHAR : arg->type.parts->scalar;
    const uint32_t poison[] = {OTHER_POISON, OTHER_POISON};
    float *floats = want;
    double *doubles = want;
    for (size_t i = 0, count = (size_t)arg_bytes(arg) / 4; scalar == SCALAR_FLOAT && i < count; i++)
        if (!isfinite(floats[i]))
            memcpy(&floats[i], poison, sizeof *floats);
    for (size_t i = 0, count = (size_t)arg_bytes(arg) / 8; scalar == SCALAR_DOUBLE && i < count; i++)
        if (!isfinite(doubles[i]))
            memcpy(&doubles[i], poison, sizeof *doubles);
}

/* Returns whether the answer was amended. */
static bool settle_window(Dispute *dispute, uint64_t first_element, uint64_t elements) {
    size_t offset_bytes = (size_t)first_element * dispute->arg->type.size_bytes;
    Buffer want = dispute->answer->buffer;
    dispute->window.count = elements;
    dispute->base = first_element * dispute->arg->type.part_count;
    dispute->is_amended = false;
    want.offset_bytes += offset_bytes;
    want.size_bytes = (size_t)arg_bytes(&dispute->window);
    buffer_read(&dispute->stage->arrays[dispute->index]->buffer, offset_bytes, want.size_bytes, dispute->got);
    buffer_read(&want, 0, want.size_bytes, dispute->want);
    if (is_untried(dispute->answer))
        reopen_non_finite(&dispute->window, dispute->want);
    settle(dispute);
    if (dispute->is_amended)
        buffer_write(&want, dispute->want);
    return dispute->is_amended;
}

static const char *fault_against(const Stage *stage, size_t index, Answer *answer) {
    const Arg *arg = &stage->plan->args[index];
    const Buffer *output = &stage->arrays[index]->buffer;
    Tolerance tolerance = compare_tolerance(arg->tolerance, answer->typical_size);
    if (bulk_agree(output, &answer->buffer, &arg->type, tolerance, is_untried(answer)))
        return NULL;
    if (bulk_hash(&answer->buffer) != answer->hash) {
        session.reply.is_unfit = true;
        session_give_up(STATUS_WRONG, "it wrote far out of bounds, into the expected answer for '%s'",
                        arg->name);
    }
    size_t most = WINDOW_BYTES / arg->type.size_bytes + 1;
    most = most < arg->count ? most : (size_t)arg->count;
    Dispute dispute = {stage,
                       index,
                       arg,
                       answer,
                       tolerance,
                       *arg,
                       .got = arena_zeroed(&session.arena, most, arg->type.size_bytes),
                       .want = arena_zeroed(&session.arena, most, arg->type.size_bytes),
                       .deadline_s = host_now_s() + COUNTING_S};
    char got[sizeof(double)], want[sizeof(double)]; /* at the first fault */
    bool is_amended = false;
    for (uint64_t first = 0; first < arg->count; first += most) {
        is_amended |= settle_window(&dispute, first, arg->count - first < most ? arg->count - first : most);
        if (dispute.faults && dispute.first_fault >= dispute.base) {
            uint64_t offset = arg_offset(arg, dispute.first_fault - dispute.base);
            size_t size_bytes = scalar_facts[arg_part(arg, dispute.first_fault)->scalar].size_bytes;
            memcpy(got, dispute.got + offset, size_bytes);
            memcpy(want, dispute.want + offset, size_bytes);
        }
    }
    answer->has_open_numbers |= is_amended;
    if (is_amended)
        answer->hash = bulk_hash(&answer->buffer);
    if (!dispute.faults)
        return NULL;
    return answer_describe_fault(arg, dispute.first_fault, got, want,
                                 arena_format(&session.arena, "%llu of %llu",
                                              (unsigned long long)dispute.faults,
                                              (unsigned long long)arg_numbers(arg)));
}

static const char *fault_by_verify(const Stage *stage) {
    const Plan *plan = stage->plan;
    View *outputs = ARENA_NEW(&session.arena, View, plan->arg_count);
    for (size_t i = 0; i < plan->arg_count; i++)
        if (arg_is_result(&plan->args[i]))
            outputs[i] = (View){&plan->args[i], buffer_fetch(&stage->arrays[i]->buffer)};
    session_announce(PHASE_HOST);
    const char *fault =
        functions_verify(session.suite, &session.arena, plan, stage->inputs, outputs, &session.reply.metrics);
    session_announce(PHASE_CHECK);
    return fault;
}

static const char *check_name(const Plan *plan, Answer **answers) {
    static const char *const names[] = {"whole", "sampled", "reference"};
    const Answer *weakest = NULL;
    for (size_t i = 0; i < plan->arg_count; i++)
        if (answers[i] && (!weakest || answers[i]->kind > weakest->kind))
            weakest = answers[i];
    return weakest ? names[weakest->kind] : "verify";
}

static void judge(const Stage *stage, Answer **answers) {
    const Plan *plan = stage->plan;
    const char *fault = NULL;
    for (size_t i = 0; i < plan->arg_count && !fault; i++)
        fault = answers[i] ? fault_against(stage, i, answers[i]) : NULL;
    if (!fault && plan->has_verify)
        fault = fault_by_verify(stage);
    session.reply.checked = check_name(plan, answers);
    for (size_t i = 0; i < plan->arg_count; i++) {
        if (answers[i] && !fault)
            answers[i]->has_vouched = true;
        else if (answers[i] && answers[i]->kind == ANSWER_SAMPLED && !answers[i]->has_vouched &&
                 !plan->reference.step_count)
            answer_forget(answers[i]); /* it came from this very configuration */
    }
    if (fault) {
        stage_check_intact(stage); /* a stray write is the more telling fault, and spoils the worker */
        stage_check_kept(stage);
        session_give_up(STATUS_WRONG, "%s", fault);
    }
}

/* A byte that was never written may hold the right number by chance, but not under both poisons. */
static uint32_t poison_for(const Plan *plan) {
    bool is_narrow = false;
    for (const Arg *arg = plan->args; arg < plan->args + plan->arg_count; arg++) {
        if (arg_is_result(arg) && arg->expected.kind == DATA_NONE)
            return POISON;
        is_narrow |= arg->role == ROLE_OUTPUT && arg->type.parts->scalar <= SCALAR_USHORT;
    }
    return is_narrow && session.request->has_passed ? OTHER_POISON : POISON;
}

Timing verdict_reach(const Launcher *launcher) {
    const Stage *stage = launcher->stage;
    Answer **answers = answer_prepare(launcher);
    stage_poison(stage, poison_for(stage->plan));
    Timing timing = launch_run(launcher, LAUNCH_FIRST, NULL);
    stage_collect(stage);
    if (session.request->dump_prefix && !stage->plan->variant)
        dump_outputs(stage, session.request->dump_prefix);
    if (plan_states_answer(stage->plan)) {
        judge(stage, answers);
    } else {
        session.reply.status = STATUS_UNCHECKED;
        session.reply.checked = vote_cast(stage);
    }
    return timing;
}
