/* Messages between clsweep at home and its agent on another machine. Each is a line "KIND SIZE" and then that
 * many bytes, so nothing in one is ever quoted, and 32 and 64 bits agree. */
#pragma once

#include "base/text.h"

typedef struct {
    int in, out;
    void (*on_break)(void); /* must not return */
} Channel;

typedef struct {
    const char *kind, *text;
} Message;

void channel_write(Channel *channel, const void *bytes, size_t size_bytes);
/* Without its line break; a long one is cut. Reads nothing past it. */
char *channel_read_line(Channel *channel, Arena *arena);

void channel_send(Channel *channel, const char *kind, const char *text);
/* Passes over the single bytes of channel_nudge. */
Message channel_receive(Channel *channel, Arena *arena);
/* The text of the next message, which must be of this kind. */
const char *channel_expect(Channel *channel, Arena *arena, const char *kind);

void channel_send_file(Channel *channel, const char *path);
/* Makes its folder. The file appears whole or not at all. */
void channel_receive_file(Channel *channel, const char *path);

/* While the agent measures, home sends only these. A broken link shows in channel_wait instead. */
typedef enum { NUDGE_ALIVE = '.', NUDGE_STOP = '!' } Nudge;
void channel_nudge(Channel *channel, Nudge nudge);

typedef enum { CHANNEL_SILENT, CHANNEL_READY, CHANNEL_ENDED } ChannelState;
/* Waits for one byte, which goes to `byte`. A signal ends the wait too. */
ChannelState channel_wait(Channel *channel, int timeout_ms, char *byte);
