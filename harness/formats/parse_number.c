#include "formats/parse_number.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"

#define DIGITS "0123456789"

/* Returns the length of the thousands separator at the start of `text`, or 0 if there is none. */
static size_t thousands_mark_length(const char *text, char decimal_mark) {
    static const char *const marks[] = {",", ".", " ", "'", "_", "\u00A0", "\u202F", "\u2009", "\u2019"};
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        if (*text != decimal_mark && text_starts_with(text, marks[i]))
            return strspn(text + strlen(marks[i]), DIGITS) == 3 ? strlen(marks[i]) : 0;
    return 0;
}

double parse_number_with_mark(const char *text, char decimal_mark) {
    char plain[64], *end = plain;
    if (strlen(text) >= sizeof plain)
        return NAN;
    if (*text == '-' || *text == '+')
        *end++ = *text++;
    bool may_group = *text != '0' && isdigit((unsigned char)*text) && strspn(text, DIGITS) <= 3;
    for (;; *end++ = *text++) {
        text += may_group && !isdigit((unsigned char)*text) ? thousands_mark_length(text, decimal_mark) : 0;
        if (!isdigit((unsigned char)*text))
            break;
    }
    if (*text == decimal_mark) {
        *end++ = '.';
        text++;
    }
    if (text[strspn(text, DIGITS "eE+-")])
        return NAN;
    memcpy(end, text, strlen(text) + 1);
    double number = strtod(plain, &end);
    return end > plain && !*end && isfinite(number) ? number : (double)NAN;
}

ParseOutcome parse_number(InputLocale locale, const char *text, double *number) {
    double point = parse_number_with_mark(text, '.');
    bool is_plain = !strpbrk(text, ".,") || (locale.decimal_mark == '.' && !isnan(point));
    double comma = is_plain ? point : parse_number_with_mark(text, ',');
    bool differ = !isnan(point) && !isnan(comma) && point != comma;
    bool is_mark_known = locale.decimal_mark || (locale.prefers_point && !strchr(text, ','));
    *number = isnan(point) || (differ && locale.decimal_mark == ',') ? comma : point;
    return isnan(*number) ? PARSE_INVALID : differ && !is_mark_known ? PARSE_AMBIGUOUS : PARSE_OK;
}

void parse_number_infer_mark(InputLocale *locale, const char *text) {
    if (locale->decimal_mark || !strpbrk(text, ".,"))
        return;
    bool point = !isnan(parse_number_with_mark(text, '.')), comma = !isnan(parse_number_with_mark(text, ','));
    if (point != comma)
        locale->decimal_mark = point ? '.' : ',';
}
