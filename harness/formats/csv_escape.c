#include "formats/csv_escape.h"

#include <string.h>

bool csv_escape_needs_apostrophe(const char *text) {
    text += strspn(text, "' ");
    return (*text && strchr("=+-@\t\r\n", *text)) || text_equal(text, "NA");
}

void csv_escape_append(Text *line, const char *text, bool adds_apostrophe) {
    size_t length = strlen(text);
    /* Some spreadsheets split at semicolons and tabs too, and readers trim blanks. */
    bool is_quoted = strpbrk(text, ",;\"\t\r\n") || *text == ' ' || (length && text[length - 1] == ' ');
    text_append(line, "\"", is_quoted);
    text_append(line, "'", adds_apostrophe);
    while (*text) {
        length = strcspn(text, "\"");
        text_append(line, text, length);
        text += length;
        if (*text == '"') {
            text_append(line, "\"\"", 2);
            text++;
        }
    }
    text_append(line, "\"", is_quoted);
}
