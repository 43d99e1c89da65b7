/* What clpeak prints: version 1's layout, and version 2's with its back ends and numbered devices. */
#include <string.h>
#include <strings.h>

#include "base/utf8.h"
#include "formats/clpeak.h"
#include "formats/readers.h"

static char *trimmed(char *text) {
    text += strspn(text, " \t");
    for (char *end = text + strlen(text); end > text && strchr(" \t", end[-1]);)
        *--end = '\0';
    return text;
}

/* "Device" and "Device 0" alike. */
static bool is_key(const char *key, const char *word) {
    size_t length = strlen(word);
    return strncasecmp(key, word, length) == 0 && !key[length + strspn(key + length, " 0123456789")];
}

/* "[unsupported] No half precision support" */
static void add_absence(Clpeak *clpeak, const char *metric, char *text) {
    char *reason = text + strcspn(text, "]");
    if (*reason)
        *reason++ = '\0';
    clpeak_add(clpeak, metric, nullptr, text + 1, trimmed(reason));
}

static void read_figure(Clpeak *clpeak, const char *metric, char *value) {
    if (*value == '[') {
        add_absence(clpeak, metric, value);
    } else if (text_starts_with(value, "cl")) { /* the OpenCL call that failed */
        clpeak_add(clpeak, metric, nullptr, "error", value);
    } else {
        value[strcspn(value, " \t")] = '\0'; /* a comparison with a baseline may follow */
        clpeak_add(clpeak, metric, value, nullptr, nullptr);
    }
}

static void read_pair(Clpeak *clpeak, const char *key, char *value) {
    if (is_key(key, "Backend")) {
        clpeak->backend = value;
        clpeak->platform = clpeak->test = nullptr;
    } else if (is_key(key, "Platform")) {
        clpeak->platform = value;
        clpeak->test = nullptr;
    } else if (is_key(key, "Device")) {
        clpeak_next_device(clpeak, value);
    } else if (is_key(key, "Driver version")) {
        clpeak->driver = value;
    } else if (is_key(key, "Compute units")) {
        clpeak->compute_units = value;
    } else if (is_key(key, "Kernel launch latency")) {
        clpeak->test = key;
        read_figure(clpeak, key, value);
    } else if (clpeak->test && *key) {
        read_figure(clpeak, key, value);
    }
}

/* "Global memory bandwidth (GBPS)". Any title counts, so that no figure is put under the one before it. */
static bool read_title(Clpeak *clpeak, char *line) {
    char *unit = strrchr(line, '(');
    if (!unit || strchr(line, ':') || !text_ends_with(line, ")") || unit[strcspn(unit, " -")])
        return false;
    unit[strlen(unit) - 1] = '\0';
    *unit++ = '\0';
    clpeak->test = trimmed(line);
    clpeak->unit = unit;
    return true;
}

/* Lines of no known kind are passed over: compilers and drivers print among the figures. */
static void read_line(Clpeak *clpeak, char *line) {
    char *colon = strchr(line, ':');
    if (text_starts_with(line, "No ") && text_ends_with(line, "precision support! Skipped")) {
        clpeak->test = text_contains(line, "half") ? "half_precision_compute" : "double_precision_compute";
        clpeak_add(clpeak, "", nullptr, "unsupported",
                   text_contains(line, "half") ? "No half precision support" : "No double precision support");
        clpeak->test = nullptr;
    } else if (clpeak->test && (text_starts_with(line, "[unsupported]") ||
                                text_starts_with(line, "[skipped]") || text_starts_with(line, "[error]"))) {
        add_absence(clpeak, "", line);
    } else if (!read_title(clpeak, line) && colon) {
        *colon = '\0';
        read_pair(clpeak, trimmed(line), trimmed(colon + 1));
    }
}

/* clpeak prints two decimals, so a last figure with fewer has lost digits. */
static bool is_cut_short(const char *line) {
    const char *figure = strrchr(line, ':'), *point = strrchr(line, '.');
    return figure && !figure[strspn(figure, ": 0123456789.")] && (!point || strlen(point) < 3);
}

bool read_clpeak_log(Importer *importer) {
    if (importer->size_bytes > (size_t)IMPORT_MOST_WHOLE_MIB << 20)
        return false;
    char *text = utf8_plain_spaces(importer_text(importer));
    if (!text_contains(text, "Driver version") || !text_contains(text, "Device"))
        return false;
    Clpeak clpeak = clpeak_begin(importer);
    importer->options.notation.is_point_usual = true;
    for (importer->line = 1; *text; importer->line++) {
        char *line = text, *end = text + strcspn(text, "\r\n");
        if (!*end && clpeak.test && is_cut_short(line))
            importer_refuse(importer, "the file ends in the middle of a figure");
        text = end + (*end != '\0') + text_starts_with(end, "\r\n");
        *end = '\0';
        read_line(&clpeak, trimmed(line));
    }
    clpeak_end(&clpeak);
    return true;
}
