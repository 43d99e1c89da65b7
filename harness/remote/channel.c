#include "remote/channel.h"

#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/files.h"

static constexpr size_t CHUNK_BYTES = 65536;
static constexpr size_t MOST_LINE_BYTES = 1024;
static constexpr size_t MOST_TEXT_BYTES = 16 << 20;

void channel_write(Channel *channel, const void *bytes, size_t size_bytes) {
    for (size_t done = 0; done < size_bytes;) {
        ssize_t count = write(channel->out, (const char *)bytes + done, size_bytes - done);
        if (count < 0 && errno != EINTR)
            channel->on_disconnect();
        done += count > 0 ? (size_t)count : 0;
    }
}

static void read_exactly(Channel *channel, char *bytes, size_t size_bytes) {
    for (size_t done = 0; done < size_bytes;) {
        ssize_t count = read(channel->in, bytes + done, size_bytes - done);
        if (count == 0 || (count < 0 && errno != EINTR))
            channel->on_disconnect();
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

/* Returns the message's kind, which must be `wanted` unless that is nullptr. */
static const char *read_header(Channel *channel, Arena *arena, const char *wanted,
                               unsigned long long *size_bytes) {
    char *line = channel_read_line(channel, arena);
    Strings words =
        text_split(arena, line + strspn(line, (char[]){CHANNEL_KEEP_ALIVE, CHANNEL_STOP, 0}), " ");
    if (words.count != 2 || (wanted && !text_equal(words.items[0], wanted)))
        fail(EXIT_ENVIRONMENT, "the ssh connection carried unexpected data; check that no login script on "
                               "the remote host keeps writing to standard output");
    *size_bytes = strtoull(words.items[1], nullptr, 10);
    return words.items[0];
}

void channel_send(Channel *channel, const char *kind, const char *text) {
    write_header(channel, kind, strlen(text));
    channel_write(channel, text, strlen(text));
}

static ChannelMessage receive_message(Channel *channel, Arena *arena, const char *wanted) {
    unsigned long long size_bytes;
    const char *kind = read_header(channel, arena, wanted, &size_bytes);
    if (size_bytes > MOST_TEXT_BYTES)
        fail(EXIT_ENVIRONMENT,
             "the ssh connection carried unexpected data: a message claims to have %llu bytes", size_bytes);
    char *text = ARENA_NEW(arena, char, (size_t)size_bytes + 1);
    read_exactly(channel, text, (size_t)size_bytes);
    return (ChannelMessage){kind, text};
}

ChannelMessage channel_receive(Channel *channel, Arena *arena) {
    return receive_message(channel, arena, nullptr);
}

const char *channel_expect(Channel *channel, Arena *arena, const char *kind) {
    return receive_message(channel, arena, kind).text;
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
    const char *temporary_path = arena_format(&arena, "%s.part", path);
    FILE *file = file_make_folder(path_folder(&arena, path)) ? fopen(temporary_path, "wb") : nullptr;
    bool is_written = file != nullptr;
    for (char chunk[CHUNK_BYTES]; is_written && left_bytes;) {
        size_t size_bytes = left_bytes < sizeof chunk ? (size_t)left_bytes : sizeof chunk;
        read_exactly(channel, chunk, size_bytes);
        is_written = fwrite(chunk, 1, size_bytes, file) == size_bytes;
        left_bytes -= size_bytes;
    }
    is_written =
        is_written && fflush(file) == 0 && fsync(fileno(file)) == 0 && rename(temporary_path, path) == 0;
    int error = errno;
    if (file)
        fclose(file);
    remove(temporary_path);
    if (!is_written)
        fail(EXIT_ENVIRONMENT, "cannot write %s: %s", path, strerror(error));
    arena_free(&arena);
}

void channel_send_control(Channel *channel, ChannelControl control) {
    while (write(channel->out, &(char){(char)control}, 1) < 0 && errno == EINTR)
        continue;
}

ChannelState channel_wait(Channel *channel, int timeout_ms, char *byte) {
    if (poll(&(struct pollfd){.fd = channel->in, .events = POLLIN}, 1, timeout_ms) <= 0)
        return CHANNEL_TIMED_OUT;
    return read(channel->in, byte, 1) == 1 ? CHANNEL_READY : CHANNEL_CLOSED;
}
