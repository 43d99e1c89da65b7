#include "formats/cell.h"

#include <ctype.h>
#include <math.h>
#include <string.h>
#include <strings.h>

#include "base/hash.h"
#include "store/json.h"

bool cell_needs_guard(const char *text) {
    text += strspn(text, "' ");
    return (*text && strchr("=+-@\t\r\n", *text)) || text_equal(text, "NA");
}

static int position_in(const char *word, const char *const *words) {
    for (int i = 0; words[i]; i++)
        if (strcasecmp(word, words[i]) == 0)
            return i;
    return -1;
}

static bool means_absent(const char *text) {
    static const char *const words[] = {"", "NA", "N/A", "#N/A", "NaN", "null", "None", "-", nullptr};
    return !isdigit((unsigned char)*text) && position_in(text, words) >= 0;
}

double cell_number(Intake *intake, const char *name, const char *text) {
    double number = NAN;
    Reading reading = notation_number(intake->options.notation, text, &number);
    if (reading == READING_AMBIGUOUS)
        intake_refuse(intake,
                      "%s '%s' has either decimals or thousands; add --decimal point or --decimal comma",
                      name, text);
    if ((reading == READING_BAD && !means_absent(text)) || number < 0)
        intake_refuse(intake, "%s is '%.80s', but must be a number that is not negative", name, text);
    return number;
}

static int64_t read_integer(Intake *intake, const char *name, const char *text) {
    double number = cell_number(intake, name, text);
    if (number != floor(number) || number > 0x1p62)
        intake_refuse(intake, "%s is '%.80s', but must be a whole number", name, text);
    return (int64_t)number;
}

static bool read_flag(Intake *intake, const char *name, const char *text) {
    static const char *const words[] = {"0", "1", "false", "true", "no",  "yes",  "n",
                                        "y", "f", "t",     "0.0",  "1.0", nullptr};
    if (position_in(text, words) < 0)
        intake_refuse(intake, "%s is '%.80s', but must be 1 or 0", name, text);
    return position_in(text, words) % 2;
}

static const char *read_date(Intake *intake, const char *name, const char *text) {
    const char *timestamp = nullptr;
    Reading reading = notation_date(intake->options.notation, &intake->scratch, text, &timestamp);
    if (reading == READING_AMBIGUOUS)
        intake_refuse(intake, "%s '%s' has either the day or the month first; add --dates dmy or --dates mdy",
                      name, text);
    if (reading == READING_BAD)
        intake_refuse(intake, "%s is '%.80s', but must be a date such as 2027-01-31T22:00:00Z", name, text);
    return timestamp;
}

static const char *settings_as_json(Intake *intake, const char *name, const char *text) {
    double number = NAN;
    Text json = {};
    if (notation_number(intake->options.notation, text, &number) != READING_BAD) {
        number = cell_number(intake, name, text);
        text_add(&json, "{\"n\":");
        text_add_json_number(&json, number);
    } else if (text_power(text) > 0) {
        text_add(&json, "{\"n\":");
        text_add_json_number(&json, text_power(text));
    } else if (!strchr(text, '=')) {
        text_add(&json, "{\"name\":");
        text_add_json(&json, text);
    } else {
        Strings pairs = text_split(&intake->scratch, text, " ,;");
        for (size_t i = 0; i < pairs.count; i++) {
            size_t length = strcspn(pairs.items[i], "=");
            const char *value = pairs.items[i][length] ? pairs.items[i] + length + 1 : "true";
            text_add(&json, i ? "," : "{");
            text_add_json(&json, arena_bytes(&intake->scratch, pairs.items[i], length));
            text_add(&json, ":");
            if (text_power(value) > 0)
                text_add_json_number(&json, text_power(value));
            else if (json_parse(intake->store, &intake->scratch, value))
                text_add(&json, "%s", value);
            else
                text_add_json(&json, value);
        }
    }
    text_add(&json, "}");
    return text_finish(&json, &intake->scratch);
}

static const char *read_object(Intake *intake, const Column *column, const char *text) {
    bool is_typed = column->kind == COLUMN_SETTINGS && *text != '{';
    Json *json = json_parse(intake->store, &intake->scratch,
                            is_typed ? settings_as_json(intake, column->name, text) : text);
    if (!json || json->type != JSON_OBJECT)
        intake_refuse(intake, "%s is '%.80s', but must be a JSON object such as {\"n\":1024}", column->name,
                      text);
    if (column->kind == COLUMN_JSON)
        return text;
    Text sorted = {};
    json_sort(&intake->scratch, json);
    json_write(&sorted, json);
    return text_finish(&sorted, &intake->scratch);
}

/* A date or an object, from the memo of an earlier cell where there is one. */
static const char *read_remembered(Intake *intake, const Column *column, const char *text) {
    enum { LONGEST_MEMO = 4096 };
    uint64_t key = hash_text(column->kind, text);
    struct Memo *memo = &intake->memos[key % INTAKE_MEMOS];
    if (memo->key == key)
        return arena_text(&intake->scratch, memo->reading.bytes);
    const char *reading = column->kind == COLUMN_DATE ? read_date(intake, column->name, text)
                                                      : read_object(intake, column, text);
    if (strlen(reading) <= LONGEST_MEMO) {
        memo->key = key;
        memo->reading.length = 0;
        text_append(&memo->reading, reading, strlen(reading));
    }
    return reading;
}

static Status read_status(Intake *intake, const char *text) {
    if (status_from_name(text) == STATUS_COUNT) {
        const char *names[STATUS_COUNT];
        for (Status status = STATUS_OK; status < STATUS_COUNT; status++)
            names[status] = status_name(status);
        intake_refuse(intake, "unknown status '%.80s'; did you mean '%s'?", text,
                      text_nearest(text, names, STATUS_COUNT));
    }
    return status_from_name(text);
}

static Headline read_headline(Intake *intake, const char *text) {
    int position = position_in(text, row_headline_names);
    if (position < 0)
        intake_refuse(intake, "headline is '%.80s', but must be time, bytes, flops, items or latency", text);
    return (Headline)position;
}

void cell_read(Intake *intake, Row *row, const Column *column, const char *text) {
    void *field = (char *)row + column->offset;
    if (!*text || (column->kind != COLUMN_TEXT && means_absent(text)))
        return;
    switch (column->kind) {
    case COLUMN_REAL:
        *(double *)field = cell_number(intake, column->name, text);
        break;
    case COLUMN_INTEGER: /* run_id means nothing in another database */
        *(int64_t *)field = field == &row->run.id ? 0 : read_integer(intake, column->name, text);
        break;
    case COLUMN_FLAG:
        *(bool *)field = read_flag(intake, column->name, text);
        break;
    case COLUMN_STATUS:
        *(Status *)field = read_status(intake, text);
        break;
    case COLUMN_HEADLINE:
        *(Headline *)field = read_headline(intake, text);
        break;
    case COLUMN_DATE:
    case COLUMN_SETTINGS:
    case COLUMN_JSON:
        *(const char **)field = read_remembered(intake, column, text);
        break;
    default:
        *(const char **)field = column->kind == COLUMN_ROOF && text_equal(text, ROW_MEMORY_ROOF) ? "" : text;
    }
}
