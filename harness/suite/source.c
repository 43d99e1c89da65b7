/* Kernel sources with their includes put in place. The driver then needs no file, built-in kernels can
 * include each other, and one hash covers all that was compiled. */
#include <errno.h>
#include <string.h>

#include "base/embedded.h"
#include "base/files.h"
#include "base/hash.h"
#include "suite/locate.h"
#include "suite/state.h"

enum { MOST_DEPTH = 32, MOST_SOURCE_MIB = 16 };

struct Source {
    uint64_t key;
    const char *text;
    uint64_t content_hash, text_hash;
    bool is_whole;
};

typedef struct {
    Suite *suite;
    Arena scratch;
    Strings folders; /* of -I options */
    const char *open[MOST_DEPTH];
    size_t depth;
    Text text;
    uint64_t content_hash;
    bool is_whole;
} Expansion;

/* Embedded files are found by their exact path, so "suites/../kernels" must become "kernels". */
static const char *without_dots(Arena *arena, const char *path) {
    Strings pieces = text_split(arena, path, "/");
    size_t kept = 0;
    for (size_t i = 0; i < pieces.count; i++) {
        if (text_equal(pieces.items[i], "..") && kept)
            kept--;
        else
            pieces.items[kept++] = pieces.items[i];
    }
    Text plain = {};
    for (size_t i = 0; i < kept; i++)
        text_add(&plain, "%s%s", i ? "/" : "", pieces.items[i]);
    return text_finish(&plain, arena);
}

/* Sets `path` to where it looked. */
static const char *read_source(Expansion *expansion, const char *folder, const char *name,
                               const char **path) {
    Arena *arena = &expansion->scratch;
    *path = locate_file(arena, folder, name);
    if (!expansion->suite->file.is_builtin)
        return file_read_text(arena, *path, (size_t)MOST_SOURCE_MIB << 20);
    const Embedded *file = embedded_find(*path = without_dots(arena, *path));
    errno = ENOENT;
    return file ? file->bytes : nullptr;
}

static void add_position(Expansion *expansion, size_t line, const char *path) {
    text_add(&expansion->text, "#line %zu \"", line);
    for (; *path; path++)
        text_append(&expansion->text, strchr("\"\\\n\r", *path) ? "_" : path, 1);
    text_add(&expansion->text, "\"\n");
}

/* What follows "#word" on the line, or nullptr. */
static const char *directive(const char *line, const char *word) {
    line += strspn(line, " \t");
    if (*line++ != '#')
        return nullptr;
    line += strspn(line, " \t");
    return text_starts_with(line, word) ? line + strlen(word) + strspn(line + strlen(word), " \t") : nullptr;
}

static bool ends_in_comment(const char *line, size_t length, bool in_comment) {
    bool in_string = false;
    for (size_t i = 0; i + 1 < length; i++) {
        bool in_code = !in_comment && !in_string;
        if (in_code && text_starts_with(line + i, "//"))
            break;
        if (!in_string && text_starts_with(line + i, in_comment ? "*/" : "/*")) {
            in_comment = !in_comment;
            i++;
        } else if (!in_comment) {
            in_string ^= line[i] == '"';
            i += line[i] == '\\';
        }
    }
    return in_comment;
}

/* C++ programs #include a kernel as a raw string, between lines that start with R"( and )". Gives what
 * follows such a mark, else the line. */
static const char *past_raw_string_mark(const char *line) {
    static const char word[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_=";
    const char *mark = line + strspn(line, " \t");
    bool opens = text_starts_with(mark, "R\"");
    if (!opens && *mark != ')')
        return line;
    mark += opens ? 2 : 1;
    mark += strspn(mark, word);
    if (*mark != (opens ? '(' : '"'))
        return line;
    return mark + 1 + (opens ? 0 : strspn(mark + 1, ";,"));
}

static void expand(Expansion *expansion, const char *path, const char *text);

/* Returns what is left of the line, or nullptr where the file was not found and is left to the driver. */
// NOLINTNEXTLINE(misc-no-recursion): includes nest, at most MOST_DEPTH deep
static const char *expand_include(Expansion *expansion, const char *from, const char *operand) {
    size_t length = *operand == '"' || *operand == '<' ? strcspn(operand + 1, "\">\n") : 0;
    if (!length || !strchr("\">", operand[1 + length]) || !operand[1 + length])
        return nullptr;
    const char *name = arena_bytes(&expansion->scratch, operand + 1, length), *path;
    const char *text = read_source(expansion, path_folder(&expansion->scratch, from), name, &path);
    for (size_t i = 0; !text && i < expansion->folders.count; i++)
        text = read_source(expansion, expansion->folders.items[i], name, &path);
    if (!text)
        return nullptr;
    if (!text_is_among((Strings){expansion->open, expansion->depth}, path))
        expand(expansion, path, text);
    return operand + length + 2;
}

// NOLINTNEXTLINE(misc-no-recursion)
static void expand(Expansion *expansion, const char *path, const char *text) {
    if (expansion->depth == MOST_DEPTH || expansion->text.length > (size_t)MOST_SOURCE_MIB << 20)
        fail(EXIT_USAGE, "%s: includes nest at most %d deep, and add up to at most %d MiB", path, MOST_DEPTH,
             MOST_SOURCE_MIB);
    expansion->open[expansion->depth++] = path;
    expansion->content_hash = hash_text(expansion->content_hash, text);
    /* #pragma once becomes a guard, since only the compiler knows which of two includes it keeps. */
    const char *guard = strstr(text, "once") ? hash_hex(&expansion->scratch, hash_text(0, text)) : nullptr;
    if (guard)
        text_add(&expansion->text, "#ifndef CLSWEEP_ONCE_%s\n", guard);
    add_position(expansion, 1, path);
    bool in_comment = false;
    for (size_t line = 1; *text; line++) {
        text = in_comment ? text : past_raw_string_mark(text);
        const char *end = text + strcspn(text, "\n"), *rest = text;
        const char *operand = in_comment ? nullptr : directive(text, "include"),
                   *pragma = directive(text, "pragma");
        if (operand && (rest = expand_include(expansion, path, operand))) {
            add_position(expansion, line, path);
        } else if (operand) {
            expansion->is_whole = false;
            rest = text;
        } else if (!in_comment && pragma && text_starts_with(pragma, "once")) {
            text_add(&expansion->text, "#define CLSWEEP_ONCE_%s", guard);
            rest = pragma + strlen("once");
        }
        text_append(&expansion->text, rest, (size_t)(end - rest));
        text_append(&expansion->text, "\n", 1);
        in_comment = ends_in_comment(text, (size_t)(end - text), in_comment);
        text = *end ? end + 1 : end;
    }
    if (guard)
        text_add(&expansion->text, "#endif\n");
    expansion->depth--;
}

static Strings include_folders(Arena *arena, const char *base, const char *options) {
    Strings words = text_split(arena, options, " \t"), folders = {};
    for (size_t i = 0; i < words.count; i++) {
        if (!text_starts_with(words.items[i], "-I"))
            continue;
        const char *folder =
            words.items[i][2] || i + 1 == words.count ? words.items[i] + 2 : words.items[++i];
        *ARENA_PUSH(arena, folders.items, folders.count) = locate_file(arena, base, folder);
    }
    return folders;
}

static uint64_t hash_strings(uint64_t seed, Strings strings) {
    for (size_t i = 0; i < strings.count; i++)
        seed = hash_text(seed, strings.items[i]);
    return hash_text(seed, "");
}

/* `code` comes first, so that it can define what the files use. */
static const struct Source *source_of(Suite *suite, Arena *arena, Strings files, const char *code,
                                      const char *options) {
    const char *base = path_folder(arena, suite->file.path);
    Expansion expansion = {
        .suite = suite, .folders = include_folders(arena, base, options), .is_whole = true};
    uint64_t key = hash_strings(hash_strings(hash_text(0, code ? code : ""), files), expansion.folders);
    for (size_t i = 0; i < suite->source_count; i++)
        if (suite->sources[i].key == key)
            return &suite->sources[i];
    if (code)
        expand(&expansion, path_join(arena, base, "code"), code);
    for (size_t i = 0; i < files.count; i++) {
        const char *path, *text = read_source(&expansion, base, files.items[i], &path);
        if (!text && errno == EFBIG)
            fail(EXIT_USAGE, "%s: a source has at most %d MiB", path, MOST_SOURCE_MIB);
        if (!text)
            fail(EXIT_USAGE, "%s: cannot read the source %s: %s", suite->file.path, path, strerror(errno));
        expand(&expansion, path, text);
    }
    arena_free(&expansion.scratch);
    const char *text = text_finish(&expansion.text, &suite->arena);
    struct Source *source = ARENA_PUSH(&suite->arena, suite->sources, suite->source_count);
    *source = (struct Source){key, text, expansion.content_hash, hash_text(0, text), expansion.is_whole};
    return source;
}

void source_read(Suite *suite, Arena *arena, Routine *routine) {
    lua_State *lua = suite->lua;
    const char *options = field_text(lua, arena, "options"), *probe = field_text(lua, arena, "probe");
    const struct Source *source =
        source_of(suite, arena, field_strings(lua, arena, "files"), field_text(lua, arena, "code"), options);
    probe = probe ? probe : "";
    routine->text = *probe ? arena_format(arena, "%s%s", source->text, probe) : source->text;
    routine->options = options;
    routine->source_hash = source->content_hash;
    routine->program_hash = hash_text(hash_text(source->text_hash, probe), options);
    routine->is_whole = source->is_whole;
}
