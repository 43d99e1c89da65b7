/* Fuzzes both messages of the worker protocol, since a kernel's stray write can put anything in a reply. Any
 * message that is accepted must be written back as the same bytes. */
#include <stdlib.h>
#include <string.h>

#include "protocol/protocol.h"

static void serialize(Wire *wire, Request *request, Reply *reply) {
    if (request)
        protocol_request(wire, request);
    else
        protocol_reply(wire, reply);
}

static void require_round_trip(const char *bytes, size_t size_bytes, Request *request, Reply *reply) {
    Arena arena = {};
    Wire in = {.arena = &arena, .next = bytes, .end = bytes + size_bytes}, out = {};
    serialize(&in, request, reply);
    if (!in.is_broken) {
        serialize(&out, request, reply);
        if (out.is_broken || out.written.length != (size_t)(in.next - bytes) ||
            memcmp(out.written.bytes, bytes, out.written.length) != 0)
            abort();
    }
    text_free(&out.written);
    arena_free(&arena);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size_bytes) {
    const char *bytes = (const char *)data;
    Arena arena = {};
    Wire frame;
    if (wire_open_frame(&frame, &(Text){(char *)bytes, size_bytes, size_bytes}, &arena))
        protocol_reply(&frame, &(Reply){});
    arena_free(&arena);
    require_round_trip(bytes, size_bytes, &(Request){}, nullptr);
    require_round_trip(bytes, size_bytes, nullptr, &(Reply){});
    return 0;
}
