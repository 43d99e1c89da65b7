/* Serializes numbers and texts between two processes of the same executable. Each call either writes or reads
 * its value, depending on the wire's direction, so that a message's layout is stated only once. */
#pragma once

#include <stdint.h>

#include "base/text.h"

/* To write, start with {}. To read, set `arena`, `next` and `end`. */
typedef struct {
    Text written;
    Arena *arena; /* owns what is read; nullptr when writing */
    const char *next, *end;
    /* The frame was too short or held a value out of range. Everything read from then on is 0 or empty. */
    bool is_broken;
} Wire;

void wire_bytes(Wire *wire, void *bytes, size_t size_bytes);
#define WIRE_NUMBER(wire, number) wire_bytes(wire, &(number), sizeof(number))
/* Writes or reads an enum, a flag or a count, and returns it. A value above `most` breaks the frame. */
size_t wire_small(Wire *wire, size_t value, size_t most);
#define WIRE_FLAG(wire, flag) ((flag) = wire_small(wire, flag, 1))
#define WIRE_ENUM(wire, value, last) ((value) = (typeof(value))wire_small(wire, value, last))
/* Writes or reads a string. Reading nullptr breaks the frame, unless `may_be_null`. */
void wire_text(Wire *wire, const char **text, bool may_be_null);
/* Writes or reads the count of an array, and allocates the array when reading. The caller transfers the items
 * next. */
#define WIRE_ARRAY(wire, items, count) \
    ((items) = wire_array(wire, (void *)(items), &(count), sizeof *(items)))
void *wire_array(Wire *wire, void *items, size_t *count, size_t item_bytes);

/* Sends what was written as one frame, and frees it. Returns false if the other end is gone. */
bool wire_send(Wire *wire, int socket);
/* Appends the bytes that have arrived to `pending`. Returns false at the end of the stream. */
[[nodiscard]] bool wire_receive(int socket, Text *pending);
/* Returns whether `pending` starts with a whole frame, and if so sets `wire` to read it. A frame with an
 * impossible length counts as whole, and leaves `wire` broken. */
[[nodiscard]] bool wire_open_frame(Wire *wire, const Text *pending, Arena *arena);
