#include "formats/utf8.h"

#include <errno.h>
#include <iconv.h>
#include <string.h>

size_t utf8_span(const char *bytes, size_t size_bytes) {
    iconv_t decoder = iconv_open("WCHAR_T", "UTF-8");
    char *next = (char *)bytes, decoded[65536];
    size_t left_bytes = strnlen(bytes, size_bytes);
    while (iconv(decoder, &next, &left_bytes, &(char *){decoded}, &(size_t){sizeof decoded}) == (size_t)-1 &&
           errno == E2BIG) {
    }
    iconv_close(decoder);
    return (size_t)(next - bytes);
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
