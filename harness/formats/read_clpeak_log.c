#include "formats/read_clpeak_log.h"

#include <string.h>
#include <strings.h>

#include "base/utf8.h"
#include "formats/clpeak_results.h"

static char *trim(char *text) {
    text += strspn(text, " \t");
    for (char *end = text + strlen(text); end > text && strchr(" \t", end[-1]);)
        *--end = '\0';
    return text;
}

/* Whether `key` is `word`, with or without a number after it, as in "Device 0". */
static bool is_key(const char *key, const char *word) {
    size_t length = strlen(word);
    return strncasecmp(key, word, length) == 0 && !key[length + strspn(key + length, " 0123456789")];
}

/* Reads a status and its reason, such as "[unsupported] No half precision support". */
static void add_missing_result(ClpeakResults *clpeak, const char *metric, char *text) {
    char *reason = text + strcspn(text, "]");
    if (*reason)
        *reason++ = '\0';
    clpeak_results_add(clpeak, metric, nullptr, text + 1, trim(reason));
}

static void read_result(ClpeakResults *clpeak, const char *metric, char *value) {
    if (*value == '[') {
        add_missing_result(clpeak, metric, value);
    } else if (text_starts_with(value, "cl")) { /* This names the OpenCL call that failed. */
        clpeak_results_add(clpeak, metric, nullptr, "error", value);
    } else {
        value[strcspn(value, " \t")] = '\0'; /* A comparison with a baseline may follow. */
        clpeak_results_add(clpeak, metric, value, nullptr, nullptr);
    }
}

static void read_key_value(ClpeakResults *clpeak, const char *key, char *value) {
    if (is_key(key, "Backend")) {
        clpeak->backend = value;
        clpeak->platform = clpeak->test = nullptr;
    } else if (is_key(key, "Platform")) {
        clpeak->platform = value;
        clpeak->test = nullptr;
    } else if (is_key(key, "Device")) {
        clpeak_results_next_device(clpeak, value);
    } else if (is_key(key, "Driver version")) {
        clpeak->driver = value;
    } else if (is_key(key, "Compute units")) {
        clpeak->compute_units = value;
    } else if (is_key(key, "Kernel launch latency")) {
        clpeak->test = key;
        read_result(clpeak, key, value);
    } else if (clpeak->test && *key) {
        read_result(clpeak, key, value);
    }
}

/* Reads a title such as "Global memory bandwidth (GBPS)", and returns false for any other line. Unknown
 * titles count too, so that their results are not put under the previous test. */
static bool read_title(ClpeakResults *clpeak, char *line) {
    char *unit = strrchr(line, '(');
    if (!unit || strchr(line, ':') || !text_ends_with(line, ")") || unit[strcspn(unit, " -")])
        return false;
    unit[strlen(unit) - 1] = '\0';
    *unit++ = '\0';
    clpeak->test = trim(line);
    clpeak->unit = unit;
    return true;
}

/* Unknown lines are ignored, because compilers and drivers print among the results. */
static void read_line(ClpeakResults *clpeak, char *line) {
    char *colon = strchr(line, ':');
    if (text_starts_with(line, "No ") && text_ends_with(line, "precision support! Skipped")) {
        clpeak->test = text_contains(line, "half") ? "half_precision_compute" : "double_precision_compute";
        clpeak_results_add(clpeak, "", nullptr, "unsupported",
                           text_contains(line, "half") ? "No half precision support"
                                                       : "No double precision support");
        clpeak->test = nullptr;
    } else if (clpeak->test && (text_starts_with(line, "[unsupported]") ||
                                text_starts_with(line, "[skipped]") || text_starts_with(line, "[error]"))) {
        add_missing_result(clpeak, "", line);
    } else if (!read_title(clpeak, line) && colon) {
        *colon = '\0';
        read_key_value(clpeak, trim(line), trim(colon + 1));
    }
}

/* clpeak prints two decimals, so a last number that has fewer has been cut off. */
static bool is_truncated(const char *line) {
    const char *rate = strrchr(line, ':'), *point = strrchr(line, '.');
    return rate && !rate[strspn(rate, ": 0123456789.")] && (!point || strlen(point) < 3);
}

/* A log that was captured from a terminal may have colour codes, which would hide a test's title. */
static char *remove_colour_codes(char *text) {
    char *end = text;
    for (const char *at = text; *at; at++) {
        size_t length = text_starts_with(at, "\033[") ? 2 + strspn(at + 2, "0123456789;") : 0;
        if (length && at[length] == 'm')
            at += length;
        else
            *end++ = *at;
    }
    *end = '\0';
    return text;
}

bool read_clpeak_log(Importer *importer) {
    if (importer->size_bytes > (size_t)IMPORT_MOST_WHOLE_MIB << 20)
        return false;
    char *text = remove_colour_codes(utf8_plain_spaces(importer_whole_text(importer)));
    if (!text_contains(text, "Driver version") || !text_contains(text, "Device"))
        return false;
    ClpeakResults clpeak = clpeak_results_begin(importer);
    importer->options.locale.prefers_point = true;
    for (importer->line = 1; *text; importer->line++) {
        char *line = text, *end = text + strcspn(text, "\r\n");
        if (!*end && clpeak.test && is_truncated(line))
            importer_refuse(importer, "the file ends in the middle of a number");
        text = end + (*end != '\0') + text_starts_with(end, "\r\n");
        *end = '\0';
        read_line(&clpeak, trim(line));
    }
    clpeak_results_end(&clpeak);
    return true;
}
