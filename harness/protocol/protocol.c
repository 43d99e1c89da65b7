#include "protocol/protocol.h"

#include <math.h>

static void serialize_device(Wire *wire, Device *device) {
    for (const DeviceField *field = device_fields; field->name; field++) {
        if (field->kind == FIELD_TEXT)
            wire_text(wire, device_text(device, field), text_ends_with(field->name, "_id"));
        else
            WIRE_NUMBER(wire, *device_number(device, field));
    }
}

static void serialize_settings(Wire *wire, Settings *settings) {
    WIRE_ARRAY(wire, settings->items, settings->count);
    for (size_t i = 0; i < settings->count; i++) {
        Setting *setting = &settings->items[i];
        wire_text(wire, &setting->name, false);
        wire_text(wire, &setting->text, false);
        WIRE_NUMBER(wire, setting->number);
        WIRE_FLAG(wire, setting->is_boolean);
    }
}

static void serialize_bundle(Wire *wire, Bundle *bundle) {
    WIRE_ARRAY(wire, bundle->members, bundle->count);
    for (size_t i = 0; i < bundle->count; i++) {
        WIRE_NUMBER(wire, bundle->members[i].program_hash);
        wire_text(wire, &bundle->members[i].options, false);
    }
}

void protocol_request(Wire *wire, Request *request) {
    if (WIRE_ENUM(wire, request->kind, REQUEST_MEASURE) == REQUEST_LIST)
        return;
    if (wire->arena)
        request->device = ARENA_NEW(wire->arena, Device, 1);
    serialize_device(wire, (Device *)request->device);
    WIRE_FLAG(wire, request->check);
    if (request->kind == REQUEST_OPEN)
        return;
    wire_text(wire, &request->suite.name, false);
    wire_text(wire, &request->suite.path, false);
    wire_text(wire, &request->suite.text, false);
    WIRE_FLAG(wire, request->suite.is_builtin);
    wire_text(wire, &request->suite.answer_flags, true);
    WIRE_ENUM(wire, request->effort, EFFORT_FULL);
    wire_text(wire, &request->point.benchmark, false);
    serialize_settings(wire, &request->point.size);
    serialize_settings(wire, &request->point.config);
    WIRE_NUMBER(wire, request->source_hash);
    serialize_bundle(wire, &request->bundle);
    WIRE_FLAG(wire, request->has_passed);
    WIRE_NUMBER(wire, request->sampling);
    wire_text(wire, &request->dump_prefix, true);
    WIRE_ARRAY(wire, request->peers, request->peer_count);
    for (size_t i = 0; i < request->peer_count; i++)
        serialize_settings(wire, &request->peers[i]);
    WIRE_FLAG(wire, request->trusts_peer);
    WIRE_FLAG(wire, request->wants_digest);
}

static void serialize_inventory(Wire *wire, Inventory *inventory) {
    WIRE_NUMBER(wire, inventory->platform_count);
    WIRE_ARRAY(wire, inventory->devices.items, inventory->devices.count);
    for (size_t i = 0; i < inventory->devices.count; i++)
        serialize_device(wire, &inventory->devices.items[i]);
    WIRE_ARRAY(wire, inventory->issues, inventory->issue_count);
    for (size_t i = 0; i < inventory->issue_count; i++) {
        WIRE_ENUM(wire, inventory->issues[i].kind, DRIVER_ISSUE_KINDS - 1);
        wire_text(wire, &inventory->issues[i].name, false);
        wire_text(wire, &inventory->issues[i].reason, false);
        WIRE_NUMBER(wire, inventory->issues[i].error);
    }
}

void protocol_reply(Wire *wire, Reply *reply) {
    WIRE_ENUM(wire, reply->fatal, EXIT_ENVIRONMENT);
    WIRE_ENUM(wire, reply->status, STATUS_COUNT - 1);
    wire_text(wire, &reply->message, !reply->fatal);
    wire_text(wire, &reply->checked, true);
    wire_text(wire, &reply->digest, true);
    WIRE_ENUM(wire, reply->empty_output, OUTPUT_ONLY_NAN);
    reply->group = wire_small(wire, reply->group, PROTOCOL_MOST_PEERS);
    reply->differing_peer = wire_small(wire, reply->differing_peer, PROTOCOL_MOST_PEERS);
    WIRE_FLAG(wire, reply->differs_from_peer);
    WIRE_FLAG(wire, reply->is_race);
    WIRE_FLAG(wire, reply->may_have_overrun);
    WIRE_FLAG(wire, reply->lacks_feature);
    WIRE_FLAG(wire, reply->needs_new_worker);
    WIRE_FLAG(wire, reply->has_corrected_answer);
    WIRE_FLAG(wire, reply->is_device_unusable);
    reply->batch = wire_small(wire, reply->batch, UINT16_MAX);
    WIRE_ARRAY(wire, reply->times_ns, reply->time_count);
    for (size_t i = 0; i < reply->time_count; i++) {
        WIRE_NUMBER(wire, reply->times_ns[i]);
        wire->is_broken |= !(reply->times_ns[i] > 0 && isfinite(reply->times_ns[i]));
    }
    serialize_settings(wire, &reply->metrics);
    serialize_settings(wire, &reply->shares);
    serialize_settings(wire, &reply->doubts);
    serialize_settings(wire, &reply->launch_sizes);
    serialize_inventory(wire, &reply->inventory);
}

const char *protocol_empty_output_text(EmptyOutput empty) {
    static const char *const texts[] = {[OUTPUT_UNCHANGED] = "changed no buffer",
                                        [OUTPUT_ONLY_NAN] = "gave only NaN"};
    return texts[empty];
}
