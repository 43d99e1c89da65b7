#include "remote/channel.h"

#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/files.h"

enum { PIECE_BYTES = 65536, MOST_LINE_BYTES = 1024, MOST_TEXT_BYTES = 16 << 20 };

void channel_write(Channel *channel, const void *bytes, size_t size_bytes) {
    for (size_t done = 0; done < size_bytes;) {
        ssize_t count = write(channel->out, (const char *)bytes + done, size_bytes - done);
        if (count < 0 && errno != EINTR)
            channel->on_break();
        done += count > 0 ? (size_t)count : 0;
    }
}

static void read_exactly(Channel *channel, char *bytes, size_t size_bytes) {
    for (size_t done = 0; done < size_bytes;) {
        ssize_t count = read(channel->in, bytes + done, size_bytes - done);
        if (count == 0 || (count < 0 && errno != EINTR))
            channel->on_break();
        done += count > 0 ? (size_t)count : 0;
    }
}

char *channel_read_line(Channel *channel, Arena *arena) {
    char line[MOST_LINE_BYTES], byte = 0;
    size_t length = 0;
    for (read_exactly(channel, &byte, 1); byte != '\n'; read_exactly(channel, &byte, 1))
        if (length < sizeof line)
            line[length++] = byte;
    return arena_bytes(arena, line, length);
}

static void write_header(Channel *channel, const char *kind, unsigned long long size_bytes) {
    char header[MOST_LINE_BYTES];
    channel_write(channel, header, (size_t)snprintf(header, sizeof header, "%s %llu\n", kind, size_bytes));
}

/* `wanted` may be nullptr. Returns the kind. */
static const char *read_header(Channel *channel, Arena *arena, const char *wanted,
                               unsigned long long *size_bytes) {
    char *line = channel_read_line(channel, arena);
    Strings words = text_split(arena, line + strspn(line, (char[]){NUDGE_ALIVE, NUDGE_STOP, 0}), " ");
    if (words.count != 2 || (wanted && !text_equal(words.items[0], wanted)))
        fail(EXIT_ENVIRONMENT, "the link is garbled: something other than clsweep writes to it");
    *size_bytes = strtoull(words.items[1], nullptr, 10);
    return words.items[0];
}

void channel_send(Channel *channel, const char *kind, const char *text) {
    write_header(channel, kind, strlen(text));
    channel_write(channel, text, strlen(text));
}

static Message receive(Channel *channel, Arena *arena, const char *wanted) {
    unsigned long long size_bytes;
    const char *kind = read_header(channel, arena, wanted, &size_bytes);
    if (size_bytes > MOST_TEXT_BYTES)
        fail(EXIT_ENVIRONMENT, "the link is garbled: a message claims %llu bytes", size_bytes);
    char *text = ARENA_NEW(arena, char, (size_t)size_bytes + 1);
    read_exactly(channel, text, (size_t)size_bytes);
    return (Message){kind, text};
}

Message channel_receive(Channel *channel, Arena *arena) {
    return receive(channel, arena, nullptr);
}

const char *channel_expect(Channel *channel, Arena *arena, const char *kind) {
    return receive(channel, arena, kind).text;
}

void channel_send_file(Channel *channel, const char *path) {
    Mapping file = file_map(path);
    if (!file.bytes)
        fail(EXIT_ENVIRONMENT, "cannot read %s: %s", path, strerror(errno));
    write_header(channel, "file", file.size_bytes);
    channel_write(channel, file.bytes, file.size_bytes);
    file_unmap(file);
}

void channel_receive_file(Channel *channel, const char *path) {
    Arena arena = {};
    unsigned long long left_bytes;
    read_header(channel, &arena, "file", &left_bytes);
    const char *draft = arena_format(&arena, "%s.part", path);
    FILE *file = file_make_folder(path_folder(&arena, path)) ? fopen(draft, "wb") : nullptr;
    bool is_sound = file != nullptr;
    for (char piece[PIECE_BYTES]; is_sound && left_bytes;) {
        size_t size_bytes = left_bytes < sizeof piece ? (size_t)left_bytes : sizeof piece;
        read_exactly(channel, piece, size_bytes);
        is_sound = fwrite(piece, 1, size_bytes, file) == size_bytes;
        left_bytes -= size_bytes;
    }
    is_sound = is_sound && fflush(file) == 0 && fsync(fileno(file)) == 0 && rename(draft, path) == 0;
    int error = errno;
    if (file)
        fclose(file);
    remove(draft);
    if (!is_sound)
        fail(EXIT_ENVIRONMENT, "cannot write %s: %s", path, strerror(error));
    arena_free(&arena);
}

void channel_nudge(Channel *channel, Nudge nudge) {
    while (write(channel->out, &(char){(char)nudge}, 1) < 0 && errno == EINTR)
        continue;
}

ChannelState channel_wait(Channel *channel, int timeout_ms, char *byte) {
    if (poll(&(struct pollfd){.fd = channel->in, .events = POLLIN}, 1, timeout_ms) <= 0)
        return CHANNEL_SILENT;
    return read(channel->in, byte, 1) == 1 ? CHANNEL_READY : CHANNEL_ENDED;
}
