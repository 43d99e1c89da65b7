#include "protocol/bundle_names.h"

#include <ctype.h>
#include <string.h>

enum { MOST_NAMES = 4096 };

/* Words whose meaning depends on a name or on what came before. */
static const char *hazards[] = {"overloadable", "__overloadable__", "__COUNTER__",
                                "__func__",     "__FUNCTION__",     "__PRETTY_FUNCTION__"};
/* The starts of clang's pragmas that last past the end of a copy. It ignores those that it does not know. */
static const char *const lasting_pragmas[] = {"OPENCL",     "STDC",      "GCC",  "clang",           "pack",
                                              "align",      "options",   "ms_",  "float_control",   "fenv_",
                                              "push_macro", "pop_macro", "weak", "redefine_extname"};

typedef struct {
    Arena *arena;
    const char *next;
    Names names;
    Strings tested; /* by an #if */
    bool is_unfit;
} Scan;

static void add(Scan *scan, Strings *names, const char *name) {
    scan->is_unfit |= names->count == MOST_NAMES;
    if (!scan->is_unfit && !text_is_among(*names, name))
        *ARENA_PUSH(scan->arena, names->items, names->count) = name;
}

static bool is_name(const char *token) {
    return isalpha((unsigned char)*token) || *token == '_';
}

static size_t splice_length(const char *text) {
    size_t length = *text == '\\' ? 1 + strspn(text + 1, " \t\r") : 0;
    return length && text[length] == '\n' ? length + 1 : 0;
}

/* Blanks and comments, up to the end of the line. */
static const char *past_blanks(const char *text) {
    for (const char *from = nullptr; from != text;) {
        from = text;
        text += strspn(text, " \t\r\f\v");
        text += splice_length(text);
        if (text_starts_with(text, "/*")) {
            const char *end = strstr(text + 2, "*/");
            text = end ? end + 2 : text + strlen(text);
        } else if (text_starts_with(text, "//")) {
            while (*text && *text != '\n')
                text += splice_length(text) ? splice_length(text) : 1;
        }
    }
    return text;
}

static void check_pragma(Scan *scan, const char *text) {
    if (text_starts_with(text, "OPENCL EXTENSION") || text_starts_with(text, "clang loop"))
        return;
    scan->is_unfit |= !is_name(text);
    for (size_t i = 0; i < COUNT_OF(lasting_pragmas); i++)
        scan->is_unfit |= text_starts_with(text, lasting_pragmas[i]);
}

/* A word, a literal or one character; "\n" ends a line and "" the source. */
static const char *take_token(Scan *scan) {
    const char *start = past_blanks(scan->next), *end = start;
    while (isalnum((unsigned char)*end) || *end == '_')
        end++;
    if (*start == '"' || *start == '\'') {
        for (end++; *end && *end != *start && *end != '\n'; end++)
            end += *end == '\\' && end[1];
        end += *end == *start;
    }
    scan->next = end + (end == start && *start);
    const char *token = arena_bytes(scan->arena, start, (size_t)(scan->next - start));
    scan->is_unfit |= text_is_among((Strings){hazards, COUNT_OF(hazards)}, token);
    if (text_equal(token, "_Pragma")) /* one that a macro puts together may be any */
        check_pragma(scan, text_starts_with(scan->next, "(\"") ? scan->next + 2 : "");
    return token;
}

static void take_directive(Scan *scan) {
    const char *word = take_token(scan), *token = word;
    if (text_equal(word, "pragma"))
        check_pragma(scan, past_blanks(scan->next));
    if (text_equal(word, "define") || text_equal(word, "undef"))
        add(scan, &scan->names.macros, token = take_token(scan));
    bool is_test = text_starts_with(word, "if") || text_starts_with(word, "elif");
    while (*token && *token != '\n')
        if (is_name(token = take_token(scan)) && is_test)
            add(scan, &scan->tested, token);
}

/* The next token outside directives and attributes. */
static const char *take_code(Scan *scan) {
    for (int attribute_depth = -1;;) {
        const char *token = take_token(scan);
        if (*token == '#')
            take_directive(scan);
        else if (text_starts_with(token, "__attribute"))
            attribute_depth = 0;
        else if (!*token || (attribute_depth < 0 && *token != '\n'))
            return token;
        else if (*token == '(')
            attribute_depth++;
        else if (*token == ')' && --attribute_depth == 0)
            attribute_depth = -1;
    }
}

/* Outside brackets and initialisers, only a name that is being declared comes before one of ( [ { = , ; */
static Strings find_declared(Scan *scan) {
    static const char *keywords[] = {"struct", "union", "enum", "_Pragma", "_Static_assert"};
    Strings declared = {};
    const char *before = "", *last = "";
    int depth = 0;
    bool is_initialiser = false, in_enum = false;
    for (const char *token; *(token = take_code(scan)); before = last, last = token) {
        bool declares = depth == 0 && !is_initialiser && strchr("([{=,;", *token);
        bool is_enumerator = depth == 1 && in_enum && (*before == '{' || *before == ',');
        if ((declares || is_enumerator) && is_name(last) &&
            !text_is_among((Strings){keywords, COUNT_OF(keywords)}, last))
            add(scan, &declared, last);
        if (depth == 0) {
            in_enum = *token == '{' && (text_equal(last, "enum") || text_equal(before, "enum"));
            is_initialiser = *token == '=' || (is_initialiser && !strchr(",;", *token));
        }
        depth += (strchr("([{", *token) != nullptr) - (strchr(")]}", *token) != nullptr);
    }
    scan->is_unfit |= depth != 0; /* as where each branch of an #if opens one block */
    return declared;
}

Names bundle_names(Arena *arena, const char *source, Strings given_macros) {
    Scan scan = {.arena = arena, .next = source};
    for (size_t i = 0; i < given_macros.count; i++)
        add(&scan, &scan.names.macros, given_macros.items[i]);
    Strings declared = find_declared(&scan);
    for (size_t i = 0; i < declared.count; i++) {
        if (text_is_among(scan.names.macros, declared.items[i]))
            continue;
        scan.is_unfit |= text_is_among(scan.tested, declared.items[i]);
        add(&scan, &scan.names.declared, declared.items[i]);
    }
    return scan.is_unfit ? (Names){} : scan.names;
}
