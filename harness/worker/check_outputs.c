#include "worker/check_outputs.h"

#include <math.h>

#include "base/hash.h"
#include "base/host.h"
#include "model/settings.h"
#include "stats/digest.h"
#include "suite/callbacks.h"
#include "worker/answer_table.h"
#include "worker/contents_summary.h"
#include "worker/device_ops.h"
#include "worker/difference.h"
#include "worker/dump.h"
#include "worker/empty_output.h"

/* A race may not show on every launch. So a leading configuration is launched repeatedly, and so is a wrong
 * one, to see whether it is always wrong in the same way. */
static constexpr int MOST_LAUNCHES = 16;
static constexpr int REMEMBERED_HASHES = 16;
static constexpr double LEADER_LAUNCHES_S = 0.02;
static constexpr double WRONG_LAUNCHES_S = 0.25;
/* Two launches count as wrong in the same way if their summed differences are this close. */
static constexpr double SAME_FAULT_RATIO = 1e-3;

typedef struct {
    const Launcher *launcher;
    const BufferSet *buffers;
    Answer **answers; /* those that the suite states */
    PeerOutputs *const *peers;
    uint32_t poison;
} OutputCheck;

/* What comparing the outputs of one launch found. */
typedef struct {
    /* From a stated answer, or else from the first peer with the same layout. It stays set if a later peer
     * agrees. */
    Difference difference;
    const char *verify_fault; /* the message from `verify`, or nullptr */
    size_t group;             /* the peer that it agrees with, else the number of peers */
    size_t differing_peer;    /* the peer of `difference` */
    bool wrote_unstated;
} CheckResult;

static Difference first_difference(const BufferSet *buffers, Answer **answers, bool *wrote_unstated) {
    Difference difference = {};
    for (size_t i = 0; i < buffers->plan->arg_count && !difference.arg; i++) {
        if (answers[i])
            difference = difference_find(buffers, i, answers[i]);
        *wrote_unstated |= difference.wrote_unstated;
    }
    return difference;
}

static const char *fault_by_verify(const BufferSet *buffers) {
    const Plan *plan = buffers->plan;
    ArrayView *outputs = ARENA_NEW(&session.arena, ArrayView, plan->arg_count);
    for (size_t i = 0; i < plan->arg_count; i++)
        if (arg_is_result(&plan->args[i]))
            outputs[i] = (ArrayView){&plan->args[i], buffer_fetch(&buffers->arrays[i]->buffer)};
    session_enter_phase(PHASE_HOST);
    const char *fault = callbacks_verify(session.suite, &session.arena, plan, buffers->inputs, outputs,
                                         &session.reply.metrics);
    session_enter_phase(PHASE_CHECK);
    return fault;
}

static void compare_with_peers(const OutputCheck *check, CheckResult *result) {
    for (size_t i = 0; i < session.request->peer_count; i++) {
        if (!check->peers[i] || check->peers[i]->layout != check->buffers->layout)
            continue;
        Difference difference = first_difference(
            check->buffers, peer_outputs_answers(check->peers[i], check->buffers), &result->wrote_unstated);
        if (!difference.arg) {
            result->group = i;
            return;
        }
        if (!result->difference.arg) {
            result->difference = difference;
            result->differing_peer = i;
        }
    }
}

static CheckResult compare_outputs(const OutputCheck *check) {
    CheckResult result = {.group = session.request->peer_count};
    result.difference = first_difference(check->buffers, check->answers, &result.wrote_unstated);
    if (!result.difference.arg && check->buffers->plan->has_verify)
        result.verify_fault = fault_by_verify(check->buffers);
    if (!result.difference.arg && !result.verify_fault)
        compare_with_peers(check, &result);
    return result;
}

static bool has_fault(const CheckResult *result) {
    return result->difference.arg || result->verify_fault;
}

static uint64_t hash_outputs(const BufferSet *buffers) {
    uint64_t hash = buffers->key;
    for (size_t i = 0; i < buffers->plan->arg_count; i++)
        if (arg_is_result(&buffers->plan->args[i]))
            hash =
                hash_bytes(hash, &(uint32_t){device_ops_hash(&buffers->arrays[i]->buffer)}, sizeof(uint32_t));
    return hash;
}

static bool is_same_fault(const CheckResult *one, const CheckResult *other) {
    const Mismatches *a = &one->difference.mismatches, *b = &other->difference.mismatches;
    return text_equal(one->verify_fault, other->verify_fault) &&
           one->difference.arg == other->difference.arg && a->count == b->count &&
           fabs(a->total - b->total) <= SAME_FAULT_RATIO * a->total;
}

static bool fault_varies(const OutputCheck *check, const CheckResult *first) {
    uint64_t hash = hash_outputs(check->buffers);
    double end_s = host_now_s() + WRONG_LAUNCHES_S;
    for (int launches = 1; launches < MOST_LAUNCHES && (launches == 1 || host_now_s() < end_s); launches++) {
        launch_for_outputs(check->launcher, check->poison);
        if (hash_outputs(check->buffers) == hash)
            continue;
        CheckResult again = compare_outputs(check);
        if (!is_same_fault(first, &again))
            return true;
    }
    return false;
}

/* Returns the name of the weakest check that applied to any result. A result without an answer needs no check
 * if the launch left it unchanged. */
static const char *check_name(const OutputCheck *check) {
    const Plan *plan = check->buffers->plan;
    const char *name = plan->has_verify ? "verify" : nullptr;
    for (size_t i = 0; i < plan->arg_count; i++)
        if (check->answers[i] && !text_equal(name, "reference"))
            name = check->answers[i]->kind == ANSWER_REFERENCE ? "reference" : "whole";
    if (session.request->trusts_peer && plan_lacks_any_answer(plan))
        return "trusted";
    for (size_t i = 0; i < plan->arg_count && name; i++)
        if (plan_lacks_answer(plan, &plan->args[i]) &&
            contents_written(contents_of(check->buffers, i)) != WRITTEN_NOTHING)
            name = nullptr;
    return name ? name : "compared";
}

/* Returns whether this is the check of the problem itself, and not of another variant or the second
 * poison. */
static bool is_main_check(const OutputCheck *check) {
    return !check->buffers->plan->variant && check->poison == POISON;
}

static bool is_between_peers(const CheckResult *result) {
    return result->difference.arg && result->difference.answer->kind == ANSWER_CONFIGURATION &&
           !session.request->trusts_peer;
}

/* Aborts the request as `wrong` or `disputed`. `passed_before` says that an earlier launch on the same poison
 * was right. */
[[noreturn]] static void fail_check(const OutputCheck *check, const CheckResult *result, bool passed_before) {
    const BufferSet *buffers = check->buffers;
    Reply *reply = &session.reply;
    /* A stray write explains more than the difference does, and it may have damaged the worker. */
    buffer_set_check_intact(buffers);
    buffer_set_check_reused(buffers);
    bool is_disputed = is_between_peers(result), is_new = result->group == session.request->peer_count;
    const Difference *difference = &result->difference;
    const char *fault = difference->arg ? difference_text(difference, is_disputed) : result->verify_fault;
    const char *hint = difference->arg ? difference_order_hint(buffers, difference) : nullptr;
    reply->differs_from_peer =
        result->difference.arg && result->difference.answer->kind == ANSWER_CONFIGURATION;
    reply->checked = check_name(check);
    reply->group = result->group;
    reply->differing_peer = result->differing_peer;
    reply->empty_output = is_disputed ? empty_output_of(buffers, nullptr) : OUTPUT_NOT_EMPTY;
    if (is_disputed && is_new && !passed_before && is_main_check(check))
        peer_outputs_keep_own(buffers);
    reply->is_race = passed_before || fault_varies(check, result);
    if (!hint && difference->arg && !reply->is_race)
        hint = difference_rounding_hint(difference);
    session_abort(is_disputed ? STATUS_DISPUTED : STATUS_WRONG, "%s%s%s%s", fault,
                  reply->is_race ? ". Its output varies from launch to launch, as with a data race" : "",
                  hint ? ". " : "", hint ? hint : "");
}

static void add_doubt(const char *mark, const char *sentence) {
    session.reply.doubts =
        settings_with(&session.arena, session.reply.doubts, (Setting){mark, sentence, NAN, false});
}

static void record_check_name(const OutputCheck *check, const CheckResult *result) {
    const Plan *plan = check->buffers->plan;
    Reply *reply = &session.reply;
    reply->checked = check_name(check);
    if (text_equal(reply->checked, "compared"))
        reply->status = STATUS_UNCHECKED;
    if (result->wrote_unstated && !plan->has_verify) {
        reply->status = STATUS_UNCHECKED;
        reply->checked = "partial";
        add_doubt("partly checked", "it writes numbers for which 'expect' gives nil");
    }
}

/* Returns the digest of the answers or the peer's outputs that the launch was compared with, so that the
 * digest does not depend on which configuration wins. */
static const char *digest_of(const OutputCheck *check, const CheckResult *result) {
    const BufferSet *buffers = check->buffers;
    bool has_peer = result->group < session.request->peer_count;
    Answer **of_peer = has_peer ? peer_outputs_answers(check->peers[result->group], buffers) : check->answers;
    Text text = {};
    digest_write_layout(&text, buffers->layout);
    size_t bare_length = text.length;
    for (size_t i = 0; i < buffers->plan->arg_count; i++) {
        const Answer *answer = check->answers[i] ? check->answers[i] : of_peer[i];
        if (answer)
            contents_digest(contents_in(buffers, i, answer->arg, &answer->buffer), &text);
        else if (plan_lacks_answer(buffers->plan, &buffers->plan->args[i]))
            contents_digest(contents_of(buffers, i), &text);
    }
    bool has_array = text.length > bare_length;
    const char *digest = text_finish(&text, &session.arena);
    return has_array ? digest : nullptr;
}

/* Fills in the reply after the first launch of the problem itself has passed. */
static void record_pass(const OutputCheck *check, const CheckResult *result) {
    const BufferSet *buffers = check->buffers;
    const Request *request = session.request;
    Reply *reply = &session.reply;
    bool is_alone = plan_lacks_any_answer(buffers->plan) && result->group == request->peer_count;
    if (is_alone && request->trusts_peer)
        session_abort(STATUS_SKIPPED,
                      "its arrays differ from the trusted configuration's in length or in data, "
                      "so nothing checks it");
    reply->group = result->group;
    if (is_alone)
        peer_outputs_keep_own(buffers);
    if ((reply->empty_output = empty_output_of(buffers, check->answers))) {
        buffer_set_check_intact(buffers);
        session_abort(STATUS_NO_OUTPUT, "the launch %s, so nothing shows that it did its work",
                      protocol_empty_output_text(reply->empty_output));
    }
    record_check_name(check, result);
    const char *nan_array = empty_output_nan_array(buffers);
    if (nan_array)
        add_doubt("NaN output", arena_format(&session.arena, "it writes only NaN to '%s'", nan_array));
    if (request->wants_digest)
        reply->digest = digest_of(check, result);
}

/* Checks a further launch of a leading configuration, unless outputs with the same hash have passed
 * before. */
static void check_leader(const OutputCheck *check, bool has_just_passed) {
    static uint64_t passed[REMEMBERED_HASHES];
    static size_t count;
    uint64_t hash = hash_outputs(check->buffers);
    for (size_t i = 0; i < REMEMBERED_HASHES; i++)
        if (passed[i] == hash)
            return;
    CheckResult result = has_just_passed ? (CheckResult){} : compare_outputs(check);
    if (has_fault(&result))
        fail_check(check, &result, true);
    passed[count++ % REMEMBERED_HASHES] = hash;
}

Timing check_outputs(const Launcher *launcher, PeerOutputs *const *peers, uint32_t poison) {
    const Request *request = session.request;
    const BufferSet *buffers = launcher->buffers;
    OutputCheck check = {launcher, buffers, answer_table_prepare(launcher, poison), peers, poison};
    double end_s = host_now_s() + LEADER_LAUNCHES_S;
    Timing timing = launch_for_outputs(launcher, check.poison);
    if (!request->check) {
        check_leader(&check, false);
        return timing;
    }
    if (request->dump_prefix && is_main_check(&check))
        dump_outputs(buffers, request->dump_prefix);
    CheckResult result = compare_outputs(&check);
    if (has_fault(&result))
        fail_check(&check, &result, false);
    for (size_t i = 0; i < buffers->plan->arg_count; i++)
        if (check.answers[i])
            check.answers[i]->has_passed_a_check = true;
    if (!is_main_check(&check))
        return timing;
    record_pass(&check, &result);
    if (!request->has_passed)
        return timing;
    check_leader(&check, true);
    for (int launches = 1; launches < MOST_LAUNCHES && host_now_s() < end_s; launches++) {
        launch_for_outputs(launcher, check.poison);
        check_leader(&check, false);
    }
    return timing;
}
