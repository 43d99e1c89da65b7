#include "base/utf8.h"

#include <stdint.h>
#include <string.h>
#include <utf8proc.h>

/* Returns the character's length in bytes, or 0 where it is malformed. */
static size_t decode(const char *text, size_t most_bytes, utf8proc_int32_t *code) {
    utf8proc_ssize_t length =
        utf8proc_iterate((const utf8proc_uint8_t *)text, (utf8proc_ssize_t)most_bytes, code);
    return length > 0 ? (size_t)length : 0;
}

unsigned utf8_next(const char **text) {
    utf8proc_int32_t code;
    size_t length = decode(*text, **text ? strnlen(*text, 4) : 1, &code);
    *text += length ? length : 1;
    return length ? (unsigned)code : '?';
}

size_t utf8_span(const char *bytes, size_t size_bytes) {
    size_t at = 0, end = strnlen(bytes, size_bytes);
    while (at < end) {
        uint64_t word = UINT64_MAX;
        if (end - at >= sizeof word)
            memcpy(&word, bytes + at, sizeof word);
        utf8proc_int32_t code;
        /* Exports are long and nearly all ASCII, which is passed eight bytes at a time. */
        size_t length = word & 0x8080'8080'8080'8080 ? decode(bytes + at, end - at, &code) : sizeof word;
        if (!length)
            break;
        at += length;
    }
    return at;
}

int utf8_width(const char *text) {
    int width = 0;
    while (*text)
        width += utf8proc_charwidth((utf8proc_int32_t)utf8_next(&text));
    return width;
}

char *utf8_make_printable(char *text, bool keep_lines) {
    for (const char *next = text; *next;) {
        char *at = text + (next - text);
        unsigned code = utf8_next(&next);
        bool is_control = utf8proc_category((utf8proc_int32_t)code) == UTF8PROC_CATEGORY_CC;
        if (code == '?' || code == 0xFFFE || code == 0xFFFF) /* XML forbids the last two */
            memset(at, '?', (size_t)(next - at));
        else if (is_control && !(keep_lines && code == '\n'))
            memset(at, ' ', (size_t)(next - at));
    }
    return text;
}

char *utf8_plain_spaces(char *text) {
    char *end = text;
    for (const char *letter = text; *letter; letter++) {
        bool is_space = letter[0] == '\xC2' && letter[1] == '\xA0';
        letter += is_space;
        *end++ = (char)(is_space ? ' ' : *letter);
    }
    *end = '\0';
    return text;
}
