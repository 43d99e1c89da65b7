#include "worker/answer_table.h"

#include <math.h>
#include <stdlib.h>

#include "base/hash.h"
#include "base/host.h"
#include "base/parallel.h"
#include "suite/callbacks.h"
#include "worker/answer_cache.h"
#include "worker/difference.h"
#include "worker/empty_output.h"

static constexpr int MOST_ANSWERS = 128;
static constexpr int FEW_NUMBERS = 64;
static constexpr int MOST_PROBES = 256;
static constexpr int POISON_GRAIN = 1 << 20;
/* If `expect` needs more than this much of one core's time for a whole answer, the reference kernel makes the
 * answer instead. */
static constexpr double LONGEST_HOST_ANSWER_NS = 1e9;
/* The time that the host then spends on checking a sample of the reference kernel's answer. */
static constexpr double SAMPLE_CHECK_NS = 0.1e9;

typedef struct {
    uint64_t key, problem_key;
    bool is_ready;
    Answer answer;
} AnswerSlot;

static AnswerSlot slots[MOST_ANSWERS];

static void release_slot(AnswerSlot *slot) {
    buffer_release(&slot->answer.buffer);
    *slot = (AnswerSlot){};
}

void answer_table_clear(void) {
    for (size_t i = 0; i < MOST_ANSWERS; i++)
        release_slot(&slots[i]);
}

static AnswerSlot *find_slot(uint64_t key) {
    for (AnswerSlot *slot = slots; slot < slots + MOST_ANSWERS; slot++)
        if (slot->key == key)
            return slot;
    return nullptr;
}

/* Releases unfinished answers and those of other problems, and all the rest if `needed` slots are still not
 * free. */
static void make_room(size_t needed) {
    size_t vacant = 0;
    for (AnswerSlot *slot = slots; slot < slots + MOST_ANSWERS; slot++) {
        if (slot->key && (slot->problem_key != session.problem_key || !slot->is_ready))
            release_slot(slot);
        vacant += !slot->key;
    }
    if (vacant < needed)
        answer_table_clear();
}

static AnswerSlot *find_or_claim_slot(const BufferSet *buffers, size_t index, uint32_t poison) {
    const Arg *arg = &buffers->plan->args[index];
    uint64_t key = hash_text(buffers->key + (arg->expected.kind == DATA_NONE ? poison : 0), arg->name);
    AnswerSlot *slot = find_slot(key);
    if (!slot && !(slot = find_slot(0)))
        session_abort(STATUS_SKIPPED, "a benchmark has at most %d outputs", MOST_ANSWERS);
    slot->key = key;
    slot->problem_key = session.problem_key;
    return slot;
}

/* Estimates the time that `expect` takes for one number. Returns 0 for an answer that is tiny or is no
 * function. The first call does not count towards the time limit, since a suite may prepare its tables in
 * it. */
static double cost_per_number_ns(const BufferSet *buffers, size_t index) {
    const Arg *arg = &buffers->plan->args[index];
    uint64_t numbers = arg_numbers(arg), seed = 0;
    Expectation probes[MOST_PROBES];
    double cost_ns = INFINITY, spent_ns = 0;
    if (arg->expected.kind != DATA_FUNCTION || numbers <= FEW_NUMBERS)
        return 0;
    session_enter_phase(PHASE_HOST);
    for (size_t count = 1; count <= COUNT_OF(probes) && (spent_ns < 5e6 || count <= 4); count *= 4) {
        for (size_t i = 0; i < count; i++, seed++)
            probes[i].index = hash_bytes(0, &seed, sizeof seed) % numbers;
        double batch_ns =
            callbacks_expect_some(session.suite, buffers->plan, buffers->inputs, index, probes, count);
        spent_ns += count > 1 ? batch_ns : 0;
        cost_ns = fmin(cost_ns, batch_ns / (double)count);
    }
    session_enter_phase(PHASE_CHECK);
    return cost_ns;
}

static void poison_words(void *words, size_t thread, uint64_t first, uint64_t end) {
    (void)thread;
    for (uint64_t i = first; i < end; i++)
        ((uint32_t *)words)[i] = POISON;
}

/* Computes the answer into `words`, and returns for how many numbers `expect` gave nil. Those numbers get the
 * value that they would have if the kernel left them alone. */
static uint64_t compute_on_host(const BufferSet *buffers, size_t index, double cost_ns, uint32_t *words) {
    const Arg *arg = &buffers->plan->args[index];
    const Buffer *first_contents = &buffers->arrays[index]->first_contents;
    if (first_contents->handle)
        buffer_read(first_contents, 0, first_contents->size_bytes, words);
    else
        parallel_for(arg_bytes(arg) / 4 + 1, POISON_GRAIN, poison_words, words);
    session_enter_phase(PHASE_ANSWER);
    if (arg->expected.kind == DATA_FUNCTION)
        return callbacks_expect_all(session.suite, buffers->plan, buffers->inputs, index, words, cost_ns);
    data_write(arg, &arg->expected, words);
    return 0;
}

static void make_answer_on_host(AnswerSlot *slot, const BufferSet *buffers, size_t index, double cost_ns) {
    static uint32_t *words; /* static, so that an aborted request leaks nothing */
    const Arg *arg = &buffers->plan->args[index];
    size_t size_bytes = (size_t)arg_bytes(arg);
    uint64_t unstated;
    slot->answer = (Answer){.arg = arg, .buffer = buffer_new(size_bytes, arg->name), .kind = ANSWER_WHOLE};
    words = memory_resize(words, (size_bytes + ANSWER_CACHE_TRAILER_BYTES) / 4 + 1, 4);
    const char *path = answer_cache_path(buffers, index, cost_ns);
    if (!answer_cache_read(path, words, size_bytes, &unstated)) {
        double start_s = host_now_s();
        unstated = compute_on_host(buffers, index, cost_ns, words);
        if (unstated == arg_numbers(arg) && !buffers->plan->variant)
            fail(EXIT_USAGE,
                 "%s: 'expect' of '%s' gave no number for '%s'; does its function lack a 'return'?",
                 session.request->suite.path, buffers->plan->point.benchmark, arg->name);
        answer_cache_write(path, words, size_bytes, unstated, host_now_s() - start_s);
    }
    session_enter_phase(PHASE_CHECK);
    buffer_write(&slot->answer.buffer, words);
    free(words);
    words = nullptr;
    answer_seal(&slot->answer);
    slot->answer.defers_to_expect = unstated && !arg->is_unordered;
    slot->is_ready = true;
}

/* If there is an `expect`, the reference kernel runs on the other poison value. Any number that it leaves
 * unwritten then differs from the configuration's output, and `expect` decides it. */
static void run_reference(const BufferSet *buffers, uint32_t poison, bool has_expect) {
    Launcher reference = launch_prepare(buffers->plan, &buffers->plan->reference);
    reference.buffers = buffers;
    launch_choose_slices(&reference, NAN);
    launch_for_outputs(&reference, has_expect == (poison == POISON) ? OTHER_POISON : POISON);
    buffer_set_check_intact(buffers);
    const char *fault = has_expect ? nullptr : protocol_empty_output_text(empty_output_of(buffers, nullptr));
    if (fault)
        session_abort(STATUS_NO_OUTPUT, "the reference kernel %s", fault);
}

static void make_answer_from_reference(AnswerSlot *slot, const BufferSet *buffers, size_t index,
                                       double cost_ns) {
    Answer *answer = &slot->answer;
    *answer = answer_from_output(buffers, index, ANSWER_REFERENCE);
    answer->defers_to_expect = answer->arg->expected.kind == DATA_FUNCTION;
    const char *fault = answer->defers_to_expect
                            ? difference_in_sample(buffers, index, answer, SAMPLE_CHECK_NS / cost_ns)
                            : nullptr;
    if (fault) {
        buffer_set_check_reused(buffers);
        session_abort(STATUS_WRONG, "the reference kernel disagrees with 'expect': %s", fault);
    }
    slot->is_ready = true;
}

static bool should_compute_on_host(const Plan *plan, const Arg *arg, double cost_ns) {
    return arg->expected.kind != DATA_NONE &&
           (!plan->reference.step_count || session.request->effort == EFFORT_FULL || arg->is_unordered ||
            cost_ns * (double)arg_numbers(arg) <= LONGEST_HOST_ANSWER_NS);
}

Answer **answer_table_prepare(const Launcher *launcher, uint32_t poison) {
    const BufferSet *buffers = launcher->buffers;
    const Plan *plan = buffers->plan;
    AnswerSlot **found = ARENA_NEW(&session.arena, AnswerSlot *, plan->arg_count);
    Answer **answers = ARENA_NEW(&session.arena, Answer *, plan->arg_count);
    double *costs_ns = ARENA_NEW(&session.arena, double, plan->arg_count);
    bool needs_reference = false, has_expect = false;
    size_t results = 0;
    for (size_t i = 0; i < plan->arg_count; i++)
        results += arg_is_result(&plan->args[i]);
    make_room(results);
    for (size_t i = 0; i < plan->arg_count; i++) {
        const Arg *arg = &plan->args[i];
        if (!arg_is_result(arg) || (arg->expected.kind == DATA_NONE && !plan->reference.step_count))
            continue;
        found[i] = find_or_claim_slot(buffers, i, poison);
        answers[i] = &found[i]->answer;
        answers[i]->arg = arg;
        if (found[i]->is_ready)
            continue;
        costs_ns[i] = cost_per_number_ns(buffers, i);
        if (should_compute_on_host(plan, arg, costs_ns[i]))
            make_answer_on_host(found[i], buffers, i, costs_ns[i]);
        needs_reference |= !found[i]->is_ready;
        has_expect |= !found[i]->is_ready && arg->expected.kind != DATA_NONE;
    }
    if (needs_reference)
        run_reference(buffers, poison, has_expect);
    for (size_t i = 0; i < plan->arg_count; i++)
        if (found[i] && !found[i]->is_ready)
            make_answer_from_reference(found[i], buffers, i, costs_ns[i]);
    return answers;
}
