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

/* Returns nullptr if the file cannot be read. */
static const char *hash_file(Arena *arena, const char *path) {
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

/* Sends one file, folder or symbolic link. Only the last component of `path` may be a link. */
static void send_entry(Channel *channel, Arena *arena, const char *path) {
    struct stat status = {};
    lstat(path, &status);
    if (S_ISLNK(status.st_mode)) {
        channel_send(channel, "link", path);
        channel_send(channel, "target", real_path(arena, path));
    } else if (S_ISDIR(status.st_mode)) {
        channel_send(channel, "folder", path);
    } else {
        const char *hash = hash_file(arena, path);
        if (!hash)
            fail(EXIT_USAGE, "%s: %s", path, strerror(errno));
        channel_send(channel, "offer", path);
        channel_send(channel, "hash", hash);
        if (text_equal(channel_receive(channel, arena).kind, "want"))
            channel_send_file(channel, path);
    }
}

/* Adds each folder, link and file that resolving `path` passes through. A relative path starts at `from`. */
static void add_path_components(Arena *arena, Strings *entries, const char *from, const char *path) {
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
        add_path_components(arena, &entries, current, paths.items[i]);
    for (size_t i = 0; i < entries.count; i++)
        send_entry(channel, arena, entries.items[i]);
    channel_send(channel, "current_folder", current);
}

static void receive_entry(Channel *channel, Arena *arena, ChannelMessage entry, const char *root,
                          const char *previous_root) {
    const char *path = arena_format(arena, "%s%s", root, entry.text);
    bool is_made = file_make_folder(text_equal(entry.kind, "folder") ? path : path_folder(arena, path));
    if (is_made && text_equal(entry.kind, "link"))
        is_made =
            symlink(arena_format(arena, "%s%s", root, channel_expect(channel, arena, "target")), path) == 0;
    if (!is_made)
        fail(EXIT_ENVIRONMENT, "cannot make %s: %s", path, strerror(errno));
    if (!text_equal(entry.kind, "offer"))
        return;
    const char *old = arena_format(arena, "%s%s", previous_root, entry.text),
               *hash = channel_expect(channel, arena, "hash");
    bool is_unchanged = text_equal(hash_file(arena, old), hash) && text_equal(real_path(arena, old), old) &&
                        rename(old, path) == 0;
    channel_send(channel, is_unchanged ? "have" : "want", "");
    if (!is_unchanged)
        channel_receive_file(channel, path);
}

const char *file_sync_receive(Channel *channel, Arena *arena, const char *root) {
    const char *previous_root = arena_format(arena, "%s.before", root);
    file_remove_tree(previous_root);
    rename(root, previous_root);
    ChannelMessage message;
    while (!text_equal((message = channel_receive(channel, arena)).kind, "current_folder"))
        receive_entry(channel, arena, message, root, previous_root);
    file_remove_tree(previous_root);
    return arena_format(arena, "%s%s", root, message.text);
}
