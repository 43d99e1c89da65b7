#include "remote/file_sync.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"
#include "base/hash.h"

/* nullptr where there is no such file. */
static const char *hash_of(Arena *arena, const char *path) {
    Mapping file = file_map(path);
    const char *hash = file.bytes ? hash_hex(arena, hash_bytes(0, file.bytes, file.size_bytes)) : nullptr;
    file_unmap(file);
    return hash;
}

static const char *real_path(Arena *arena, const char *path) {
    char resolved[PATH_MAX];
    if (!realpath(path, resolved))
        fail(EXIT_USAGE, "%s: %s", path, strerror(errno));
    return arena_text(arena, resolved);
}

/* `path` has no link in it, but may be one. */
static void send_entry(Channel *channel, Arena *arena, const char *path) {
    struct stat facts = {};
    lstat(path, &facts);
    if (S_ISLNK(facts.st_mode)) {
        channel_send(channel, "link", path);
        channel_send(channel, "to", real_path(arena, path));
    } else if (S_ISDIR(facts.st_mode)) {
        channel_send(channel, "folder", path);
    } else {
        const char *hash = hash_of(arena, path);
        if (!hash)
            fail(EXIT_USAGE, "%s: %s", path, strerror(errno));
        channel_send(channel, "offer", path);
        channel_send(channel, "hash", hash);
        if (text_equal(channel_receive(channel, arena).kind, "want"))
            channel_send_file(channel, path);
    }
}

/* Adds each thing that the system passes on its way along `path`. */
static void add_way(Arena *arena, Strings *entries, const char *from, const char *path) {
    const char *at = *path == '/' ? "" : from;
    char *rest = nullptr;
    for (char *name = strtok_r(arena_text(arena, path), "/", &rest); name;
         name = strtok_r(nullptr, "/", &rest)) {
        const char *entry = arena_format(arena, "%s/%s", text_equal(at, "/") ? "" : at, name);
        strings_add_distinct(arena, entries, entry);
        strings_add_distinct(arena, entries, at = real_path(arena, entry));
    }
}

void file_sync_send(Channel *channel, Arena *arena, Strings paths) {
    const char *current = real_path(arena, ".");
    Strings entries = {};
    strings_add_distinct(arena, &entries, current);
    for (size_t i = 0; i < paths.count; i++)
        add_way(arena, &entries, current, paths.items[i]);
    for (size_t i = 0; i < entries.count; i++)
        send_entry(channel, arena, entries.items[i]);
    channel_send(channel, "current", current);
}

static void receive_entry(Channel *channel, Arena *arena, Message entry, const char *root,
                          const char *before) {
    const char *path = arena_format(arena, "%s%s", root, entry.text);
    bool is_made = file_make_folder(text_equal(entry.kind, "folder") ? path : path_folder(arena, path));
    if (is_made && text_equal(entry.kind, "link"))
        is_made = symlink(arena_format(arena, "%s%s", root, channel_expect(channel, arena, "to")), path) == 0;
    if (!is_made)
        fail(EXIT_ENVIRONMENT, "cannot make %s: %s", path, strerror(errno));
    if (!text_equal(entry.kind, "offer"))
        return;
    const char *old = arena_format(arena, "%s%s", before, entry.text),
               *hash = channel_expect(channel, arena, "hash");
    bool has_it = text_equal(hash_of(arena, old), hash) && text_equal(real_path(arena, old), old) &&
                  rename(old, path) == 0;
    channel_send(channel, has_it ? "have" : "want", "");
    if (!has_it)
        channel_receive_file(channel, path);
}

const char *file_sync_receive(Channel *channel, Arena *arena, const char *root) {
    const char *before = arena_format(arena, "%s.before", root);
    file_remove_tree(before);
    rename(root, before);
    Message message;
    while (!text_equal((message = channel_receive(channel, arena)).kind, "current"))
        receive_entry(channel, arena, message, root, before);
    file_remove_tree(before);
    return arena_format(arena, "%s%s", root, message.text);
}
