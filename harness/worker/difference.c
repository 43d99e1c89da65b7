#include "worker/difference.h"

#include <math.h>
#include <string.h>

#include "base/hash.h"
#include "base/host.h"
#include "suite/functions.h"
#include "worker/bulk.h"
#include "worker/contents.h"

enum { BATCH = 64, RUN_NUMBERS = 16, MOST_RUNS = 128, FEWEST_RUNS = 8 };
/* Longer arrays are not sorted just to explain a difference. */
enum { MOST_SORTED_NUMBERS = 1 << 22 };
/* Once an output is known to be wrong, the host goes on deciding only this long. */
static constexpr double DECIDING_S = 0.5;
/* The same values in another order have the same sum, but for this share of their differences. */
static constexpr double BALANCED = 1e-2;

static Contents contents_of_answer(const Stage *stage, size_t index, const Answer *answer) {
    return contents_in(stage, index, answer->arg, &answer->buffer);
}

/* Of two number types, the coarser one's tolerance holds. */
static Tally start_tally(const Arg *arg, const Answer *answer) {
    Tolerance tolerance = arg->tolerance, other = answer->arg->tolerance;
    tolerance.relative = fmax(tolerance.relative, other.relative);
    tolerance.reordering = fmax(tolerance.reordering, other.reordering);
    DataKind kind = arg->expected.kind;
    return (Tally){tolerance, kind == DATA_NONE || kind == DATA_NPY || kind == DATA_RAW,
                   .floors = &answer->floors};
}

/* Returns whether they are new. */
static bool add_floors(const Stage *stage, size_t index, Answer *answer) {
    if (answer->has_floors || !answer->arg->tolerance.has_floor)
        return false;
    answer->floors = contents_floors(contents_of_answer(stage, index, answer));
    return answer->has_floors = true;
}

/* Until a configuration has passed by a reference's answer, the host decides wherever that is not finite. */
static bool is_untried(const Answer *answer) {
    return answer->kind == ANSWER_REFERENCE && answer->asks_host && !answer->has_vouched;
}

static bool agrees_on_device(const Stage *stage, size_t index, const Answer *answer) {
    const Arg *arg = &stage->plan->args[index];
    const Buffer *output = &stage->arrays[index]->buffer;
    Tally tally = start_tally(arg, answer);
    return arg->type.parts->scalar == answer->arg->type.parts->scalar &&
           output->size_bytes == answer->buffer.size_bytes &&
           bulk_agree(output, &answer->buffer, &arg->type, compare_plain_bound(&tally, arg),
                      is_untried(answer));
}

typedef struct {
    Window got;
    Tally tally;
    bool needs_host;
} Piece;

/* The host's part in comparing one output. */
typedef struct {
    const Stage *stage;
    size_t index;
    Answer *answer;
    Tally tally;
    Reader got, want;
    Piece pieces[CONTENTS_MOST_PIECES];
    bool is_amended, wrote_unstated;
    bool keeps_piece; /* this piece of the answer holds nothing that only this output gave it */
} Comparison;

static Window single(const Window *window, uint64_t number, char *bytes) {
    return (Window){window->arg, bytes, number, number + 1, window->poison};
}

/* The answer takes the host's number. Where the host states none, it takes the output's. */
static void decide(Comparison *comparison, Expectation *open, size_t count) {
    const Stage *stage = comparison->stage;
    const Window *got = &comparison->got.window, *want = &comparison->want.window,
                 *before = comparison->got.before;
    session_announce(PHASE_HOST);
    functions_expect(session.suite, stage->plan, stage->inputs, comparison->index, open, count);
    for (const Expectation *each = open; each < open + count; each++) {
        Scalar scalar = arg_part(got->arg, each->index)->scalar;
        char truth[sizeof(double)], *held = window_at(want, each->index);
        memcpy(truth, window_at(got, each->index), scalar_facts[scalar].size_bytes);
        if (each->is_stated) {
            scalar_store(scalar, truth, each->number);
            Window old = single(want, each->index, held), new = single(want, each->index, truth);
            session.reply.revokes |=
                comparison->answer->has_vouched &&
                compare_next_difference(&comparison->tally, &old, &new, before, each->index) == each->index;
        } else if (!window_is_untouched(got, before, each->index)) {
            comparison->wrote_unstated = true;
            comparison->keeps_piece = false;
        }
        memcpy(held, truth, scalar_facts[scalar].size_bytes);
    }
}

/* Has the host decide where a piece differs from the answer. */
static void ask_host(Comparison *comparison, const Window *got) {
    const Window *want = &comparison->want.window;
    Expectation open[BATCH];
    size_t asked = 0;
    for (uint64_t i = got->first; i < got->end; i++) {
        uint64_t differing =
            compare_next_difference(&comparison->tally, got, want, comparison->got.before, i);
        for (i = is_untried(comparison->answer) ? i : differing; i <= differing && i < got->end; i++) {
            if (i < differing && isfinite(window_number(want, i).real))
                continue;
            open[asked++ % BATCH].index = i;
            if (asked % BATCH == 0)
                decide(comparison, open, BATCH);
        }
        i = differing;
    }
    if (asked % BATCH)
        decide(comparison, open, asked % BATCH);
}

static void compare_piece(void *context, size_t place, const Window *got) {
    Comparison *comparison = context;
    const Window *want = &comparison->want.window;
    Piece piece = {*got, start_tally(got->arg, comparison->answer), false};
    compare_add(&piece.tally, got, want, comparison->got.before);
    piece.needs_host = piece.tally.doubtful.count > 0;
    for (uint64_t i = got->first; i < got->end && !piece.needs_host && is_untried(comparison->answer); i++)
        piece.needs_host = !isfinite(window_number(want, i).real);
    comparison->pieces[place] = piece;
}

static void amend_piece(Comparison *comparison, size_t place) {
    Window got = comparison->pieces[place].got;
    comparison->keeps_piece = true;
    ask_host(comparison, &got);
    session_announce(PHASE_CHECK);
    if (comparison->keeps_piece)
        contents_write(&comparison->want, got.first, got.end);
    comparison->is_amended |= comparison->keeps_piece;
    compare_piece(comparison, place, &got);
}

static void compare_windows(Comparison *comparison) {
    double deadline_s = host_now_s() + DECIDING_S;
    bool may_ask = comparison->answer->asks_host && !comparison->got.contents.sorted;
    while (contents_next(&comparison->got) && contents_next(&comparison->want)) {
        size_t count = contents_share(&comparison->got.window, compare_piece, comparison);
        for (size_t i = 0; i < count; i++) {
            if (may_ask && comparison->pieces[i].needs_host &&
                (!comparison->tally.sure.count || host_now_s() < deadline_s))
                amend_piece(comparison, i);
            compare_join(&comparison->tally, &comparison->pieces[i].tally);
        }
    }
}

static Difference compare_on_host(const Stage *stage, size_t index, Answer *answer, bool sorts) {
    const Arg *arg = &stage->plan->args[index];
    Contents got = contents_of(stage, index), want = contents_of_answer(stage, index, answer);
    Comparison comparison = {stage,
                             index,
                             answer,
                             start_tally(arg, answer),
                             .got = {.contents = sorts ? contents_sorted(got, 0) : got},
                             .want = {.contents = sorts ? contents_sorted(want, 1) : want, .slot = 1}};
    compare_windows(&comparison);
    if (comparison.is_amended)
        answer->hash = bulk_hash(&answer->buffer);
    const Faults *faults = compare_faults(&comparison.tally);
    return (Difference){faults ? arg : nullptr, answer, faults ? *faults : (Faults){}, index,
                        comparison.wrote_unstated};
}

/* Past `most_sorted` numbers, only elements with the very same bytes agree. */
static Difference compare_unordered(const Stage *stage, size_t index, Answer *answer, uint64_t most_sorted) {
    const Arg *arg = &stage->plan->args[index];
    if (contents_hash_elements(contents_of(stage, index)) ==
        contents_hash_elements(contents_of_answer(stage, index, answer)))
        return (Difference){};
    return arg_numbers(arg) > most_sorted ? (Difference){.arg = arg}
                                          : compare_on_host(stage, index, answer, true);
}

Difference difference_find(const Stage *stage, size_t index, Answer *answer) {
    const Arg *arg = &stage->plan->args[index];
    if (agrees_on_device(stage, index, answer))
        return (Difference){};
    if (bulk_hash(&answer->buffer) != answer->hash) {
        session.reply.is_unfit = true;
        session_give_up(STATUS_WRONG, "it wrote far out of bounds, into the expected answer for '%s'",
                        arg->name);
    }
    if (add_floors(stage, index, answer) && agrees_on_device(stage, index, answer))
        return (Difference){};
    return arg->is_unordered ? compare_unordered(stage, index, answer, UINT64_MAX)
                             : compare_on_host(stage, index, answer, false);
}

static const char *number_text(const Arg *arg, uint64_t index, Number number, bool is_unwritten) {
    return arena_format(&session.arena, "%s%s",
                        scalar_text(&session.arena, arg_part(arg, index)->scalar, number),
                        is_unwritten && arg->role == ROLE_OUTPUT ? " (never written)" : "");
}

static const char *faults_text(const Arg *arg, const Arg *answer_arg, const Faults *faults, const char *among,
                               bool is_between_peers) {
    uint64_t index = faults->first;
    const char *got = number_text(arg, index, faults->got, faults->is_unwritten);
    const char *want = number_text(answer_arg, index, faults->want, faults->is_answer_unwritten);
    Text text = {};
    text_add(&text, "first %s %s[%llu]%s%s: ", is_between_peers ? "at" : "bad index", arg->name,
             (unsigned long long)(arg->type.is_struct ? index / arg->type.part_count : index),
             arg_part(arg, index)->label, arg->is_unordered ? ", once sorted" : "");
    text_add(&text, is_between_peers ? "%s against %s" : "got %s, expected %s", got, want);
    text_add(&text, "; %llu of %s differ", (unsigned long long)faults->count, among);
    if (isfinite(faults->largest) && !faults->is_unwritten && !faults->is_answer_unwritten)
        text_add(&text, ", by up to %.3g", faults->largest);
    return text_finish(&text, &session.arena);
}

/* Rounded up to one digit. */
static double generous(double number) {
    double unit = pow(10, floor(log10(number)));
    return ceil(number / unit) * unit;
}

const char *difference_order_hint(const Stage *stage, const Difference *difference) {
    const Arg *arg = difference->arg;
    const Faults *faults = &difference->faults;
    if (arg->is_unordered || faults->count < 2 || fabs(faults->balance) > BALANCED * faults->total ||
        compare_unordered(stage, difference->index, difference->answer, MOST_SORTED_NUMBERS).arg)
        return nullptr;
    return arena_format(
        &session.arena,
        "They are the same values in another order; if any order is right, add the word 'unordered' "
        "to --arg %s, or { unordered = true } to the array in a suite file",
        arg->name);
}

const char *difference_rounding_hint(const Difference *difference) {
    const Faults *faults = &difference->faults;
    const Floors *floors = &difference->answer->floors;
    double size = fmax(fabs(faults->want.real), floors->value[0]);
    size = floors->change[0] > 0 ? fmin(size, floors->change[0]) : size;
    if (!(faults->largest > 0) ||
        !(faults->want.is_real ? faults->largest < 1e-2 * size : faults->largest <= 2))
        return nullptr;
    return arena_format(&session.arena,
                        "If that is only rounding, set 'tolerance', as in --tolerance %s:abs=%g",
                        difference->arg->name, generous(faults->largest));
}

const char *difference_text(const Difference *difference, bool is_between_peers) {
    const char *among =
        arena_format(&session.arena, "%llu", (unsigned long long)arg_numbers(difference->arg));
    return faults_text(difference->arg, difference->answer->arg, &difference->faults, among,
                       is_between_peers);
}

/* Run 0 is the start and run 1 the end. Of the others, half lie across the end of a row, where there are
 * rows. */
static uint64_t run_start(const Arg *arg, uint64_t run, uint64_t length) {
    uint64_t last = arg_numbers(arg) - length, row = arg->shape[0] * arg->type.part_count;
    uint64_t start = hash_bytes(0, &run, sizeof run) % (last + 1);
    if (run < 2)
        return run * last;
    if (arg->dimensions > 1 && run % 8 == 2)
        return start % row < last ? start % row : last;
    if (arg->dimensions > 1 && run % 8 == 3)
        return last - (start % row < last ? start % row : last);
    return arg->dimensions > 1 && run % 2 && start >= row && row >= length ? start / row * row - length / 2
                                                                           : start;
}

const char *difference_in_sample(const Stage *stage, size_t index, Answer *answer, double most) {
    const Arg *arg = answer->arg;
    uint64_t runs = (uint64_t)fmax(FEWEST_RUNS, fmin(MOST_RUNS, most / 4));
    uint64_t length = (uint64_t)fmax(4, fmin(RUN_NUMBERS, most / (double)runs));
    Tally tally = start_tally(arg, answer);
    Reader got = {.contents = contents_of_answer(stage, index, answer)};
    for (uint64_t run = 0; run < runs; run++) {
        Expectation expected[RUN_NUMBERS];
        uint64_t first = run_start(arg, run, length);
        contents_read(&got, first, length);
        Window want = got.window;
        want.bytes = arena_bytes(&session.arena, want.bytes, window_bytes(&want));
        for (uint64_t i = 0; i < length; i++)
            expected[i].index = first + i;
        session_announce(PHASE_HOST);
        functions_expect(session.suite, stage->plan, stage->inputs, index, expected, (size_t)length);
        for (uint64_t i = 0; i < length; i++)
            if (expected[i].is_stated)
                scalar_store(arg_part(arg, first + i)->scalar, window_at(&want, first + i),
                             expected[i].number);
        compare_add(&tally, &got.window, &want, got.before);
    }
    session_announce(PHASE_CHECK);
    if (tally.sure.count && add_floors(stage, index, answer))
        return difference_in_sample(stage, index, answer, most);
    const char *among = arena_format(&session.arena, "%llu sampled", (unsigned long long)runs * length);
    return tally.sure.count ? faults_text(arg, arg, &tally.sure, among, false) : nullptr;
}
