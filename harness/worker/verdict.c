#include "worker/verdict.h"

#include <math.h>

#include "base/hash.h"
#include "base/host.h"
#include "model/settings.h"
#include "stats/digest.h"
#include "suite/functions.h"
#include "worker/bulk.h"
#include "worker/contents.h"
#include "worker/difference.h"
#include "worker/dump.h"
#include "worker/effect.h"

/* A race need not show on every launch. A leader is launched again, and so is a wrong configuration, to see
 * whether it stays wrong in the same way. */
enum { MOST_LAUNCHES = 16, REMEMBERED = 16 };
static constexpr double LEADER_LAUNCHES_S = 0.02;
static constexpr double WRONG_LAUNCHES_S = 0.25;
/* Faults whose sums are this close are the same but for rounding. */
static constexpr double SAME_FAULT = 1e-3;

typedef struct {
    const Launcher *launcher;
    const Stage *stage;
    Answer **answers; /* that the suite states */
    Peer *const *peers;
    uint32_t poison;
} Check;

/* Of one launch. */
typedef struct {
    Difference difference;    /* from a stated answer, else from the first peer of its layout */
    const char *verify_fault; /* or nullptr */
    size_t group;             /* the peer that it agrees with, else the number of peers */
    size_t rival;             /* the peer of `difference` */
    bool wrote_unstated;
} Finding; /* one that agrees with a later peer keeps its difference from the first */

static Difference first_difference(const Stage *stage, Answer **answers, bool *wrote_unstated) {
    Difference difference = {};
    for (size_t i = 0; i < stage->plan->arg_count && !difference.arg; i++) {
        if (answers[i])
            difference = difference_find(stage, i, answers[i]);
        *wrote_unstated |= difference.wrote_unstated;
    }
    return difference;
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

static void compare_with_peers(const Check *check, Finding *finding) {
    for (size_t i = 0; i < session.request->peer_count; i++) {
        if (!check->peers[i] || check->peers[i]->layout != check->stage->layout)
            continue;
        Difference difference = first_difference(check->stage, peers_answers(check->peers[i], check->stage),
                                                 &finding->wrote_unstated);
        if (!difference.arg) {
            finding->group = i;
            return;
        }
        if (!finding->difference.arg) {
            finding->difference = difference;
            finding->rival = i;
        }
    }
}

static Finding examine(const Check *check) {
    Finding finding = {.group = session.request->peer_count};
    finding.difference = first_difference(check->stage, check->answers, &finding.wrote_unstated);
    if (!finding.difference.arg && check->stage->plan->has_verify)
        finding.verify_fault = fault_by_verify(check->stage);
    if (!finding.difference.arg && !finding.verify_fault)
        compare_with_peers(check, &finding);
    return finding;
}

static bool has_fault(const Finding *finding) {
    return finding->difference.arg || finding->verify_fault;
}

static uint64_t hash_outputs(const Stage *stage) {
    uint64_t hash = stage->key;
    for (size_t i = 0; i < stage->plan->arg_count; i++)
        if (arg_is_result(&stage->plan->args[i]))
            hash = hash_bytes(hash, &(uint32_t){bulk_hash(&stage->arrays[i]->buffer)}, sizeof(uint32_t));
    return hash;
}

static bool is_same_fault(const Finding *one, const Finding *other) {
    const Faults *a = &one->difference.faults, *b = &other->difference.faults;
    return text_equal(one->verify_fault, other->verify_fault) &&
           one->difference.arg == other->difference.arg && a->count == b->count &&
           fabs(a->total - b->total) <= SAME_FAULT * a->total;
}

static bool fault_varies(const Check *check, const Finding *first) {
    uint64_t hash = hash_outputs(check->stage);
    double end_s = host_now_s() + WRONG_LAUNCHES_S;
    for (int launches = 1; launches < MOST_LAUNCHES && (launches == 1 || host_now_s() < end_s); launches++) {
        launch_for_outputs(check->launcher, check->poison);
        if (hash_outputs(check->stage) == hash)
            continue;
        Finding again = examine(check);
        if (!is_same_fault(first, &again))
            return true;
    }
    return false;
}

/* The weakest of its checks. A result without an answer needs none where the launch left it alone. */
static const char *check_name(const Check *check) {
    const Plan *plan = check->stage->plan;
    const char *name = plan->has_verify ? "verify" : nullptr;
    for (size_t i = 0; i < plan->arg_count; i++)
        if (check->answers[i] && !text_equal(name, "reference"))
            name = check->answers[i]->kind == ANSWER_REFERENCE ? "reference" : "whole";
    if (session.request->trusts_peer && plan_compares_any(plan))
        return "trusted";
    for (size_t i = 0; i < plan->arg_count && name; i++)
        if (plan_compares(plan, &plan->args[i]) &&
            contents_effect(contents_of(check->stage, i)) != EFFECT_NONE)
            name = nullptr;
    return name ? name : "compared";
}

/* Of the problem itself, and not of a further size or the other poison. */
static bool is_main(const Check *check) {
    return !check->stage->plan->variant && check->poison == POISON;
}

static bool is_between_peers(const Finding *finding) {
    return finding->difference.arg && finding->difference.answer->kind == ANSWER_CONFIGURATION &&
           !session.request->trusts_peer;
}

/* `passed_before`: an earlier launch on the same poison was right. */
[[noreturn]] static void fail_check(const Check *check, const Finding *finding, bool passed_before) {
    const Stage *stage = check->stage;
    Reply *reply = &session.reply;
    stage_check_intact(stage); /* a stray write is the more telling fault, and spoils the worker */
    stage_check_kept(stage);
    bool is_disputed = is_between_peers(finding), is_new = finding->group == session.request->peer_count;
    const Difference *difference = &finding->difference;
    const char *fault = difference->arg ? difference_text(difference, is_disputed) : finding->verify_fault;
    const char *hint = difference->arg ? difference_order_hint(stage, difference) : nullptr;
    reply->differs_from_peer =
        finding->difference.arg && finding->difference.answer->kind == ANSWER_CONFIGURATION;
    reply->checked = check_name(check);
    reply->group = finding->group;
    reply->rival = finding->rival;
    reply->effect = is_disputed ? effect_fault(stage, nullptr) : nullptr;
    if (is_disputed && is_new && !passed_before && is_main(check))
        peers_keep_own(stage);
    reply->is_race = passed_before || fault_varies(check, finding);
    if (!hint && difference->arg && !reply->is_race)
        hint = difference_rounding_hint(difference);
    session_give_up(is_disputed ? STATUS_DISPUTED : STATUS_WRONG, "%s%s%s%s", fault,
                    reply->is_race ? ". Its output varies from launch to launch, as with a data race" : "",
                    hint ? ". " : "", hint ? hint : "");
}

static void add_doubt(const char *mark, const char *sentence) {
    session.reply.doubts =
        settings_with(&session.arena, session.reply.doubts, (Setting){mark, sentence, NAN, false});
}

static void name_check(const Check *check, const Finding *finding) {
    const Plan *plan = check->stage->plan;
    Reply *reply = &session.reply;
    reply->checked = check_name(check);
    if (text_equal(reply->checked, "compared"))
        reply->status = STATUS_UNCHECKED;
    if (finding->wrote_unstated && !plan->has_verify) {
        reply->status = STATUS_UNCHECKED;
        reply->checked = "partial";
        add_doubt("partly checked", "it writes numbers for which 'expect' gives nil");
    }
}

/* Of what it was compared with, which does not depend on the configuration that wins. */
static const char *digest_of(const Check *check, const Finding *finding) {
    const Stage *stage = check->stage;
    bool has_peer = finding->group < session.request->peer_count;
    Answer **of_peer = has_peer ? peers_answers(check->peers[finding->group], stage) : check->answers;
    Text text = {};
    digest_write_layout(&text, stage->layout);
    size_t bare_length = text.length;
    for (size_t i = 0; i < stage->plan->arg_count; i++) {
        const Answer *answer = check->answers[i] ? check->answers[i] : of_peer[i];
        if (answer)
            contents_digest(contents_in(stage, i, answer->arg, &answer->buffer), &text);
        else if (plan_compares(stage->plan, &stage->plan->args[i]))
            contents_digest(contents_of(stage, i), &text);
    }
    bool has_array = text.length > bare_length;
    const char *digest = text_finish(&text, &session.arena);
    return has_array ? digest : nullptr;
}

/* The first launch of the problem itself has passed. */
static void conclude(const Check *check, const Finding *finding) {
    const Stage *stage = check->stage;
    const Request *request = session.request;
    Reply *reply = &session.reply;
    bool is_alone = plan_compares_any(stage->plan) && finding->group == request->peer_count;
    if (is_alone && request->trusts_peer)
        session_give_up(STATUS_SKIPPED,
                        "its arrays differ from the trusted configuration's in length or in data, "
                        "so nothing checks it");
    reply->group = finding->group;
    if (is_alone)
        peers_keep_own(stage);
    if ((reply->effect = effect_fault(stage, check->answers))) {
        stage_check_intact(stage);
        session_give_up(STATUS_NO_OUTPUT, "the launch %s, so nothing shows that it did its work",
                        reply->effect);
    }
    name_check(check, finding);
    const char *nan_array = effect_nan_array(stage);
    if (nan_array)
        add_doubt("NaN output", arena_format(&session.arena, "it writes only NaN to '%s'", nan_array));
    if (request->wants_digest)
        reply->digest = digest_of(check, finding);
}

/* Outputs that a leader has passed with need no second look. */
static void check_leader(const Check *check, bool has_just_passed) {
    static uint64_t passed[REMEMBERED];
    static size_t count;
    uint64_t hash = hash_outputs(check->stage);
    for (size_t i = 0; i < REMEMBERED; i++)
        if (passed[i] == hash)
            return;
    Finding finding = has_just_passed ? (Finding){} : examine(check);
    if (has_fault(&finding))
        fail_check(check, &finding, true);
    passed[count++ % REMEMBERED] = hash;
}

Timing verdict_reach(const Launcher *launcher, Peer *const *peers, uint32_t poison) {
    const Request *request = session.request;
    const Stage *stage = launcher->stage;
    Check check = {launcher, stage, answer_prepare(launcher, poison), peers, poison};
    double end_s = host_now_s() + LEADER_LAUNCHES_S;
    Timing timing = launch_for_outputs(launcher, check.poison);
    if (!request->check) {
        check_leader(&check, false);
        return timing;
    }
    if (request->dump_prefix && is_main(&check))
        dump_outputs(stage, request->dump_prefix);
    Finding finding = examine(&check);
    if (has_fault(&finding))
        fail_check(&check, &finding, false);
    for (size_t i = 0; i < stage->plan->arg_count; i++)
        if (check.answers[i])
            check.answers[i]->has_vouched = true;
    if (!is_main(&check))
        return timing;
    conclude(&check, &finding);
    if (!request->has_passed)
        return timing;
    check_leader(&check, true);
    for (int launches = 1; launches < MOST_LAUNCHES && host_now_s() < end_s; launches++) {
        launch_for_outputs(launcher, check.poison);
        check_leader(&check, false);
    }
    return timing;
}
