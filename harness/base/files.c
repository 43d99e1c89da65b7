#include "base/files.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <libgen.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/text.h"

char *file_read(Arena *arena, const char *path, size_t limit_bytes, size_t *size_bytes) {
    FILE *file = fopen(path, "rb");
    if (!file && errno == ENOMEM) /* the file is not at fault */
        fail(EXIT_ENVIRONMENT, "out of memory");
    if (!file)
        return nullptr;
    Text content = {};
    char piece[65536];
    struct stat facts;
    bool too_large = fstat(fileno(file), &facts) == 0 && (unsigned long long)facts.st_size > limit_bytes &&
                     facts.st_blocks > 0;
    while (!too_large && !feof(file) && !ferror(file)) {
        text_append(&content, piece, fread(piece, 1, sizeof piece, file));
        too_large = content.length > limit_bytes;
    }
    int error = too_large ? EFBIG : ferror(file) ? errno : 0;
    fclose(file);
    if (size_bytes)
        *size_bytes = content.length;
    char *bytes = error ? nullptr : text_finish(&content, arena);
    text_free(&content);
    errno = error;
    return bytes;
}

char *file_read_text(Arena *arena, const char *path, size_t limit_bytes) {
    size_t size_bytes;
    char *text = file_read(arena, path, limit_bytes, &size_bytes);
    if (text && strlen(text) != size_bytes)
        fail(EXIT_USAGE, "%s: it holds NUL bytes, as UTF-16 does; save it as UTF-8", path);
    return text ? text_without_mark(text) : nullptr;
}

bool file_write(const char *path, const void *bytes, size_t size_bytes) {
    Arena arena = {};
    const char *temporary = arena_format(&arena, "%s.%ld.part", path, (long)getpid());
    FILE *file = file_make_folder(path_folder(&arena, path)) ? fopen(temporary, "wb") : nullptr;
    bool written = file && fwrite(bytes, 1, size_bytes, file) == size_bytes;
    written = file && fclose(file) == 0 && written && rename(temporary, path) == 0;
    int error = errno;
    if (!written)
        remove(temporary);
    arena_free(&arena);
    errno = error;
    return written;
}

bool file_make_folder(const char *path) {
    Arena arena = {};
    char *copy = arena_format(&arena, "%s/", path);
    int error = 0;
    for (char *slash = strchr(copy + 1, '/'); slash && !error; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (mkdir(copy, 0777) != 0 && errno != EEXIST)
            error = errno;
        *slash = '/';
    }
    arena_free(&arena);
    errno = error;
    return !error;
}

static int remove_entry(const char *path, const struct stat *facts, int kind, struct FTW *position) {
    (void)facts, (void)kind, (void)position;
    remove(path);
    return 0;
}

void file_remove_tree(const char *path) {
    nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

Mapping file_map(const char *path) {
    struct stat facts;
    int file = open(path, O_RDONLY | O_NONBLOCK), error = file < 0 || fstat(file, &facts) != 0 ? errno : 0;
    Mapping mapping = {nullptr, 0};
    if (file >= 0 && !error &&
        (!S_ISREG(facts.st_mode) || (unsigned long long)facts.st_size > SIZE_MAX / 2)) {
        error = S_ISREG(facts.st_mode) ? EFBIG : S_ISDIR(facts.st_mode) ? EISDIR : ESPIPE;
    } else if (file >= 0 && !error) {
        size_t size_bytes = (size_t)facts.st_size;
        const void *bytes = size_bytes ? mmap(nullptr, size_bytes, PROT_READ, MAP_PRIVATE, file, 0) : "";
        error = bytes == MAP_FAILED ? errno : 0;
        mapping = error ? mapping : (Mapping){bytes, size_bytes};
    }
    if (file >= 0)
        close(file);
    errno = error;
    return mapping;
}

void file_unmap(Mapping mapping) {
    if (mapping.size_bytes)
        munmap((void *)mapping.bytes, mapping.size_bytes);
}

char *path_folder(Arena *arena, const char *path) {
    return arena_text(arena, dirname(arena_text(arena, path)));
}

char *path_stem(Arena *arena, const char *path) {
    char *name = arena_text(arena, basename(arena_text(arena, path))), *dot = strrchr(name, '.');
    if (dot && dot != name)
        *dot = '\0';
    return name;
}

char *path_safe_name(Arena *arena, const char *text) {
    char *name = arena_text(arena, text);
    for (char *at = name; *at; at++)
        if (!isalnum((unsigned char)*at) && !strchr("-.=", *at) && (unsigned char)*at < 0x80)
            *at = '_';
    return name;
}

char *path_join(Arena *arena, const char *folder, const char *name) {
    bool alone = name[0] == '/' || strcmp(folder, ".") == 0;
    return alone ? arena_text(arena, name) : arena_format(arena, "%s/%s", folder, name);
}
