#include "formats/utf8.h"

#include <stdbool.h>
#include <stdint.h>

static size_t character_length(const unsigned char *bytes, size_t size_bytes) {
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    if (*bytes < 0x80)
        return *bytes != 0;
    size_t length = *bytes >= 0xF0 ? 4 : *bytes >= 0xE0 ? 3 : 2;
    if (*bytes < 0xC0 || *bytes > 0xF4 || length > size_bytes)
        return 0;
    uint32_t code = *bytes & (0x7FU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xC0) != 0x80)
            return 0;
        code = code << 6 | (bytes[i] & 0x3FU);
    }
    return code >= least[length] && code <= 0x10FFFF && (code < 0xD800 || code > 0xDFFF) ? length : 0;
}

size_t utf8_span(const char *bytes, size_t size_bytes) {
    size_t span = 0;
    for (size_t length = 1; length && span < size_bytes; span += length)
        length = character_length((const unsigned char *)bytes + span, size_bytes - span);
    return span;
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
