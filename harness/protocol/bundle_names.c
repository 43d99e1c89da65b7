#include "protocol/bundle_names.h"

#include <string.h>

#include "base/c_lexer.h"

static constexpr size_t MOST_NAMES = 4096;

/* The meaning of these words depends on a function's name, or on the text before them. */
static const char *context_dependent_words[] = {"overloadable", "__overloadable__", "__COUNTER__",
                                                "__func__",     "__FUNCTION__",     "__PRETTY_FUNCTION__"};
/* How clang's pragmas start whose effect lasts past the end of a copy. Clang ignores unknown pragmas. */
static const char *const lasting_pragmas[] = {"OPENCL",     "STDC",      "GCC",  "clang",           "pack",
                                              "align",      "options",   "ms_",  "float_control",   "fenv_",
                                              "push_macro", "pop_macro", "weak", "redefine_extname"};

typedef struct {
    Arena *arena;
    CLexer lexer;
    BundleNames names;
    Strings tested; /* the names that an #if or #elif tests */
    bool is_unsafe; /* the source must not be bundled */
} NameScan;

static void add_name(NameScan *scan, Strings *names, const char *name) {
    scan->is_unsafe |= names->count == MOST_NAMES;
    if (!scan->is_unsafe && !text_is_among(*names, name))
        *ARENA_PUSH(scan->arena, names->items, names->count) = name;
}

/* `pragma` is the text after #pragma. */
static void check_pragma(NameScan *scan, const char *pragma) {
    CToken word = c_lexer_next(&(CLexer){.next = pragma});
    if (text_starts_with(word.start, "OPENCL EXTENSION") || text_starts_with(word.start, "clang loop"))
        return;
    scan->is_unsafe |= word.kind != C_TOKEN_IDENTIFIER;
    for (size_t i = 0; i < COUNT_OF(lasting_pragmas); i++)
        scan->is_unsafe |= text_starts_with(c_token_text(scan->arena, word), lasting_pragmas[i]);
}

/* Returns the next token, and notes whether it makes the source unsafe to bundle. */
static CToken read_token(NameScan *scan) {
    CToken token = c_lexer_next(&scan->lexer);
    for (size_t i = 0; i < COUNT_OF(context_dependent_words); i++)
        scan->is_unsafe |= c_token_is(token, context_dependent_words[i]);
    if (c_token_is(token, "_Pragma")) /* if a macro builds the operand, it could be any pragma */
        check_pragma(scan, text_starts_with(token.end, "(\"") ? token.end + 2 : "");
    return token;
}

/* Reads the rest of a line that starts with #. */
static void read_directive(NameScan *scan) {
    CToken token = read_token(scan);
    const char *word = c_token_text(scan->arena, token);
    if (text_equal(word, "pragma"))
        check_pragma(scan, token.end);
    if (text_equal(word, "define") || text_equal(word, "undef")) {
        token = read_token(scan);
        add_name(scan, &scan->names.macros, c_token_text(scan->arena, token));
    }
    bool is_test = text_starts_with(word, "if") || text_starts_with(word, "elif");
    while (!c_token_ends_line(token)) {
        token = read_token(scan);
        if (is_test && token.kind == C_TOKEN_IDENTIFIER)
            add_name(scan, &scan->tested, c_token_text(scan->arena, token));
    }
}

/* Returns the next token that is outside directives and attributes, and is no line end. */
static CToken read_code_token(NameScan *scan) {
    for (int attribute_depth = -1;;) {
        CToken token = read_token(scan);
        if (token.kind == C_TOKEN_DIRECTIVE)
            read_directive(scan);
        else if (*token.start ==
                 '#') /* a directive that was missed, as in a file whose lines end with CR alone */
            scan->is_unsafe = true;
        else if (text_starts_with(token.start, "__attribute"))
            attribute_depth = 0;
        else if (token.kind == C_TOKEN_END || (attribute_depth < 0 && token.kind != C_TOKEN_NEWLINE))
            return token;
        else if (*token.start == '(')
            attribute_depth++;
        else if (*token.start == ')' && --attribute_depth == 0)
            attribute_depth = -1;
    }
}

static void add_unless_keyword(NameScan *scan, Strings *names, CToken identifier) {
    static const char *keywords[] = {"struct", "union", "enum", "_Pragma", "_Static_assert"};
    const char *name = c_token_text(scan->arena, identifier);
    if (!text_is_among((Strings){keywords, COUNT_OF(keywords)}, name))
        add_name(scan, names, name);
}

/* Outside brackets and initialisers, only a name that is being declared comes before one of ( [ { = , ; */
static Strings find_declared(NameScan *scan) {
    Strings declared = {};
    CToken last = c_lexer_next(&(CLexer){.next = ""}), before_last = last;
    int depth = 0;
    bool is_initialiser = false, in_enum = false;
    for (CToken token; (token = read_code_token(scan)).kind != C_TOKEN_END;
         before_last = last, last = token) {
        char symbol = *token.start;
        bool declares = depth == 0 && !is_initialiser && strchr("([{=,;", symbol);
        bool is_enumerator =
            depth == 1 && in_enum && (c_token_is(before_last, "{") || c_token_is(before_last, ","));
        if ((declares || is_enumerator) && last.kind == C_TOKEN_IDENTIFIER)
            add_unless_keyword(scan, &declared, last);
        if (depth == 0) {
            in_enum = symbol == '{' && (c_token_is(last, "enum") || c_token_is(before_last, "enum"));
            is_initialiser = symbol == '=' || (is_initialiser && !strchr(",;", symbol));
        }
        depth += (strchr("([{", symbol) != nullptr) - (strchr(")]}", symbol) != nullptr);
    }
    scan->is_unsafe |= depth != 0; /* as when both branches of an #if open the same block */
    return declared;
}

BundleNames bundle_names_find(Arena *arena, const char *source, Strings option_macros) {
    NameScan scan = {.arena = arena, .lexer = {.next = source}};
    for (size_t i = 0; i < option_macros.count; i++)
        add_name(&scan, &scan.names.macros, option_macros.items[i]);
    Strings declared = find_declared(&scan);
    for (size_t i = 0; i < declared.count; i++) {
        if (text_is_among(scan.names.macros, declared.items[i]))
            continue;
        scan.is_unsafe |= text_is_among(scan.tested, declared.items[i]);
        add_name(&scan, &scan.names.declared, declared.items[i]);
    }
    return scan.is_unsafe ? (BundleNames){} : scan.names;
}
