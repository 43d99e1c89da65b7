/* Messages between clsweep on the local host and its agent on a remote host. Each is a line "KIND SIZE"
 * followed by that many bytes, so nothing needs quoting, and 32-bit and 64-bit hosts agree. */
#pragma once

#include <stdint.h>

#include "base/text.h"

typedef struct {
    int in, out;
    void (*on_disconnect)(void); /* is called when a read or a write fails, and must not return */
} Channel;

typedef struct {
    const char *kind, *text;
} ChannelMessage;

/* Writes raw bytes, without a header. */
void channel_write(Channel *channel, const void *bytes, size_t size_bytes);
/* Reads one line and nothing past it. Returns it without its line break, and truncated if it is long. */
char *channel_read_line(Channel *channel, Arena *arena);

void channel_send(Channel *channel, const char *kind, const char *text);
/* Returns the next message. Control bytes before it are skipped. */
ChannelMessage channel_receive(Channel *channel, Arena *arena);
/* Returns the text of the next message. Fails with EXIT_ENVIRONMENT if that is of another kind. */
const char *channel_expect(Channel *channel, Arena *arena, const char *kind);

void channel_send_file(Channel *channel, const char *path);
/* Creates the file's folder if needed. The file appears complete or not at all. */
void channel_receive_file(Channel *channel, const char *path);

/* While the agent measures, the local host sends only these single bytes. */
typedef enum : uint8_t { CHANNEL_KEEP_ALIVE = '.', CHANNEL_STOP = '!' } ChannelControl;
/* A failed write is ignored here, because channel_wait() reports the lost connection. */
void channel_send_control(Channel *channel, ChannelControl control);

typedef enum : uint8_t { CHANNEL_TIMED_OUT, CHANNEL_READY, CHANNEL_CLOSED } ChannelState;
/* Waits for one byte, and stores it in `byte`. A signal ends the wait as a timeout does. */
[[nodiscard]] ChannelState channel_wait(Channel *channel, int timeout_ms, char *byte);
