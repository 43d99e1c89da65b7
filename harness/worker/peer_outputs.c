#include "worker/peer_outputs.h"

#include "base/hash.h"
#include "model/settings.h"
#include "worker/empty_output.h"
#include "worker/setup.h"

static constexpr int MOST_KEPT = 4 * PROTOCOL_MOST_PEERS;

static PeerOutputs kept[MOST_KEPT];

static void release_peer(PeerOutputs *peer) {
    for (size_t i = 0; i < peer->count; i++)
        buffer_release(&peer->answers[i]->buffer);
    arena_free(&peer->arena);
    *peer = (PeerOutputs){};
}

void peer_outputs_release_unused(void) {
    for (PeerOutputs *peer = kept; peer < kept + MOST_KEPT; peer++)
        if (peer->last_request != session.serial)
            release_peer(peer);
}

static uint64_t key_of(Settings config, size_t variant, uint32_t poison) {
    const Setting *local = settings_find(config, LOCAL_SIZE);
    return hash_text(hash_text(session.problem_key + variant + poison, settings_json(&session.arena, config)),
                     local ? local->text : "");
}

static PeerOutputs *find_peer(uint64_t key) {
    for (PeerOutputs *peer = kept; peer < kept + MOST_KEPT; peer++)
        if (peer->key == key)
            return peer;
    return nullptr;
}

/* Returns an empty slot, releasing the least recently used outputs if there is none. */
static PeerOutputs *make_empty_slot(void) {
    PeerOutputs *oldest = kept;
    for (PeerOutputs *peer = kept; peer < kept + MOST_KEPT; peer++) {
        if (peer->problem_key != session.problem_key || !peer->key)
            release_peer(peer);
        oldest = peer->last_request < oldest->last_request ? peer : oldest;
    }
    release_peer(oldest);
    return oldest;
}

/* Copies what a comparison needs of `arg`, since a plan lasts only as long as its request. */
static const Arg *copy_arg(Arena *arena, const Arg *arg) {
    Arg *copy = ARENA_NEW(arena, Arg, 1);
    ElementPart *parts = ARENA_NEW(arena, ElementPart, arg->type.part_count);
    for (size_t i = 0; i < arg->type.part_count; i++)
        parts[i] = (ElementPart){arg->type.parts[i].scalar, arg->type.parts[i].offset_bytes, ""};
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

static PeerOutputs *keep_outputs(const BufferSet *buffers, uint32_t poison) {
    const Plan *plan = buffers->plan;
    PeerOutputs *peer = make_empty_slot();
    *peer = (PeerOutputs){
        .problem_key = session.problem_key, .last_request = session.serial, .layout = buffers->layout};
    for (size_t i = 0; i < plan->arg_count; i++) {
        if (!plan_lacks_answer(plan, &plan->args[i]))
            continue;
        Answer *answer = *ARENA_PUSH(&peer->arena, peer->answers, peer->count) =
            ARENA_NEW(&peer->arena, Answer, 1);
        *answer = answer_from_output(buffers, i, ANSWER_CONFIGURATION);
        answer->arg = copy_arg(&peer->arena, answer->arg);
    }
    /* Set last, since copying may abort the request. */
    peer->key = key_of(plan->point.config, plan->variant, poison);
    return peer;
}

/* The limits on a plan's size always leave room for the first peer's outputs, but not for more. */
static bool has_room(const Plan *plan, size_t position) {
    return !position ||
           buffer_bytes_in_use() + plan_footprint_bytes(plan) <= (uint64_t)session.device.usable_bytes;
}

void peer_outputs_keep_own(const BufferSet *buffers) {
    size_t position = session.request->peer_count;
    PeerOutputs *known = find_peer(key_of(buffers->plan->point.config, 0, POISON));
    if (known)
        release_peer(known);
    if (position < PROTOCOL_MOST_PEERS && has_room(buffers->plan, position))
        keep_outputs(buffers, POISON);
}

static PeerOutputs *launch_peer(Settings config, size_t variant, uint32_t poison, size_t position) {
    const Plan *plan = setup_plan(config, variant);
    if (plan->skip && plan->has_trust && !variant)
        session_abort(STATUS_SKIPPED, "%s", plan->skip);
    if (plan->skip || !has_room(plan, position))
        return nullptr;
    Launcher launcher = setup_launcher(plan);
    launch_for_outputs(&launcher, poison);
    buffer_set_check_intact(launcher.buffers);
    const char *fault = plan->has_trust && !variant
                            ? protocol_empty_output_text(empty_output_of(launcher.buffers, nullptr))
                            : nullptr;
    if (fault)
        session_abort(STATUS_NO_OUTPUT, "it %s", fault);
    return keep_outputs(launcher.buffers, poison);
}

PeerOutputs **peer_outputs_prepare(size_t variant, uint32_t poison) {
    const Request *request = session.request;
    PeerOutputs **peers = ARENA_NEW(&session.arena, PeerOutputs *, request->peer_count);
    const char *context = session.message_prefix;
    session.message_prefix =
        request->trusts_peer ? "in the trusted configuration" : "in an earlier configuration";
    for (size_t i = 0; i < request->peer_count; i++) {
        peers[i] = find_peer(key_of(request->peers[i], variant, poison));
        peers[i] = peers[i] ? peers[i] : launch_peer(request->peers[i], variant, poison, i);
        if (peers[i])
            peers[i]->last_request = session.serial;
    }
    session.message_prefix = context;
    return peers;
}

Answer **peer_outputs_answers(const PeerOutputs *peer, const BufferSet *buffers) {
    const Plan *plan = buffers->plan;
    Answer **answers = ARENA_NEW(&session.arena, Answer *, plan->arg_count);
    for (size_t i = 0, next = 0; i < plan->arg_count && next < peer->count; i++)
        if (plan_lacks_answer(plan, &plan->args[i]))
            answers[i] = peer->answers[next++];
    return answers;
}
