#include "worker/answer.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/hash.h"
#include "base/host.h"
#include "suite/functions.h"
#include "worker/bulk.h"
#include "worker/compare.h"

enum { MOST_ANSWERS = 128, TYPICAL_RUNS = 16, SAMPLED_RUNS = 128, FEWEST_SAMPLED = 32, FEW_NUMBERS = 64 };
/* Of one core's time: for a whole answer, for a sample, and for a whole answer once the sample has failed. */
static const double WHOLE_NS = 1e9, SAMPLE_NS = 0.1e9, WHOLE_AFTER_FAULT_NS = 10e9;

static Answer answers[MOST_ANSWERS];

void answer_forget(Answer *answer) {
    buffer_release(&answer->buffer);
    *answer = (Answer){0};
}

void answer_forget_all(void) {
    for (size_t i = 0; i < MOST_ANSWERS; i++)
        answer_forget(&answers[i]);
}

static Answer *find(uint64_t key) {
    for (Answer *answer = answers; answer < answers + MOST_ANSWERS; answer++)
        if (answer->key == key)
            return answer;
    return NULL;
}

static void make_room(size_t needed) {
    size_t vacant = 0;
    for (Answer *answer = answers; answer < answers + MOST_ANSWERS; answer++) {
        if (answer->problem_key != session.problem_key || !answer->is_ready)
            answer_forget(answer);
        vacant += !answer->key;
    }
    if (vacant < needed)
        answer_forget_all();
}

static const char *number_text(Scalar scalar, const void *bytes) {
    Number number = scalar_load(scalar, bytes);
    if (number.is_real)
        return arena_format(&session.arena, "%.*g", scalar == SCALAR_DOUBLE ? 17 : 9, number.real);
    return scalar == SCALAR_ULONG ? arena_format(&session.arena, "%llu", (unsigned long long)number.whole)
                                  : arena_format(&session.arena, "%lld", (long long)number.whole);
}

const char *answer_describe_fault(const Arg *arg, uint64_t index, const void *got, const void *want,
                                  const char *how_many) {
    const Part *part = arg_part(arg, index);
    bool is_unwritten =
        scalar_facts[part->scalar].size_bytes > 1 &&
        (compare_is_poison(part->scalar, got, POISON) || compare_is_poison(part->scalar, got, OTHER_POISON));
    Number a = scalar_load(part->scalar, got), b = scalar_load(part->scalar, want);
    bool is_near = a.is_real && fabs(a.real - b.real) < 1e-3 * fabs(b.real);
    return arena_format(&session.arena, "first bad index %s[%llu]%s: got %s%s, expected %s; %s differ%s",
                        arg->name,
                        (unsigned long long)(arg->type.is_struct ? index / arg->type.part_count : index),
                        part->label, number_text(part->scalar, got), is_unwritten ? " (never written)" : "",
                        number_text(part->scalar, want), how_many,
                        is_near ? ". If that is only rounding, set 'tolerance'" : "");
}

/* The first call is left out, since a suite may prepare its tables in it. */
static double cost_per_number_ns(const Stage *stage, size_t index) {
    uint64_t numbers = arg_numbers(&stage->plan->args[index]), seed = 0;
    Expectation some[256];
    double cost_ns = INFINITY, spent_ns = 0;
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

static void finish(Answer *answer, const Arg *arg, AnswerKind kind) {
    buffer_write_guards(&answer->buffer);
    answer->hash = bulk_hash(&answer->buffer);
    answer->kind = kind;
    if (arg->tolerance.has_floor && arg->tolerance.relative > 0)
        answer->typical_size =
            compare_typical_size(arg, compare_read_spread(arg, &answer->buffer, TYPICAL_RUNS));
}

/* What `expect` leaves open holds what an array that was left alone holds. */
static void compute_whole(Answer *answer, const Stage *stage, size_t index) {
    const Arg *arg = &stage->plan->args[index];
    size_t words = answer->buffer.size_bytes / 4 + 1;
    uint32_t *bytes = memory_resize(NULL, words, 4);
    for (size_t i = 0; i < words; i++)
        bytes[i] = POISON;
    session_announce(PHASE_HOST);
    if (arg->expected.kind == DATA_FUNCTION)
        functions_expect_all(session.suite, stage->plan, stage->inputs, index, bytes);
    else
        data_write(arg, &arg->expected, bytes);
    session_announce(PHASE_CHECK);
    buffer_write(&answer->buffer, bytes);
    free(bytes);
    finish(answer, arg, ANSWER_WHOLE);
    answer->is_ready = true;
}

/* Returns NULL, or the lowest fault. The tolerance's floor comes from the host's numbers, not the kernel's.
 */
static const char *check_spread(Answer *answer, const Stage *stage, size_t index, double cost_ns) {
    const Arg *arg = &stage->plan->args[index];
    Spread got = compare_read_spread(arg, &answer->buffer, SAMPLED_RUNS);
    got.count = (size_t)fmin((double)got.count, fmax(FEWEST_SAMPLED, SAMPLE_NS / cost_ns));
    Spread want = {got.indices, arena_zeroed(&session.arena, got.count, sizeof(double)), got.count};
    Expectation *expected = ARENA_NEW(&session.arena, Expectation, got.count);
    for (size_t i = 0; i < got.count; i++)
        expected[i].index = got.indices[i];
    session_announce(PHASE_HOST);
    functions_expect(session.suite, stage->plan, stage->inputs, index, expected, got.count);
    session_announce(PHASE_CHECK);
    for (size_t i = 0; i < got.count; i++)
        if (expected[i].is_stated)
            scalar_store(arg_part(arg, got.indices[i])->scalar, want.numbers[i], expected[i].number);
    answer->typical_size = compare_typical_size(arg, want);
    Tolerance tolerance = compare_tolerance(arg->tolerance, answer->typical_size);
    size_t faults = 0, lowest = 0;
    for (size_t i = 0; i < got.count; i++)
        if (expected[i].is_stated &&
            !compare_close(arg_part(arg, got.indices[i])->scalar, got.numbers[i], want.numbers[i], tolerance))
            lowest = !faults++ || got.indices[i] < got.indices[lowest] ? i : lowest;
    return faults
               ? answer_describe_fault(arg, got.indices[lowest], got.numbers[lowest], want.numbers[lowest],
                                       arena_format(&session.arena, "%zu of %zu sampled", faults, got.count))
               : NULL;
}

/* The other poison makes whatever the kernel leaves unwritten differ from the checked launch, so the host
 * sees it. */
static void run_kernel(const Launcher *launcher, bool has_host) {
    const Stage *stage = launcher->stage;
    Launcher maker = *launcher;
    if (stage->plan->reference.step_count) {
        maker = launch_prepare(stage->plan, &stage->plan->reference);
        maker.stage = stage;
        launch_choose_slices(&maker, NAN);
    }
    stage_poison(stage, has_host ? OTHER_POISON : POISON);
    launch_run(&maker, LAUNCH_FIRST, NULL);
    stage_collect(stage);
    stage_check_intact(stage);
}

static void take_from_kernel(Answer *answer, const Stage *stage, size_t index, double cost_ns) {
    const Arg *arg = &stage->plan->args[index];
    buffer_copy(&answer->buffer, &stage->arrays[index]->buffer);
    finish(answer, arg, arg->expected.kind == DATA_NONE ? ANSWER_REFERENCE : ANSWER_SAMPLED);
    const char *fault = answer->kind == ANSWER_SAMPLED ? check_spread(answer, stage, index, cost_ns) : NULL;
    if (fault)
        stage_check_kept(stage);
    if (fault && stage->plan->reference.step_count)
        session_give_up(STATUS_WRONG, "the reference kernel disagrees with 'expect': %s", fault);
    if (fault && cost_ns * (double)arg_numbers(arg) > WHOLE_AFTER_FAULT_NS)
        session_give_up(STATUS_WRONG, "%s", fault);
    if (fault)
        compute_whole(answer, stage, index); /* to name the first bad index, and how many there are */
    answer->is_ready = true;
}

static Answer *find_or_start(const Stage *stage, size_t index) {
    const Arg *arg = &stage->plan->args[index];
    uint64_t key = hash_text(stage->key, arg->name);
    Answer *answer = find(key);
    if (!answer && !(answer = find(0)))
        session_give_up(STATUS_SKIPPED, "a benchmark has at most %d outputs", MOST_ANSWERS);
    if (!answer->key)
        *answer = (Answer){.key = key,
                           .problem_key = session.problem_key,
                           .buffer = buffer_new((size_t)arg_bytes(arg), arg->name)};
    return answer;
}

Answer **answer_prepare(const Launcher *launcher) {
    const Stage *stage = launcher->stage;
    const Plan *plan = stage->plan;
    Answer **found = ARENA_NEW(&session.arena, Answer *, plan->arg_count);
    double *costs_ns = ARENA_NEW(&session.arena, double, plan->arg_count);
    bool needs_kernel = false, has_host = false;
    size_t results = 0;
    for (size_t i = 0; i < plan->arg_count; i++)
        results += arg_is_result(&plan->args[i]);
    make_room(results);
    for (size_t i = 0; i < plan->arg_count; i++) {
        const Arg *arg = &plan->args[i];
        if (!arg_is_result(arg) || (arg->expected.kind == DATA_NONE && !plan->reference.step_count))
            continue;
        if ((found[i] = find_or_start(stage, i))->is_ready)
            continue;
        if (arg->expected.kind == DATA_FUNCTION && session.request->effort != EFFORT_FULL &&
            arg_numbers(arg) > FEW_NUMBERS)
            costs_ns[i] = cost_per_number_ns(stage, i);
        if (arg->expected.kind != DATA_NONE && costs_ns[i] * (double)arg_numbers(arg) <= WHOLE_NS)
            compute_whole(found[i], stage, i);
        needs_kernel |= !found[i]->is_ready;
        has_host |= !found[i]->is_ready && arg->expected.kind != DATA_NONE;
    }
    if (needs_kernel)
        run_kernel(launcher, has_host);
    for (size_t i = 0; i < plan->arg_count; i++)
        if (found[i] && !found[i]->is_ready)
            take_from_kernel(found[i], stage, i, costs_ns[i]);
    return found;
}
