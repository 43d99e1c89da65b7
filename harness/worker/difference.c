#include "worker/difference.h"

#include <math.h>
#include <string.h>

#include "base/hash.h"
#include "base/host.h"
#include "suite/callbacks.h"
#include "worker/contents_summary.h"
#include "worker/device_ops.h"

static constexpr int EXPECT_BATCH = 64;
static constexpr int RUN_NUMBERS = 16;
static constexpr int MOST_RUNS = 128;
static constexpr int FEWEST_RUNS = 8;
/* Longer arrays are not sorted just to explain a difference. */
static constexpr int MOST_SORTED_NUMBERS = 1 << 22;
/* Once an output is known to be wrong, `expect` is asked about further numbers only for this long. */
static constexpr double LONGEST_CORRECTING_S = 0.5;
/* Reordered values have the same sum, so their signed differences cancel to within this share of the absolute
 * ones. */
static constexpr double REORDERED_BALANCE = 1e-2;

static Contents contents_of_answer(const BufferSet *buffers, size_t index, const Answer *answer) {
    return contents_in(buffers, index, answer->arg, &answer->buffer);
}

/* If the output and the answer have different number types, the looser tolerance applies. */
static CompareStats start_stats(const Arg *arg, const Answer *answer) {
    Tolerance tolerance = arg->tolerance, other = answer->arg->tolerance;
    tolerance.relative = fmax(tolerance.relative, other.relative);
    tolerance.reordering = fmax(tolerance.reordering, other.reordering);
    DataKind kind = arg->expected.kind;
    return (CompareStats){tolerance, kind == DATA_NONE || kind == DATA_NPY || kind == DATA_RAW,
                          .floors = &answer->floors};
}

/* Computes the answer's floors if it needs them and has none yet. Returns whether it did. */
static bool add_floors(const BufferSet *buffers, size_t index, Answer *answer) {
    if (answer->has_floors || !answer->arg->tolerance.has_floor)
        return false;
    answer->floors = contents_floors(contents_of_answer(buffers, index, answer));
    return answer->has_floors = true;
}

/* Until a configuration has passed against a reference kernel's answer, `expect` decides each number of that
 * answer that is not finite. */
static bool is_unconfirmed_reference(const Answer *answer) {
    return answer->kind == ANSWER_REFERENCE && answer->defers_to_expect && !answer->has_passed_a_check;
}

static bool agrees_on_device(const BufferSet *buffers, size_t index, const Answer *answer) {
    const Arg *arg = &buffers->plan->args[index];
    const Buffer *output = &buffers->arrays[index]->buffer;
    CompareStats stats = start_stats(arg, answer);
    return arg->type.parts->scalar == answer->arg->type.parts->scalar &&
           output->size_bytes == answer->buffer.size_bytes &&
           device_ops_agree(output, &answer->buffer, &arg->type, compare_plain_bound(&stats, arg),
                            is_unconfirmed_reference(answer));
}

typedef struct {
    ArrayRange got;
    CompareStats stats;
    bool needs_expect;
} ComparedPiece;

/* The state of comparing one output on the host. */
typedef struct {
    const BufferSet *buffers;
    size_t index;
    Answer *answer;
    CompareStats stats;
    RangeReader got, want;
    ComparedPiece pieces[CONTENTS_MOST_PIECES];
    bool is_corrected, wrote_unstated;
    bool keeps_piece; /* the corrected piece took no number from this output, so it can be kept */
} HostComparison;

static ArrayRange single_number(const ArrayRange *range, uint64_t number, char *bytes) {
    return (ArrayRange){range->arg, bytes, number, number + 1, range->poison};
}

/* Asks `expect` for these numbers and puts them in the answer. Where `expect` gives nil, the answer takes the
 * output's number. */
static void correct_numbers(HostComparison *comparison, Expectation *queries, size_t count) {
    const BufferSet *buffers = comparison->buffers;
    const ArrayRange *got = &comparison->got.range, *want = &comparison->want.range,
                     *before = comparison->got.before;
    session_enter_phase(PHASE_HOST);
    callbacks_expect_some(session.suite, buffers->plan, buffers->inputs, comparison->index, queries, count);
    for (const Expectation *each = queries; each < queries + count; each++) {
        Scalar scalar = arg_part(got->arg, each->index)->scalar;
        char correct[sizeof(double)], *held = range_at(want, each->index);
        memcpy(correct, range_at(got, each->index), scalar_facts[scalar].size_bytes);
        if (each->is_stated) {
            scalar_store(scalar, correct, each->number);
            ArrayRange old = single_number(want, each->index, held),
                       new = single_number(want, each->index, correct);
            session.reply.has_corrected_answer |=
                comparison->answer->has_passed_a_check &&
                compare_next_difference(&comparison->stats, &old, &new, before, each->index) == each->index;
        } else if (!range_is_untouched(got, before, each->index)) {
            comparison->wrote_unstated = true;
            comparison->keeps_piece = false;
        }
        memcpy(held, correct, scalar_facts[scalar].size_bytes);
    }
}

/* Lets `expect` decide each number at which a piece differs from the answer. */
static void correct_differences(HostComparison *comparison, const ArrayRange *got) {
    const ArrayRange *want = &comparison->want.range;
    Expectation queries[EXPECT_BATCH];
    size_t asked = 0;
    for (uint64_t i = got->first; i < got->end; i++) {
        uint64_t differing =
            compare_next_difference(&comparison->stats, got, want, comparison->got.before, i);
        for (i = is_unconfirmed_reference(comparison->answer) ? i : differing; i <= differing && i < got->end;
             i++) {
            if (i < differing && isfinite(range_number(want, i).real))
                continue;
            queries[asked++ % EXPECT_BATCH].index = i;
            if (asked % EXPECT_BATCH == 0)
                correct_numbers(comparison, queries, EXPECT_BATCH);
        }
        i = differing;
    }
    if (asked % EXPECT_BATCH)
        correct_numbers(comparison, queries, asked % EXPECT_BATCH);
}

static void compare_piece(void *context, size_t piece_index, const ArrayRange *got) {
    HostComparison *comparison = context;
    const ArrayRange *want = &comparison->want.range;
    ComparedPiece piece = {*got, start_stats(got->arg, comparison->answer), false};
    compare_add(&piece.stats, got, want, comparison->got.before);
    piece.needs_expect = piece.stats.past_tolerance.count > 0;
    for (uint64_t i = got->first;
         i < got->end && !piece.needs_expect && is_unconfirmed_reference(comparison->answer); i++)
        piece.needs_expect = !isfinite(range_number(want, i).real);
    comparison->pieces[piece_index] = piece;
}

static void correct_piece(HostComparison *comparison, size_t piece_index) {
    ArrayRange got = comparison->pieces[piece_index].got;
    comparison->keeps_piece = true;
    correct_differences(comparison, &got);
    session_enter_phase(PHASE_CHECK);
    if (comparison->keeps_piece)
        contents_write(&comparison->want, got.first, got.end);
    comparison->is_corrected |= comparison->keeps_piece;
    compare_piece(comparison, piece_index, &got);
}

static void compare_ranges(HostComparison *comparison) {
    double deadline_s = host_now_s() + LONGEST_CORRECTING_S;
    bool may_ask = comparison->answer->defers_to_expect && !comparison->got.contents.sorted;
    while (contents_next(&comparison->got) && contents_next(&comparison->want)) {
        size_t count = contents_for_each_piece(&comparison->got.range, compare_piece, comparison);
        for (size_t i = 0; i < count; i++) {
            if (may_ask && comparison->pieces[i].needs_expect &&
                (!comparison->stats.past_rounding.count || host_now_s() < deadline_s))
                correct_piece(comparison, i);
            compare_join(&comparison->stats, &comparison->pieces[i].stats);
        }
    }
}

static Difference compare_on_host(const BufferSet *buffers, size_t index, Answer *answer, bool sorts) {
    const Arg *arg = &buffers->plan->args[index];
    Contents got = contents_of(buffers, index), want = contents_of_answer(buffers, index, answer);
    HostComparison comparison = {buffers,
                                 index,
                                 answer,
                                 start_stats(arg, answer),
                                 .got = {.contents = sorts ? contents_sorted(got, 0) : got},
                                 .want = {.contents = sorts ? contents_sorted(want, 1) : want, .slot = 1}};
    compare_ranges(&comparison);
    if (comparison.is_corrected)
        answer->hash = device_ops_hash(&answer->buffer);
    const Mismatches *mismatches = compare_mismatches(&comparison.stats);
    return (Difference){mismatches ? arg : nullptr, answer, mismatches ? *mismatches : (Mismatches){}, index,
                        comparison.wrote_unstated};
}

/* Compares regardless of order. Arrays of more than `most_sorted` numbers are not sorted, and so agree only
 * if their elements are bit for bit the same. */
static Difference compare_unordered(const BufferSet *buffers, size_t index, Answer *answer,
                                    uint64_t most_sorted) {
    const Arg *arg = &buffers->plan->args[index];
    if (contents_hash_elements(contents_of(buffers, index)) ==
        contents_hash_elements(contents_of_answer(buffers, index, answer)))
        return (Difference){};
    return arg_numbers(arg) > most_sorted ? (Difference){.arg = arg}
                                          : compare_on_host(buffers, index, answer, true);
}

Difference difference_find(const BufferSet *buffers, size_t index, Answer *answer) {
    const Arg *arg = &buffers->plan->args[index];
    if (agrees_on_device(buffers, index, answer))
        return (Difference){};
    if (device_ops_hash(&answer->buffer) != answer->hash) {
        session.reply.needs_new_worker = session.reply.may_have_overrun = true;
        session_abort(STATUS_WRONG, "it wrote far out of bounds, into the expected answer for '%s'",
                      arg->name);
    }
    if (add_floors(buffers, index, answer) && agrees_on_device(buffers, index, answer))
        return (Difference){};
    return arg->is_unordered ? compare_unordered(buffers, index, answer, UINT64_MAX)
                             : compare_on_host(buffers, index, answer, false);
}

static const char *number_text(const Arg *arg, uint64_t index, Number number, bool is_unwritten) {
    return arena_format(&session.arena, "%s%s",
                        scalar_text(&session.arena, arg_part(arg, index)->scalar, number),
                        is_unwritten && arg->role == ROLE_OUTPUT ? " (never written)" : "");
}

static const char *mismatches_text(const Arg *arg, const Arg *answer_arg, const Mismatches *mismatches,
                                   const char *among, bool is_between_peers) {
    uint64_t index = mismatches->first;
    const char *got = number_text(arg, index, mismatches->got, mismatches->is_unwritten);
    const char *want = number_text(answer_arg, index, mismatches->want, mismatches->is_answer_unwritten);
    Text text = {};
    text_add(&text, "first %s %s[%llu]%s%s: ", is_between_peers ? "at" : "bad index", arg->name,
             (unsigned long long)(arg->type.is_struct ? index / arg->type.part_count : index),
             arg_part(arg, index)->label, arg->is_unordered ? ", once sorted" : "");
    text_add(&text, is_between_peers ? "%s against %s" : "got %s, expected %s", got, want);
    text_add(&text, "; %llu of %s differ", (unsigned long long)mismatches->count, among);
    if (isfinite(mismatches->largest) && !mismatches->is_unwritten && !mismatches->is_answer_unwritten)
        text_add(&text, ", by up to %.3g", mismatches->largest);
    return text_finish(&text, &session.arena);
}

static double round_up_to_one_digit(double number) {
    double unit = pow(10, floor(log10(number)));
    return ceil(number / unit) * unit;
}

const char *difference_order_hint(const BufferSet *buffers, const Difference *difference) {
    const Arg *arg = difference->arg;
    const Mismatches *mismatches = &difference->mismatches;
    if (arg->is_unordered || mismatches->count < 2 ||
        fabs(mismatches->balance) > REORDERED_BALANCE * mismatches->total ||
        compare_unordered(buffers, difference->index, difference->answer, MOST_SORTED_NUMBERS).arg)
        return nullptr;
    return arena_format(
        &session.arena,
        "They are the same values in another order; if any order is right, add the word 'unordered' "
        "to --arg %s, or { unordered = true } to the array in a suite file",
        arg->name);
}

const char *difference_rounding_hint(const Difference *difference) {
    const Mismatches *mismatches = &difference->mismatches;
    const ToleranceFloors *floors = &difference->answer->floors;
    double size = fmax(fabs(mismatches->want.real), floors->value[0]);
    size = floors->change[0] > 0 ? fmin(size, floors->change[0]) : size;
    if (!(mismatches->largest > 0) ||
        !(mismatches->want.is_real ? mismatches->largest < 1e-2 * size : mismatches->largest <= 2))
        return nullptr;
    return arena_format(&session.arena,
                        "If that is only rounding, set 'tolerance', as in --tolerance %s:abs=%g",
                        difference->arg->name, round_up_to_one_digit(mismatches->largest));
}

const char *difference_text(const Difference *difference, bool is_between_peers) {
    const char *among =
        arena_format(&session.arena, "%llu", (unsigned long long)arg_numbers(difference->arg));
    return mismatches_text(difference->arg, difference->answer->arg, &difference->mismatches, among,
                           is_between_peers);
}

/* Returns where a run of consecutive sampled numbers starts. Run 0 is at the start of the array and run 1 at
 * its end. If the array has rows, some runs lie in the first or last row, and about half cross the end of a
 * row. */
static uint64_t sample_run_start(const Arg *arg, uint64_t run, uint64_t length) {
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

const char *difference_in_sample(const BufferSet *buffers, size_t index, Answer *answer, double most) {
    const Arg *arg = answer->arg;
    uint64_t runs = (uint64_t)fmax(FEWEST_RUNS, fmin(MOST_RUNS, most / 4));
    uint64_t length = (uint64_t)fmax(4, fmin(RUN_NUMBERS, most / (double)runs));
    CompareStats stats = start_stats(arg, answer);
    RangeReader got = {.contents = contents_of_answer(buffers, index, answer)};
    for (uint64_t run = 0; run < runs; run++) {
        Expectation expected[RUN_NUMBERS];
        uint64_t first = sample_run_start(arg, run, length);
        contents_read(&got, first, length);
        ArrayRange want = got.range;
        want.bytes = arena_bytes(&session.arena, want.bytes, range_bytes(&want));
        for (uint64_t i = 0; i < length; i++)
            expected[i].index = first + i;
        session_enter_phase(PHASE_HOST);
        callbacks_expect_some(session.suite, buffers->plan, buffers->inputs, index, expected, (size_t)length);
        for (uint64_t i = 0; i < length; i++)
            if (expected[i].is_stated)
                scalar_store(arg_part(arg, first + i)->scalar, range_at(&want, first + i),
                             expected[i].number);
        compare_add(&stats, &got.range, &want, got.before);
    }
    session_enter_phase(PHASE_CHECK);
    if (stats.past_rounding.count && add_floors(buffers, index, answer))
        return difference_in_sample(buffers, index, answer, most);
    const char *among = arena_format(&session.arena, "%llu sampled", (unsigned long long)runs * length);
    return stats.past_rounding.count ? mismatches_text(arg, arg, &stats.past_rounding, among, false)
                                     : nullptr;
}
