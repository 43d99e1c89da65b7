#include "worker/answer.h"

#include <math.h>
#include <stdlib.h>

#include "base/hash.h"
#include "base/host.h"
#include "base/parallel.h"
#include "suite/functions.h"
#include "worker/answer_cache.h"
#include "worker/bulk.h"
#include "worker/difference.h"
#include "worker/effect.h"

enum { MOST_ANSWERS = 128, FEW_NUMBERS = 64, MOST_PROBES = 256, POISON_GRAIN = 1 << 20 };
/* Of one core's time: past this, a reference kernel makes the answer; and the host then checks a sample of
 * it. */
static constexpr double WHOLE_NS = 1e9;
static constexpr double SAMPLE_NS = 0.1e9;

typedef struct {
    uint64_t key, problem_key;
    bool is_ready;
    Answer answer;
} Slot;

static Slot slots[MOST_ANSWERS];

static void forget(Slot *slot) {
    buffer_release(&slot->answer.buffer);
    *slot = (Slot){};
}

void answer_forget_all(void) {
    for (size_t i = 0; i < MOST_ANSWERS; i++)
        forget(&slots[i]);
}

static Slot *find(uint64_t key) {
    for (Slot *slot = slots; slot < slots + MOST_ANSWERS; slot++)
        if (slot->key == key)
            return slot;
    return nullptr;
}

static void make_room(size_t needed) {
    size_t vacant = 0;
    for (Slot *slot = slots; slot < slots + MOST_ANSWERS; slot++) {
        if (slot->key && (slot->problem_key != session.problem_key || !slot->is_ready))
            forget(slot);
        vacant += !slot->key;
    }
    if (vacant < needed)
        answer_forget_all();
}

static Slot *find_or_start(const Stage *stage, size_t index, uint32_t poison) {
    const Arg *arg = &stage->plan->args[index];
    uint64_t key = hash_text(stage->key + (arg->expected.kind == DATA_NONE ? poison : 0), arg->name);
    Slot *slot = find(key);
    if (!slot && !(slot = find(0)))
        session_give_up(STATUS_SKIPPED, "a benchmark has at most %d outputs", MOST_ANSWERS);
    slot->key = key;
    slot->problem_key = session.problem_key;
    return slot;
}

/* The first call is left out, since a suite may prepare its tables in it. */
static double cost_per_number_ns(const Stage *stage, size_t index) {
    const Arg *arg = &stage->plan->args[index];
    uint64_t numbers = arg_numbers(arg), seed = 0;
    Expectation some[MOST_PROBES];
    double cost_ns = INFINITY, spent_ns = 0;
    if (arg->expected.kind != DATA_FUNCTION || numbers <= FEW_NUMBERS)
        return 0;
    session_announce(PHASE_HOST);
    for (size_t count = 1; count <= COUNT_OF(some) && (spent_ns < 5e6 || count <= 4); count *= 4) {
        for (size_t i = 0; i < count; i++, seed++)
            some[i].index = hash_bytes(0, &seed, sizeof seed) % numbers;
        double batch_ns = functions_expect(session.suite, stage->plan, stage->inputs, index, some, count);
        spent_ns += count > 1 ? batch_ns : 0;
        cost_ns = fmin(cost_ns, batch_ns / (double)count);
    }
    session_announce(PHASE_CHECK);
    return cost_ns;
}

static void seal(Answer *answer) {
    buffer_write_guards(&answer->buffer);
    answer->hash = bulk_hash(&answer->buffer);
}

Answer answer_from_output(const Stage *stage, size_t index, AnswerKind kind) {
    const Arg *arg = &stage->plan->args[index];
    Answer answer = {.arg = arg, .buffer = buffer_new((size_t)arg_bytes(arg), arg->name), .kind = kind};
    buffer_copy(&answer.buffer, &stage->arrays[index]->buffer);
    seal(&answer);
    return answer;
}

static void poison_words(void *words, size_t thread, uint64_t first, uint64_t end) {
    (void)thread;
    for (uint64_t i = first; i < end; i++)
        ((uint32_t *)words)[i] = POISON;
}

/* What `expect` leaves open holds what an array that was left alone holds. Returns how many numbers that is.
 */
static uint64_t compute(const Stage *stage, size_t index, double cost_ns, uint32_t *words) {
    const Arg *arg = &stage->plan->args[index];
    const Buffer *first_contents = &stage->arrays[index]->first_contents;
    if (first_contents->handle)
        buffer_read(first_contents, 0, first_contents->size_bytes, words);
    else
        parallel_for(arg_bytes(arg) / 4 + 1, POISON_GRAIN, poison_words, words);
    session_announce(PHASE_ANSWER);
    if (arg->expected.kind == DATA_FUNCTION)
        return functions_expect_all(session.suite, stage->plan, stage->inputs, index, words, cost_ns);
    data_write(arg, &arg->expected, words);
    return 0;
}

static void take_from_host(Slot *slot, const Stage *stage, size_t index, double cost_ns) {
    static uint32_t *words; /* static, so that giving up leaks nothing */
    const Arg *arg = &stage->plan->args[index];
    size_t size_bytes = (size_t)arg_bytes(arg);
    uint64_t unstated;
    slot->answer = (Answer){.arg = arg, .buffer = buffer_new(size_bytes, arg->name), .kind = ANSWER_WHOLE};
    words = memory_resize(words, (size_bytes + ANSWER_CACHE_TRAILER_BYTES) / 4 + 1, 4);
    const char *path = answer_cache_path(stage, index, cost_ns);
    if (!answer_cache_read(path, words, size_bytes, &unstated)) {
        double start_s = host_now_s();
        unstated = compute(stage, index, cost_ns, words);
        if (unstated == arg_numbers(arg) && !stage->plan->variant)
            fail(EXIT_USAGE,
                 "%s: 'expect' of '%s' gave no number for '%s'; does its function lack a 'return'?",
                 session.request->suite.path, stage->plan->point.benchmark, arg->name);
        answer_cache_write(path, words, size_bytes, unstated, host_now_s() - start_s);
    }
    session_announce(PHASE_CHECK);
    buffer_write(&slot->answer.buffer, words);
    free(words);
    words = nullptr;
    seal(&slot->answer);
    slot->answer.asks_host = unstated && !arg->is_unordered;
    slot->is_ready = true;
}

/* With `expect` it gets the other poison, so that the host decides wherever it leaves a number unwritten. */
static void run_reference(const Stage *stage, uint32_t poison, bool has_host) {
    Launcher maker = launch_prepare(stage->plan, &stage->plan->reference);
    maker.stage = stage;
    launch_choose_slices(&maker, NAN);
    launch_for_outputs(&maker, has_host == (poison == POISON) ? OTHER_POISON : POISON);
    stage_check_intact(stage);
    const char *fault = has_host ? nullptr : effect_fault(stage, nullptr);
    if (fault)
        session_give_up(STATUS_NO_OUTPUT, "the reference kernel %s", fault);
}

static void take_from_reference(Slot *slot, const Stage *stage, size_t index, double cost_ns) {
    Answer *answer = &slot->answer;
    *answer = answer_from_output(stage, index, ANSWER_REFERENCE);
    answer->asks_host = answer->arg->expected.kind == DATA_FUNCTION;
    const char *fault =
        answer->asks_host ? difference_in_sample(stage, index, answer, SAMPLE_NS / cost_ns) : nullptr;
    if (fault) {
        stage_check_kept(stage);
        session_give_up(STATUS_WRONG, "the reference kernel disagrees with 'expect': %s", fault);
    }
    slot->is_ready = true;
}

static bool is_for_host(const Plan *plan, const Arg *arg, double cost_ns) {
    return arg->expected.kind != DATA_NONE &&
           (!plan->reference.step_count || session.request->effort == EFFORT_FULL || arg->is_unordered ||
            cost_ns * (double)arg_numbers(arg) <= WHOLE_NS);
}

Answer **answer_prepare(const Launcher *launcher, uint32_t poison) {
    const Stage *stage = launcher->stage;
    const Plan *plan = stage->plan;
    Slot **found = ARENA_NEW(&session.arena, Slot *, plan->arg_count);
    Answer **answers = ARENA_NEW(&session.arena, Answer *, plan->arg_count);
    double *costs_ns = ARENA_NEW(&session.arena, double, plan->arg_count);
    bool needs_reference = false, has_host = false;
    size_t results = 0;
    for (size_t i = 0; i < plan->arg_count; i++)
        results += arg_is_result(&plan->args[i]);
    make_room(results);
    for (size_t i = 0; i < plan->arg_count; i++) {
        const Arg *arg = &plan->args[i];
        if (!arg_is_result(arg) || (arg->expected.kind == DATA_NONE && !plan->reference.step_count))
            continue;
        found[i] = find_or_start(stage, i, poison);
        answers[i] = &found[i]->answer;
        answers[i]->arg = arg;
        if (found[i]->is_ready)
            continue;
        costs_ns[i] = cost_per_number_ns(stage, i);
        if (is_for_host(plan, arg, costs_ns[i]))
            take_from_host(found[i], stage, i, costs_ns[i]);
        needs_reference |= !found[i]->is_ready;
        has_host |= !found[i]->is_ready && arg->expected.kind != DATA_NONE;
    }
    if (needs_reference)
        run_reference(stage, poison, has_host);
    for (size_t i = 0; i < plan->arg_count; i++)
        if (found[i] && !found[i]->is_ready)
            take_from_reference(found[i], stage, i, costs_ns[i]);
    return answers;
}
