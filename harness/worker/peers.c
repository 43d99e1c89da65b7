#include "worker/peers.h"

#include "base/hash.h"
#include "model/settings.h"
#include "worker/effect.h"
#include "worker/setup.h"

enum { MOST_KEPT = 4 * PROTOCOL_MOST_PEERS };

static Peer kept[MOST_KEPT];

static void forget(Peer *peer) {
    for (size_t i = 0; i < peer->count; i++)
        buffer_release(&peer->answers[i]->buffer);
    arena_free(&peer->arena);
    *peer = (Peer){};
}

void peers_forget_unused(void) {
    for (Peer *peer = kept; peer < kept + MOST_KEPT; peer++)
        if (peer->last_request != session.serial)
            forget(peer);
}

static uint64_t key_of(Settings config, size_t variant, uint32_t poison) {
    const Setting *local = settings_find(config, LOCAL_SIZE);
    return hash_text(hash_text(session.problem_key + variant + poison, settings_json(&session.arena, config)),
                     local ? local->text : "");
}

static Peer *find(uint64_t key) {
    for (Peer *peer = kept; peer < kept + MOST_KEPT; peer++)
        if (peer->key == key)
            return peer;
    return nullptr;
}

/* The least recently used makes way. */
static Peer *vacancy(void) {
    Peer *oldest = kept;
    for (Peer *peer = kept; peer < kept + MOST_KEPT; peer++) {
        if (peer->problem_key != session.problem_key || !peer->key)
            forget(peer);
        oldest = peer->last_request < oldest->last_request ? peer : oldest;
    }
    forget(oldest);
    return oldest;
}

/* A plan lasts only as long as its request. */
static const Arg *lasting_arg(Arena *arena, const Arg *arg) {
    Arg *copy = ARENA_NEW(arena, Arg, 1);
    Part *parts = ARENA_NEW(arena, Part, arg->type.part_count);
    for (size_t i = 0; i < arg->type.part_count; i++)
        parts[i] = (Part){arg->type.parts[i].scalar, arg->type.parts[i].offset_bytes, ""};
    *copy = (Arg){.name = arena_text(arena, arg->name),
                  .role = arg->role,
                  .type = arg->type,
                  .count = arg->count,
                  .tolerance = arg->tolerance,
                  .is_unordered = arg->is_unordered};
    copy->type.name = "";
    copy->type.parts = parts;
    return copy;
}

static Peer *keep(const Stage *stage, uint32_t poison) {
    const Plan *plan = stage->plan;
    Peer *peer = vacancy();
    *peer =
        (Peer){.problem_key = session.problem_key, .last_request = session.serial, .layout = stage->layout};
    for (size_t i = 0; i < plan->arg_count; i++) {
        if (!plan_compares(plan, &plan->args[i]))
            continue;
        Answer *answer = *ARENA_PUSH(&peer->arena, peer->answers, peer->count) =
            ARENA_NEW(&peer->arena, Answer, 1);
        *answer = answer_from_output(stage, i, ANSWER_CONFIGURATION);
        answer->arg = lasting_arg(&peer->arena, answer->arg);
    }
    peer->key = key_of(plan->point.config, plan->variant, poison); /* last, since copying may give up */
    return peer;
}

/* The suite's limits leave room for one answer. */
static bool has_room(const Plan *plan, size_t position) {
    return !position ||
           buffer_bytes_in_use() + plan_footprint_bytes(plan) <= (uint64_t)session.device.usable_bytes;
}

Peer *peers_keep_own(const Stage *stage) {
    size_t position = session.request->peer_count;
    Peer *known = find(key_of(stage->plan->point.config, 0, POISON));
    if (known)
        forget(known);
    return position < PROTOCOL_MOST_PEERS && has_room(stage->plan, position) ? keep(stage, POISON) : nullptr;
}

static Peer *launch_peer(Settings config, size_t variant, uint32_t poison, size_t position) {
    const Plan *plan = setup_plan(config, variant);
    if (plan->skip && plan->has_trust && !variant)
        session_give_up(STATUS_SKIPPED, "%s", plan->skip);
    if (plan->skip || !has_room(plan, position))
        return nullptr;
    Launcher launcher = setup_launcher(plan);
    launch_for_outputs(&launcher, poison);
    stage_check_intact(launcher.stage);
    const char *fault = plan->has_trust && !variant ? effect_fault(launcher.stage, nullptr) : nullptr;
    if (fault)
        session_give_up(STATUS_NO_OUTPUT, "it %s", fault);
    return keep(launcher.stage, poison);
}

Peer **peers_prepare(size_t variant, uint32_t poison) {
    const Request *request = session.request;
    Peer **peers = ARENA_NEW(&session.arena, Peer *, request->peer_count);
    const char *context = session.context_note;
    session.context_note =
        request->trusts_peer ? "in the trusted configuration" : "in an earlier configuration";
    for (size_t i = 0; i < request->peer_count; i++) {
        peers[i] = find(key_of(request->peers[i], variant, poison));
        peers[i] = peers[i] ? peers[i] : launch_peer(request->peers[i], variant, poison, i);
        if (peers[i])
            peers[i]->last_request = session.serial;
    }
    session.context_note = context;
    return peers;
}

Answer **peers_answers(const Peer *peer, const Stage *stage) {
    const Plan *plan = stage->plan;
    Answer **answers = ARENA_NEW(&session.arena, Answer *, plan->arg_count);
    for (size_t i = 0, next = 0; i < plan->arg_count && next < peer->count; i++)
        if (plan_compares(plan, &plan->args[i]))
            answers[i] = peer->answers[next++];
    return answers;
}
