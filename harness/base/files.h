/* Whole files and paths. A function that returns false or nullptr leaves the reason in errno. */
#pragma once

#include "base/memory.h"

/* Returns the file's bytes, followed by a NUL. A file larger than `limit_bytes` gives EFBIG. `size_bytes` may
 * be nullptr. */
[[nodiscard]] char *file_read(Arena *arena, const char *path, size_t limit_bytes, size_t *size_bytes);
/* As file_read, but drops a UTF-8 byte-order mark. A file that contains a NUL is refused, which ends the
 * process. */
[[nodiscard]] char *file_read_text(Arena *arena, const char *path, size_t limit_bytes);
/* Replaces the file in one step, so that no reader sees half of it. Makes its folder. */
bool file_write(const char *path, const void *bytes, size_t size_bytes);
/* Like `mkdir -p`. */
bool file_make_folder(const char *path);
/* Like `rm -r`. */
void file_remove_tree(const char *path);

/* A file mapped for reading; `bytes` is nullptr where that failed. */
typedef struct {
    const void *bytes;
    size_t size_bytes;
} Mapping;
[[nodiscard]] Mapping file_map(const char *path);
void file_unmap(Mapping mapping);

/* The folder that a file is in; "." where the path names none. */
char *path_folder(Arena *arena, const char *path);
/* The file's name without folder and extension. */
char *path_stem(Arena *arena, const char *path);
/* Users' text as part of a file name: all but letters, digits and "-.=" becomes '_'. */
char *path_safe_name(Arena *arena, const char *text);
/* FOLDER/NAME, or `name` itself where that is an absolute path. */
char *path_join(Arena *arena, const char *folder, const char *name);
