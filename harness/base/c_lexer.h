/* Splits C text into tokens, as the first phases of a compiler do. Blanks, comments and line continuations
 * are skipped. Macros are not expanded, and every branch of every #if is read. Any text is accepted. */
#pragma once

#include <stdint.h>

#include "base/memory.h"

typedef enum : uint8_t {
    C_TOKEN_END,       /* the end of the text */
    C_TOKEN_NEWLINE,   /* a line feed that is neither continued nor inside a block comment */
    C_TOKEN_DIRECTIVE, /* a # that is the first token of its line */
    C_TOKEN_IDENTIFIER,
    C_TOKEN_NUMBER,  /* with its suffix, as in 1.5e-3f; it need not be a valid number */
    C_TOKEN_LITERAL, /* a string or character literal; one without its closing quote ends with its line */
    /* One of && || == != <= >= << >> ## -> or any other single byte. So += and ++ are two tokens each. */
    C_TOKEN_PUNCTUATOR,
} CTokenKind;

/* A token points into the text. It may contain line continuations. */
typedef struct {
    CTokenKind kind;
    const char *start, *end;
    bool follows_blank; /* a blank or a comment comes directly before it */
} CToken;

/* Starts as {.next = text}, where `text` is the start of a line and ends with a NUL. */
typedef struct {
    const char *next;
    bool is_inside_line; /* the current line has had a token */
} CLexer;

/* Returns the next token. At the end of the text, every call returns C_TOKEN_END. */
CToken c_lexer_next(CLexer *lexer);

/* Whether the token is C_TOKEN_NEWLINE or C_TOKEN_END. */
bool c_token_ends_line(CToken token);

/* These three see a token's text without its line continuations. */
bool c_token_is(CToken token, const char *text);
/* Writes the text, without a NUL, and returns its length. `out` needs room for end - start bytes. */
size_t c_token_copy(CToken token, char *out);
[[nodiscard]] char *c_token_text(Arena *arena, CToken token);
