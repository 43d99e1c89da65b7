#include "formats/parse_column.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/hash.h"
#include "formats/identity.h"
#include "formats/parse_date.h"
#include "formats/parse_number.h"

static constexpr size_t CACHE_ENTRIES = 4096;
static constexpr size_t MOST_CACHED_BYTES = 4096;

/* Dates and JSON objects are slow to parse, and many rows repeat them. */
typedef struct ParseCache {
    struct CachedValue {
        uint64_t key;
        Text value;
    } entries[CACHE_ENTRIES];
} ParseCache;

static bool means_absent(const char *text) {
    static const char *const words[] = {"", "NA", "N/A", "#N/A", "NaN", "null", "None", "-", nullptr};
    return !isdigit((unsigned char)*text) && text_position(text, words) >= 0;
}

double parse_column_number(Importer *importer, const char *name, const char *text) {
    double number = NAN;
    ParseOutcome outcome = parse_number(importer->options.locale, text, &number);
    if (outcome == PARSE_AMBIGUOUS)
        importer_refuse(importer,
                        "%s '%s' is ambiguous, since its mark may separate decimals or thousands; add "
                        "--decimal point or --decimal comma",
                        name, text);
    if ((outcome == PARSE_INVALID && !means_absent(text)) || number < 0)
        importer_refuse(importer, "%s is '%.80s', but must be a number that is not negative", name, text);
    return number;
}

static int64_t read_integer(Importer *importer, const char *name, const char *text) {
    double number = parse_column_number(importer, name, text);
    if (number != floor(number) || number > 0x1p62)
        importer_refuse(importer, "%s is '%.80s', but must be a whole number", name, text);
    return (int64_t)number;
}

static bool read_flag(Importer *importer, const char *name, const char *text) {
    static const char *const words[] = {"0", "1", "false", "true", "no",  "yes",  "n",
                                        "y", "f", "t",     "0.0",  "1.0", nullptr};
    if (text_position(text, words) < 0)
        importer_refuse(importer, "%s is '%.80s', but must be 1 or 0", name, text);
    return text_position(text, words) % 2;
}

static const char *read_date(Importer *importer, const char *name, const char *text) {
    const char *timestamp = nullptr;
    ParseOutcome outcome = parse_date(importer->options.locale, &importer->scratch, text, &timestamp);
    if (outcome == PARSE_AMBIGUOUS)
        importer_refuse(
            importer,
            "%s '%s' is ambiguous, since the day or the month may come first; add --dates dmy or --dates mdy",
            name, text);
    if (outcome == PARSE_INVALID)
        importer_refuse(importer, "%s is '%.80s', but must be a date such as 2027-01-31T22:00:00Z", name,
                        text);
    return timestamp;
}

/* Adds the VALUE of a typed NAME=VALUE: a power such as 2^20, any JSON value, or else a string. */
static void add_typed_value(Arena *arena, Json *object, const char *key, const char *value) {
    const char *digits = value + (*value == '-');
    bool is_integer = *digits && !digits[strspn(digits, "0123456789")];
    /* json-c would take 00 for a number, and refuses an integer of more than 64 bits. */
    const Json *json = is_integer ? nullptr : json_parse(arena, value);
    if (text_power(value) > 0)
        json_add_number(object, key, text_power(value));
    else if (is_integer && (*digits != '0' || !digits[1]))
        json_add_spelled_number(object, key, strtod(value, nullptr), value);
    else if (json || text_equal(value, "null"))
        json_add(object, key, json);
    else
        json_add_text(object, key, value);
}

/* Parses a size or a configuration as people type it: 1024, 2^20, "n=1024 m=8", or a plain name. */
static const Json *read_typed_settings(Importer *importer, const char *name, const char *text) {
    Arena *arena = &importer->scratch;
    Json *object = json_new_object(arena);
    double number = NAN;
    if (parse_number(importer->options.locale, text, &number) != PARSE_INVALID) {
        json_add_number(object, "n", parse_column_number(importer, name, text));
    } else if (text_power(text) > 0) {
        json_add_number(object, "n", text_power(text));
    } else if (!strchr(text, '=')) {
        json_add_text(object, "name", text);
    } else {
        Strings pairs = text_split(arena, text, " ,;");
        for (size_t i = 0; i < pairs.count; i++) {
            size_t length = strcspn(pairs.items[i], "=");
            const char *key = arena_bytes(arena, pairs.items[i], length);
            if (json_member(object, key))
                importer_refuse(importer, "%s '%.80s' gives '%.40s' twice", name, text, key);
            add_typed_value(arena, object, key,
                            pairs.items[i][length] ? pairs.items[i] + length + 1 : "true");
        }
    }
    return object;
}

/* The result is always written anew, because json-c accepts some text that is not JSON, such as {'n':1}. */
static const char *read_object(Importer *importer, const FlatColumn *column, const char *text) {
    bool is_typed = column->kind == COLUMN_SETTINGS && *text != '{';
    const Json *object =
        is_typed ? read_typed_settings(importer, column->name, text) : json_parse(&importer->scratch, text);
    if (json_kind(object) != JSON_OBJECT)
        importer_refuse(importer, "%s is '%.80s', but must be a JSON object such as {\"n\":1024}",
                        column->name, text);
    return column->kind == COLUMN_JSON ? json_compact(&importer->scratch, object)
                                       : identity_settings(&importer->scratch, object, false);
}

/* Returns the configuration with its numbers spelled as in `text`, or nullptr if that equals `normalized`. */
static const char *read_exact_config(Importer *importer, const char *text, const char *normalized) {
    if (*text != '{' || text_equal(text, normalized))
        return nullptr;
    const char *exact = identity_settings(&importer->scratch, json_parse(&importer->scratch, text), true);
    return text_equal(exact, normalized) ? nullptr : exact;
}

static void release_cache(void *object) {
    ParseCache *cache = object;
    for (size_t i = 0; i < CACHE_ENTRIES; i++)
        text_free(&cache->entries[i].value);
}

/* Parses a date or an object, unless the cache has the result for the same text. */
static const char *read_cached(Importer *importer, const FlatColumn *column, const char *text) {
    if (!importer->parse_cache) {
        importer->parse_cache = ARENA_NEW(&importer->arena, ParseCache, 1);
        arena_own(&importer->arena, importer->parse_cache, release_cache);
    }
    uint64_t key = hash_text(column->kind, text);
    struct CachedValue *entry = &importer->parse_cache->entries[key % CACHE_ENTRIES];
    if (entry->key == key)
        return arena_text(&importer->scratch, entry->value.bytes);
    const char *value = column->kind == COLUMN_DATE ? read_date(importer, column->name, text)
                                                    : read_object(importer, column, text);
    if (strlen(value) <= MOST_CACHED_BYTES) {
        entry->key = key;
        entry->value.length = 0;
        text_append(&entry->value, value, strlen(value));
    }
    return value;
}

static Status read_status(Importer *importer, const char *text) {
    if (status_from_name(text) == STATUS_COUNT) {
        const char *names[STATUS_COUNT];
        for (Status status = STATUS_OK; status < STATUS_COUNT; status++)
            names[status] = status_name(status);
        importer_refuse(importer, "unknown status '%.80s'; did you mean '%s'?", text,
                        text_nearest(text, names, STATUS_COUNT));
    }
    return status_from_name(text);
}

static RunState read_run_state(Importer *importer, const char *text) {
    int position = text_position(text, run_state_names);
    if (position < 0)
        importer_refuse(importer, "run_state is '%.80s', but must be one of complete, interrupted, running",
                        text);
    return (RunState)position;
}

static Headline read_headline(Importer *importer, const char *text) {
    int position = text_position(text, headline_names);
    if (position < 0)
        importer_refuse(importer, "headline is '%.80s', but must be time, bytes, flops, items or latency",
                        text);
    return (Headline)position;
}

void parse_column(Importer *importer, FlatRow *row, const FlatColumn *column, const char *text) {
    void *field = (char *)row + column->offset;
    if (!*text || (column->kind != COLUMN_TEXT && means_absent(text)))
        return;
    switch (column->kind) {
    case COLUMN_REAL:
        *(double *)field = parse_column_number(importer, column->name, text);
        break;
    case COLUMN_INTEGER: /* A run_id means nothing in another database, so it is ignored. */
        *(int64_t *)field = field == &row->run.id ? 0 : read_integer(importer, column->name, text);
        break;
    case COLUMN_FLAG:
        *(bool *)field = read_flag(importer, column->name, text);
        break;
    case COLUMN_RUN_STATE:
        *(RunState *)field = read_run_state(importer, text);
        break;
    case COLUMN_ORIGIN:
        *(RunOrigin *)field =
            text_position(text, run_origin_names) == ORIGIN_MEASURED ? ORIGIN_MEASURED : ORIGIN_IMPORTED;
        break;
    case COLUMN_STATUS:
        *(Status *)field = read_status(importer, text);
        break;
    case COLUMN_HEADLINE:
        *(Headline *)field = read_headline(importer, text);
        break;
    case COLUMN_DATE:
    case COLUMN_SETTINGS:
    case COLUMN_JSON:
        *(const char **)field = read_cached(importer, column, text);
        if (field == &row->trial.config)
            row->exact_config = read_exact_config(importer, text, row->trial.config);
        break;
    default:
        *(const char **)field =
            column->kind == COLUMN_ROOF && text_equal(text, FLAT_ROW_MEMORY_ROOF) ? "" : text;
    }
}
