#include "base/c_lexer.h"

#include <string.h>

/* Like clang, this allows blanks between the backslash and the line feed. */
static const char *skip_continuations(const char *at) {
    while (*at == '\\') {
        const char *line_feed = at + 1 + strspn(at + 1, " \t\r");
        if (*line_feed != '\n')
            break;
        at = line_feed + 1;
    }
    return at;
}

/* Returns the character after the one at `at`, which must not be the NUL. */
static const char *advance(const char *at) {
    return skip_continuations(at + 1);
}

static bool is_one_of(char character, const char *set) {
    return character && strchr(set, character);
}

static bool is_digit(char character) {
    return character >= '0' && character <= '9';
}

static bool is_identifier_character(char character) {
    return (character >= 'a' && character <= 'z') || (character >= 'A' && character <= 'Z') ||
           character == '_' || is_digit(character);
}

static bool starts_with_pair(const char *at, const char pair[static 2]) {
    return *at == pair[0] && *advance(at) == pair[1];
}

/* A block comment that is never closed ends with the text. */
static const char *skip_block_comment(const char *at) {
    at = advance(advance(at));
    while (*at && !starts_with_pair(at, "*/"))
        at = advance(at);
    return *at ? advance(advance(at)) : at;
}

static const char *skip_blanks_and_comments(const char *at) {
    for (;;) {
        if (is_one_of(*at, " \t\r\f\v"))
            at = advance(at);
        else if (starts_with_pair(at, "/*"))
            at = skip_block_comment(at);
        else if (starts_with_pair(at, "//"))
            while (*at && *at != '\n')
                at = advance(at);
        else
            return at;
    }
}

/* The functions named last_of_* take a token's first character, and return its last. */

static const char *last_of_identifier(const char *at) {
    while (is_identifier_character(*advance(at)))
        at = advance(at);
    return at;
}

/* A compiler takes 0xE+1 as one invalid number. Here it is a sum, because a user may type it in a formula. */
static const char *last_of_number(const char *at) {
    const char *exponent_letters = starts_with_pair(at, "0x") || starts_with_pair(at, "0X") ? "pP" : "eE";
    for (;;) {
        const char *next = advance(at);
        bool is_exponent_sign = is_one_of(*next, "+-") && is_one_of(*at, exponent_letters);
        if (!is_identifier_character(*next) && *next != '.' && !is_exponent_sign)
            return at;
        at = next;
    }
}

static const char *last_of_literal(const char *at) {
    char quote = *at;
    for (bool is_escaped = false;;) {
        const char *next = advance(at);
        if (!*next || *next == '\n')
            return at;
        if (*next == quote && !is_escaped)
            return next;
        is_escaped = *next == '\\' && !is_escaped;
        at = next;
    }
}

static const char *last_of_punctuator(const char *at) {
    static const char pairs[][3] = {"&&", "||", "==", "!=", "<=", ">=", "<<", ">>", "##", "->"};
    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        if (starts_with_pair(at, pairs[i]))
            return advance(at);
    return at;
}

CToken c_lexer_next(CLexer *lexer) {
    const char *from = skip_continuations(lexer->next), *start = skip_blanks_and_comments(from);
    CToken token = {.start = start, .end = start, .follows_blank = start != from};
    if (!*start) {
        token.kind = C_TOKEN_END;
    } else if (*start == '\n') {
        token.kind = C_TOKEN_NEWLINE;
        token.end = start + 1;
    } else if (is_digit(*start) || (*start == '.' && is_digit(*advance(start)))) {
        token.kind = C_TOKEN_NUMBER;
        token.end = last_of_number(start) + 1;
    } else if (is_identifier_character(*start)) {
        token.kind = C_TOKEN_IDENTIFIER;
        token.end = last_of_identifier(start) + 1;
    } else if (*start == '"' || *start == '\'') {
        token.kind = C_TOKEN_LITERAL;
        token.end = last_of_literal(start) + 1;
    } else {
        token.end = last_of_punctuator(start) + 1;
        token.kind =
            !lexer->is_inside_line && c_token_is(token, "#") ? C_TOKEN_DIRECTIVE : C_TOKEN_PUNCTUATOR;
    }
    *lexer = (CLexer){.next = token.end, .is_inside_line = !c_token_ends_line(token)};
    return token;
}

bool c_token_ends_line(CToken token) {
    return token.kind == C_TOKEN_NEWLINE || token.kind == C_TOKEN_END;
}

bool c_token_is(CToken token, const char *text) {
    for (const char *at = token.start; at < token.end; at = advance(at), text++)
        if (!*text || *at != *text)
            return false;
    return !*text;
}

size_t c_token_copy(CToken token, char *out) {
    size_t length = 0;
    for (const char *at = token.start; at < token.end; at = advance(at))
        out[length++] = *at;
    return length;
}

char *c_token_text(Arena *arena, CToken token) {
    char *text = ARENA_NEW(arena, char, (size_t)(token.end - token.start) + 1);
    c_token_copy(token, text);
    return text;
}
