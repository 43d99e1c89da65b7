#include "suite/source.h"

#include <errno.h>
#include <string.h>

#include "base/c_lexer.h"
#include "base/embedded.h"
#include "base/files.h"
#include "base/hash.h"
#include "suite/interpreter.h"
#include "suite/locate.h"
#include "suite/marshal.h"

static constexpr int MOST_DEPTH = 32;
static constexpr int MOST_SOURCE_MIB = 16;

struct Source {
    uint64_t key;
    const char *text;
    uint64_t content_hash, text_hash;
    bool is_whole;
};

typedef struct {
    Suite *suite;
    Arena scratch;
    Strings folders;              /* of -I options */
    const char *open[MOST_DEPTH]; /* the paths of the files that are being expanded */
    size_t depth;
    Text text;
    uint64_t content_hash;
    bool is_whole;
} Expansion;

/* Embedded files are found by their exact path, so "suites/../kernels" must become "kernels". */
static const char *remove_parent_steps(Arena *arena, const char *path) {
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

/* Returns the file's text, or nullptr with the reason in errno. Sets `path` to where it looked. */
static const char *read_source(Expansion *expansion, const char *folder, const char *name,
                               const char **path) {
    Arena *arena = &expansion->scratch;
    *path = locate_file(arena, folder, name);
    if (!expansion->suite->file.is_builtin)
        return file_read_text(arena, *path, (size_t)MOST_SOURCE_MIB << 20);
    const Embedded *file = embedded_find(*path = remove_parent_steps(arena, *path));
    errno = ENOENT;
    return file ? file->bytes : nullptr;
}

static void add_line_directive(Expansion *expansion, size_t line, const char *path) {
    text_add(&expansion->text, "#line %zu \"", line);
    for (; *path; path++)
        text_append(&expansion->text, strchr("\"\\\n\r", *path) ? "_" : path, 1);
    text_add(&expansion->text, "\"\n");
}

/* A line as the compiler sees it: continuations and block comments can spread it over several in the file. */
typedef struct {
    const char *start, *end;    /* `end` is past the line feed, if there is one */
    CToken hash, word, operand; /* its first three tokens, which in a directive are as in #include "file" */
    bool is_plain; /* only blanks come before and between those three, so that replacing them loses nothing */
} SourceLine;

static SourceLine read_line(const char *start) {
    CToken absent = {C_TOKEN_END, start, start, false};
    SourceLine line = {start, start, absent, absent, absent, .is_plain = true};
    CToken *first_tokens[] = {&line.hash, &line.word, &line.operand}, token;
    CLexer lexer = {.next = start};
    size_t count = 0;
    do {
        token = c_lexer_next(&lexer);
        if (count < COUNT_OF(first_tokens)) {
            *first_tokens[count++] = token;
            line.is_plain &= token.start == line.end + strspn(line.end, " \t");
        }
        line.end = token.end;
    } while (!c_token_ends_line(token));
    return line;
}

/* A C++ program can #include a kernel as a raw string, between lines that start with R"( and )". Returns what
 * follows such a mark, or else the whole line. */
static const char *skip_raw_string_mark(const char *line) {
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

static void expand_file(Expansion *expansion, const char *path, const char *text);

/* Appends the included file, and returns the rest of the line. Returns nullptr if the file is not found; the
 * driver may still find it. */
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
        expand_file(expansion, path, text);
    return operand + length + 2;
}

/* Appends what replaces an #include or a #pragma once, and returns the part of the line that remains to be
 * copied. */
static const char *expand_directive(Expansion *expansion, SourceLine line, const char *path,
                                    size_t line_number, const char *guard) {
    if (line.hash.kind != C_TOKEN_DIRECTIVE)
        return line.start;
    if (c_token_is(line.word, "include") || c_token_is(line.word, "include_next")) {
        const char *rest = line.is_plain && c_token_is(line.word, "include")
                               ? expand_include(expansion, path, line.operand.start)
                               : nullptr;
        if (rest) {
            add_line_directive(expansion, line_number, path);
            return rest;
        }
        expansion->is_whole = false;
    } else if (guard && line.is_plain && c_token_is(line.word, "pragma") &&
               c_token_is(line.operand, "once")) {
        text_add(&expansion->text, "#define CLSWEEP_ONCE_%s", guard);
        return line.operand.end;
    }
    return line.start;
}

static void expand_file(Expansion *expansion, const char *path, const char *text) {
    if (expansion->depth == MOST_DEPTH || expansion->text.length > (size_t)MOST_SOURCE_MIB << 20)
        fail(EXIT_USAGE, "%s: includes may nest at most %d deep, and may add up to at most %d MiB", path,
             MOST_DEPTH, MOST_SOURCE_MIB);
    expansion->open[expansion->depth++] = path;
    expansion->content_hash = hash_text(expansion->content_hash, text);
    /* #pragma once becomes a guard, since only the compiler knows which of two includes it keeps. */
    const char *guard = strstr(text, "once") ? hash_hex(&expansion->scratch, hash_text(0, text)) : nullptr;
    if (guard)
        text_add(&expansion->text, "#ifndef CLSWEEP_ONCE_%s\n", guard);
    add_line_directive(expansion, 1, path);
    for (size_t number = 1; *text;) {
        SourceLine line = read_line(skip_raw_string_mark(text));
        const char *rest = expand_directive(expansion, line, path, number, guard);
        text_append(&expansion->text, rest, (size_t)(line.end - rest));
        if (line.end[-1] != '\n')
            text_append(&expansion->text, "\n", 1);
        for (; text < line.end; text++)
            number += *text == '\n';
    }
    if (guard)
        text_add(&expansion->text, "#endif\n");
    expansion->depth--;
}

static Strings find_include_folders(Arena *arena, const char *base, const char *options) {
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
static const struct Source *load_source(Suite *suite, Arena *arena, Strings files, const char *code,
                                        const char *options) {
    const char *base = path_folder(arena, suite->file.path);
    Expansion expansion = {
        .suite = suite, .folders = find_include_folders(arena, base, options), .is_whole = true};
    uint64_t key = hash_strings(hash_strings(hash_text(0, code ? code : ""), files), expansion.folders);
    for (size_t i = 0; i < suite->source_count; i++)
        if (suite->sources[i].key == key)
            return &suite->sources[i];
    if (code)
        expand_file(&expansion, path_join(arena, base, "code"), code);
    for (size_t i = 0; i < files.count; i++) {
        const char *path, *text = read_source(&expansion, base, files.items[i], &path);
        if (!text && errno == EFBIG)
            fail(EXIT_USAGE, "%s: a source has at most %d MiB", path, MOST_SOURCE_MIB);
        if (!text)
            fail(EXIT_USAGE, "%s: cannot read the source %s: %s", suite->file.path, path, strerror(errno));
        expand_file(&expansion, path, text);
    }
    arena_free(&expansion.scratch);
    const char *text = text_finish(&expansion.text, &suite->arena);
    struct Source *source = ARENA_PUSH(&suite->arena, suite->sources, suite->source_count);
    *source = (struct Source){key, text, expansion.content_hash, hash_text(0, text), expansion.is_whole};
    return source;
}

void source_read(Suite *suite, Arena *arena, Routine *routine) {
    lua_State *lua = suite->lua;
    const char *options = marshal_get_text(lua, arena, "options"),
               *probe = marshal_get_text(lua, arena, "probe");
    const struct Source *source = load_source(suite, arena, marshal_get_strings(lua, arena, "files"),
                                              marshal_get_text(lua, arena, "code"), options);
    probe = probe ? probe : "";
    routine->text = *probe ? arena_format(arena, "%s%s", source->text, probe) : source->text;
    routine->options = options;
    routine->source_hash = source->content_hash;
    routine->program_hash = hash_text(hash_text(source->text_hash, probe), options);
    routine->is_whole = source->is_whole;
}
