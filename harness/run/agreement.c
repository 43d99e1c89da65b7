#include "run/agreement.h"

#include "model/settings.h"

static bool has_trusted_values(const Sweep *sweep, Settings config) {
    Settings trust = sweep->definition->trust;
    for (size_t i = 0; i < trust.count; i++)
        if (!text_equal(settings_find(config, trust.items[i].name)->text, trust.items[i].text))
            return false;
    return true;
}

static bool is_same_config(Settings peer, Settings config) {
    for (size_t i = 0; i < config.count; i++)
        if (!text_equal(peer.items[i].text, config.items[i].text))
            return false;
    return true;
}

/* `trust` may name only some axes, and so cover several configurations. If two of those differ, they cannot
 * both be right, which is a dispute. */
static void record_against_trusted(Sweep *sweep, Candidate *candidate, Reply *reply) {
    Agreement *agreement = &sweep->agreement;
    if (reply->differs_from_peer && has_trusted_values(sweep, candidate->config))
        reply->status = STATUS_DISPUTED;
    if (reply->differs_from_peer || status_has_time(reply->status)) {
        candidate->group = reply->differs_from_peer ? 2 : 1;
    } else if (is_same_config(agreement->peers[0], candidate->config)) {
        agreement->trusted_failure =
            arena_format(&sweep->arena, "the trusted configuration is %s, so nothing checks it",
                         status_name(reply->status));
    }
}

static void record_group(Sweep *sweep, Candidate *candidate, const Reply *reply) {
    Agreement *agreement = &sweep->agreement;
    size_t group = reply->group;
    if (group == agreement->peer_count && group < PROTOCOL_MOST_PEERS) {
        agreement->peer_count++;
        agreement->peers[group] = candidate->config;
        agreement->empty_outputs[group] = reply->empty_output;
        agreement->differences[group] =
            reply->differs_from_peer ? arena_text(&sweep->arena, reply->message) : nullptr;
        agreement->rivals[group] = reply->differing_peer;
    }
    candidate->group = group < agreement->peer_count ? group + 1 : 0;
}

void agreement_record(Sweep *sweep, Candidate *candidate, const Plan *plan, Reply *reply) {
    Agreement *agreement = &sweep->agreement;
    if (plan->skip || !plan_lacks_any_answer(plan))
        return;
    if (agreement->has_trusted)
        record_against_trusted(sweep, candidate, reply);
    else if (status_has_time(reply->status) || reply->status == STATUS_DISPUTED ||
             reply->status == STATUS_NO_OUTPUT)
        record_group(sweep, candidate, reply);
    if (reply->status == STATUS_DISPUTED && !agreement->dispute)
        agreement->dispute = arena_text(&sweep->arena, reply->message);
}

size_t agreement_count_groups_with_output(const Agreement *agreement) {
    size_t count = 0;
    for (size_t i = 0; i < agreement->peer_count; i++)
        count += !agreement->empty_outputs[i];
    return count;
}
