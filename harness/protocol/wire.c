#include "protocol/wire.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

static constexpr int MOST_FRAME_BYTES = 64 << 20;

static size_t bytes_left(const Wire *wire) {
    return wire->is_broken ? 0 : (size_t)(wire->end - wire->next);
}

void wire_bytes(Wire *wire, void *bytes, size_t size_bytes) {
    if (!wire->arena) {
        text_append(&wire->written, bytes, size_bytes);
    } else if (size_bytes > bytes_left(wire)) {
        wire->is_broken = true;
        memset(bytes, 0, size_bytes);
    } else if (size_bytes) {
        memcpy(bytes, wire->next, size_bytes);
        wire->next += size_bytes;
    }
}

size_t wire_small(Wire *wire, size_t value, size_t most) {
    uint32_t carried = (uint32_t)value;
    WIRE_NUMBER(wire, carried);
    wire->is_broken |= carried > most;
    return carried > most ? 0 : carried;
}

void wire_text(Wire *wire, const char **text, bool may_be_null) {
    size_t size_bytes = !wire->arena && *text ? strlen(*text) + 1 : 0;
    char *bytes = wire_array(wire, (void *)*text, &size_bytes, 1);
    wire_bytes(wire, bytes, size_bytes);
    if (!wire->arena)
        return;
    wire->is_broken |= size_bytes ? strnlen(bytes, size_bytes) != size_bytes - 1 : !may_be_null;
    *text = wire->is_broken ? "" : size_bytes ? bytes : nullptr;
}

void *wire_array(Wire *wire, void *items, size_t *count, size_t item_bytes) {
    /* Every item takes at least a quarter of its size on the wire, so a corrupt count cannot claim much
     * memory. */
    size_t most = wire->arena ? bytes_left(wire) * 4 / item_bytes : MOST_FRAME_BYTES;
    *count = wire_small(wire, *count, most);
    return wire->arena ? arena_zeroed(wire->arena, *count, item_bytes) : items;
}

bool wire_send(Wire *wire, int socket) {
    Wire frame = {};
    wire_small(&frame, wire->written.length, MOST_FRAME_BYTES);
    wire_bytes(&frame, wire->written.bytes, wire->written.length);
    size_t sent = 0;
    while (sent < frame.written.length) {
        ssize_t more = write(socket, frame.written.bytes + sent, frame.written.length - sent);
        if (more < 0 && errno != EINTR)
            break;
        sent += more < 0 ? 0 : (size_t)more;
    }
    bool whole = sent == frame.written.length;
    text_free(&frame.written);
    text_free(&wire->written);
    return whole;
}

bool wire_receive(int socket, Text *pending) {
    char piece[65536];
    ssize_t got = read(socket, piece, sizeof piece);
    if (got > 0)
        text_append(pending, piece, (size_t)got);
    return got > 0 || (got < 0 && errno == EINTR);
}

bool wire_open_frame(Wire *wire, const Text *pending, Arena *arena) {
    if (pending->length < sizeof(uint32_t))
        return false;
    *wire = (Wire){.arena = arena, .next = pending->bytes, .end = pending->bytes + pending->length};
    return wire_small(wire, 0, MOST_FRAME_BYTES) <= bytes_left(wire);
}
