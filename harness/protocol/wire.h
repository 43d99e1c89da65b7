/* Frames of numbers and texts between two processes of one executable. Each call writes its value or reads
 * it, by the wire's direction, so that a message's layout is stated once. */
#pragma once

#include <stdint.h>

#include "base/text.h"

/* To write, start with {}. To read, set `arena`, `next` and `end`. */
typedef struct {
    Text written;
    Arena *arena; /* owns what is read; nullptr when writing */
    const char *next, *end;
    bool is_broken; /* the frame was short or out of range; what is read from then on is 0 or empty */
} Wire;

void wire_bytes(Wire *wire, void *bytes, size_t size_bytes);
#define WIRE_NUMBER(wire, number) wire_bytes(wire, &(number), sizeof(number))
/* For enums, flags and counts: returns the value, which must be from 0 to `most`. */
size_t wire_small(Wire *wire, size_t value, size_t most);
#define WIRE_FLAG(wire, flag) ((flag) = wire_small(wire, flag, 1))
#define WIRE_ENUM(wire, value, last) ((value) = (typeof(value))wire_small(wire, value, last))
/* nullptr stays nullptr where `may_be_null`, and breaks the frame elsewhere. */
void wire_text(Wire *wire, const char **text, bool may_be_null);
/* Carries the count of an array, and makes the array when reading; its items follow. */
#define WIRE_ARRAY(wire, items, count) \
    ((items) = wire_array(wire, (void *)(items), &(count), sizeof *(items)))
void *wire_array(Wire *wire, void *items, size_t *count, size_t item_bytes);

/* Sends what was written as one frame, and frees it. False where the other end is gone. */
bool wire_send(Wire *wire, int socket);
/* Reads what has arrived into `pending`. False at the end of the stream. */
bool wire_receive(int socket, Text *pending);
/* Whether `pending` starts with a whole frame, or one too long to be real; `wire` is then set to read it. */
bool wire_open_frame(Wire *wire, const Text *pending, Arena *arena);
