#include "formats/import.h"

#include <ctype.h>
#include <errno.h>
#include <string.h>
#include <sys/stat.h>

#include "base/files.h"
#include "formats/readers.h"
#include "formats/utf8.h"

static bool begins_with(const Intake *intake, const char *prefix) {
    return intake->size_bytes >= strlen(prefix) && memcmp(intake->bytes, prefix, strlen(prefix)) == 0;
}

static void require_text(Intake *intake) {
    if (begins_with(intake, "SQLite format 3"))
        intake_refuse(intake, "this is a database; 'clsweep merge' takes those");
    if (begins_with(intake, "PK\3\4"))
        intake_refuse(intake, "this is a workbook or an archive; save the sheet as CSV UTF-8");
    size_t span = utf8_span(intake->bytes, intake->size_bytes);
    if (span < intake->size_bytes) {
        intake->line = 1;
        for (size_t i = 0; i < span; i++)
            intake->line += intake->bytes[i] == '\n';
        intake_refuse(intake,
                      "the encoding is not UTF-8; save the file as UTF-8 (in a spreadsheet, as CSV UTF-8)");
    }
    if (begins_with(intake, "\xEF\xBB\xBF")) {
        intake->bytes += 3;
        intake->size_bytes -= 3;
    }
}

/* The first letters that are not blanks. */
static const char *opening(Intake *intake) {
    char *letters = ARENA_NEW(&intake->arena, char, 3);
    for (size_t i = 0, count = 0; i < intake->size_bytes && count < 2; i++)
        if (!isspace((unsigned char)intake->bytes[i]))
            letters[count++] = intake->bytes[i];
    return letters;
}

/* Google Benchmark and Python write NaN and Infinity, which JSON lacks. They become an empty string. */
static char *without_non_numbers(char *json) {
    bool in_string = false;
    for (char *letter = json; *letter; letter++) {
        const char *word = letter + (*letter == '-');
        size_t length = in_string                            ? 0
                        : text_starts_with(word, "NaN")      ? 3
                        : text_starts_with(word, "Infinity") ? 8
                                                             : 0;
        if (length) {
            memset(letter, ' ', length + (size_t)(word - letter));
            letter[0] = letter[1] = '"';
        }
        in_string ^= *letter == '"';
        letter += *letter == '\\' && letter[1];
    }
    return json;
}

static bool read_json(Intake *intake) {
    const Json *root = json_parse(intake->store, &intake->arena, without_non_numbers(intake_text(intake)));
    if (!root)
        intake_refuse(intake, "this is not valid JSON, or it has more than %d values or %d levels",
                      JSON_MOST_VALUES, JSON_MOST_DEPTH);
    return read_gbench(intake, root) || read_clpeak_json(intake, root) || read_own_json(intake, root);
}

static bool read_any(Intake *intake) {
    const char *letters = opening(intake);
    if (!*letters)
        intake_refuse(intake, "the file is empty");
    /* A bracket alone may open a title, or a shell's prompt above a log. */
    if (*letters == '{' || (*letters == '[' && strchr("{[]", letters[1])))
        return read_json(intake);
    if (*letters == '<')
        return read_clpeak_xml(intake);
    return read_babelstream(intake) || read_clpeak_csv(intake) || read_own_csv(intake) ||
           read_clpeak_log(intake);
}

/* Static, so that what it owns is still reachable after a refusal. */
static Intake current;

ImportCounts import_bytes(Store *store, const char *name, const char *bytes, size_t size_bytes,
                          ImportOptions options) {
    const char *slash = strrchr(name, '/');
    Intake *intake = &current;
    intake_free(intake);
    *intake = (Intake){.store = store,
                       .name = name,
                       .base_name = slash ? slash + 1 : name,
                       .bytes = bytes,
                       .size_bytes = size_bytes,
                       .options = options};
    require_text(intake);
    store_begin(store);
    if (!read_any(intake)) {
        intake->line = 0;
        intake_refuse(intake, "this is no output of clpeak, BabelStream or Google Benchmark, nor a table "
                              "with the columns started_at, device, benchmark and median_ns");
    }
    intake_finish(intake);
    store_commit(store);
    ImportCounts counts = intake->counts;
    intake_free(intake);
    *intake = (Intake){};
    return counts;
}

static ImportCounts import_stream(Store *store, Arena *arena, const char *path, ImportOptions options) {
    size_t size_bytes = 0;
    const char *bytes = file_read(arena, path, (size_t)IMPORT_MOST_WHOLE_MIB << 20, &size_bytes);
    if (!bytes && errno == EFBIG)
        fail(EXIT_USAGE, "%s: a pipe may carry up to %d MiB; save it as a file first", path,
             IMPORT_MOST_WHOLE_MIB);
    if (!bytes)
        fail(EXIT_USAGE, "%s: %s", path, strerror(errno));
    return import_bytes(store, path, bytes, size_bytes, options);
}

static ImportCounts import_mapped(Store *store, const char *path, off_t size_bytes, ImportOptions options) {
    if (size_bytes > (off_t)IMPORT_MOST_CSV_MIB << 20)
        fail(EXIT_USAGE,
             "%s is larger than the limit of %d MiB; split it, or join databases with 'clsweep merge'", path,
             IMPORT_MOST_CSV_MIB);
    Mapping file = file_map(path);
    if (!file.bytes)
        fail(errno == ENOMEM ? EXIT_ENVIRONMENT : EXIT_USAGE, "%s: %s", path, strerror(errno));
    ImportCounts counts = import_bytes(store, path, file.bytes, file.size_bytes, options);
    file_unmap(file);
    return counts;
}

ImportCounts import_file(Store *store, Arena *arena, const char *path, ImportOptions options) {
    struct stat facts;
    path = text_equal(path, "-") ? "/dev/stdin" : path;
    if (stat(path, &facts) != 0)
        fail(EXIT_USAGE, "%s: %s", path, strerror(errno));
    options.saved_at = notation_timestamp(arena, facts.st_mtime > 0 ? (double)facts.st_mtime : 0);
    return S_ISREG(facts.st_mode) && facts.st_size ? import_mapped(store, path, facts.st_size, options)
                                                   : import_stream(store, arena, path, options);
}
