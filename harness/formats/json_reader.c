#include "formats/json_reader.h"

#include <string.h>

#include "formats/identity.h"

#define BLANKS " \t\r\n"

[[noreturn]] static void refuse_invalid(Importer *importer) {
    importer_refuse(
        importer,
        "this is not valid JSON, or it has more than %zu values, more than %d levels or an integer "
        "of more than 64 bits",
        JSON_MOST_VALUES, JSON_MOST_DEPTH);
}

/* Returns the closing quote of the string that opens at `quote`, or the last character if there is none. */
static char *skip_string(char *quote) {
    char *at = quote + 1;
    while (*at && *at != '"')
        at += *at == '\\' && at[1] ? 2 : 1;
    return *at ? at : at - 1;
}

/* Google Benchmark and Python write NaN and Infinity, which JSON lacks. Each becomes an empty string. */
static void blank_non_numbers(char *json) {
    for (char *at = json; (at = strpbrk(at, "\"NI")); at++) {
        size_t length = text_starts_with(at, "NaN") ? 3 : text_starts_with(at, "Infinity") ? 8 : 0;
        if (length) {
            char *start = at > json && at[-1] == '-' ? at - 1 : at;
            memset(at, ' ', length);
            start[0] = start[1] = '"';
            at += length - 1;
        } else if (*at == '"') {
            at = skip_string(at);
        }
    }
}

/* Returns the comma or bracket after the list's item at `item`, or the end of the text. The parser checks the
 * item itself. */
static char *find_item_end(char *item) {
    char *at = item;
    for (size_t depth = 0; *at && (depth || (*at != ',' && *at != ']' && *at != '}')); at++) {
        depth += *at == '[' || *at == '{';
        depth -= *at == ']' || *at == '}';
        if (*at == '"')
            at = skip_string(at);
    }
    return at;
}

/* Whether `text` is the list's closing bracket, with only blanks after it. */
static bool is_list_end(const char *text) {
    return *text == ']' && !text[1 + strspn(text + 1, BLANKS)];
}

void json_reader_next(JsonReader *reader) {
    arena_clear(&reader->record_arena);
    reader->record = nullptr;
    if (!reader->rest)
        return;
    reader->importer->record++;
    char *item = reader->rest, *end = find_item_end(item);
    if (*end != ',' && !is_list_end(end))
        refuse_invalid(reader->importer);
    reader->rest = *end == ',' ? end + 1 : nullptr;
    *end = '\0';
    reader->record = json_parse(&reader->record_arena, item);
    if (!reader->record)
        refuse_invalid(reader->importer);
}

static void release(void *reader) {
    arena_free(&((JsonReader *)reader)->record_arena);
}

JsonReader *json_reader_open(Importer *importer) {
    JsonReader *reader = ARENA_NEW(&importer->arena, JsonReader, 1);
    arena_own(&importer->arena, reader, release);
    reader->importer = importer;
    char *text = importer_whole_text(importer);
    blank_non_numbers(text);
    text += strspn(text, BLANKS);
    if (*text == '[') {
        text += 1 + strspn(text + 1, BLANKS);
        reader->rest = is_list_end(text) ? nullptr : text;
        json_reader_next(reader);
        return reader;
    }
    reader->object = json_parse(&importer->arena, text);
    if (!reader->object)
        refuse_invalid(importer);
    return reader;
}

const char *json_reader_text(Arena *arena, const Json *object, const char *key) {
    char digits[NUMBER_TEXT_BYTES];
    const Json *value = json_member(object, key);
    return json_kind(value) == JSON_NUMBER ? arena_text(arena, identity_scalar(digits, value))
                                           : json_as_text(value);
}
