#include "formats/cell.h"

#include <ctype.h>
#include <math.h>
#include <string.h>
#include <strings.h>

#include "base/hash.h"
#include "store/old_json.h"

bool cell_needs_guard(const char *text) {
    text += strspn(text, "' ");
    return (*text && strchr("=+-@\t\r\n", *text)) || text_equal(text, "NA");
}

static bool means_absent(const char *text) {
    static const char *const words[] = {"", "NA", "N/A", "#N/A", "NaN", "null", "None", "-", nullptr};
    return !isdigit((unsigned char)*text) && text_position(text, words) >= 0;
}

double cell_number(Importer *importer, const char *name, const char *text) {
    double number = NAN;
    Reading reading = notation_number(importer->options.notation, text, &number);
    if (reading == READING_AMBIGUOUS)
        importer_refuse(importer,
                        "%s '%s' has either decimals or thousands; add --decimal point or --decimal comma",
                        name, text);
    if ((reading == READING_BAD && !means_absent(text)) || number < 0)
        importer_refuse(importer, "%s is '%.80s', but must be a number that is not negative", name, text);
    return number;
}

static int64_t read_integer(Importer *importer, const char *name, const char *text) {
    double number = cell_number(importer, name, text);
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
    Reading reading = notation_date(importer->options.notation, &importer->scratch, text, &timestamp);
    if (reading == READING_AMBIGUOUS)
        importer_refuse(importer,
                        "%s '%s' has either the day or the month first; add --dates dmy or --dates mdy", name,
                        text);
    if (reading == READING_BAD)
        importer_refuse(importer, "%s is '%.80s', but must be a date such as 2027-01-31T22:00:00Z", name,
                        text);
    return timestamp;
}

static const char *settings_as_json(Importer *importer, const char *name, const char *text) {
    double number = NAN;
    Text json = {};
    if (notation_number(importer->options.notation, text, &number) != READING_BAD) {
        number = cell_number(importer, name, text);
        text_add(&json, "{\"n\":");
        text_add_number(&json, number);
    } else if (text_power(text) > 0) {
        text_add(&json, "{\"n\":");
        text_add_number(&json, text_power(text));
    } else if (!strchr(text, '=')) {
        text_add(&json, "{\"name\":");
        text_add_json(&json, text);
    } else {
        Strings pairs = text_split(&importer->scratch, text, " ,;");
        for (size_t i = 0; i < pairs.count; i++) {
            size_t length = strcspn(pairs.items[i], "=");
            const char *value = pairs.items[i][length] ? pairs.items[i] + length + 1 : "true";
            text_add(&json, i ? "," : "{");
            text_add_json(&json, arena_bytes(&importer->scratch, pairs.items[i], length));
            text_add(&json, ":");
            if (text_power(value) > 0)
                text_add_number(&json, text_power(value));
            else if (old_json_parse(importer->store, &importer->scratch, value))
                text_add(&json, "%s", value);
            else
                text_add_json(&json, value);
        }
    }
    text_add(&json, "}");
    return text_finish(&json, &importer->scratch);
}

static const char *read_object(Importer *importer, const Column *column, const char *text) {
    bool is_typed = column->kind == COLUMN_SETTINGS && *text != '{';
    OldJson *json = old_json_parse(importer->store, &importer->scratch,
                                   is_typed ? settings_as_json(importer, column->name, text) : text);
    if (!json || json->type != OLD_JSON_OBJECT)
        importer_refuse(importer, "%s is '%.80s', but must be a JSON object such as {\"n\":1024}",
                        column->name, text);
    if (column->kind == COLUMN_JSON)
        return text;
    Text sorted = {};
    old_json_sort(&importer->scratch, json);
    old_json_write(&sorted, json);
    return text_finish(&sorted, &importer->scratch);
}

/* A date or an object, from the memo of an earlier cell where there is one. */
static const char *read_remembered(Importer *importer, const Column *column, const char *text) {
    enum { LONGEST_MEMO = 4096 };
    uint64_t key = hash_text(column->kind, text);
    struct Memo *memo = &importer->memos[key % IMPORTER_MEMOS];
    if (memo->key == key)
        return arena_text(&importer->scratch, memo->reading.bytes);
    const char *reading = column->kind == COLUMN_DATE ? read_date(importer, column->name, text)
                                                      : read_object(importer, column, text);
    if (strlen(reading) <= LONGEST_MEMO) {
        memo->key = key;
        memo->reading.length = 0;
        text_append(&memo->reading, reading, strlen(reading));
    }
    return reading;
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

void cell_read(Importer *importer, Row *row, const Column *column, const char *text) {
    void *field = (char *)row + column->offset;
    if (!*text || (column->kind != COLUMN_TEXT && means_absent(text)))
        return;
    switch (column->kind) {
    case COLUMN_REAL:
        *(double *)field = cell_number(importer, column->name, text);
        break;
    case COLUMN_INTEGER: /* run_id means nothing in another database */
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
        *(const char **)field = read_remembered(importer, column, text);
        break;
    default:
        *(const char **)field = column->kind == COLUMN_ROOF && text_equal(text, ROW_MEMORY_ROOF) ? "" : text;
    }
}
