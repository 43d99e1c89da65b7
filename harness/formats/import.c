#include "formats/import.h"

#include <ctype.h>
#include <errno.h>
#include <string.h>
#include <sys/stat.h>

#include "base/files.h"
#include "base/utf8.h"
#include "formats/readers.h"

static bool begins_with(const Importer *importer, const char *prefix) {
    return importer->size_bytes >= strlen(prefix) && memcmp(importer->bytes, prefix, strlen(prefix)) == 0;
}

static void require_text(Importer *importer) {
    if (begins_with(importer, "SQLite format 3"))
        importer_refuse(importer, "this is a database; 'clsweep merge' takes those");
    if (begins_with(importer, "PK\3\4"))
        importer_refuse(importer, "this is a workbook or an archive; save the sheet as CSV UTF-8");
    size_t span = utf8_span(importer->bytes, importer->size_bytes);
    if (span < importer->size_bytes) {
        importer->line = 1;
        for (size_t i = 0; i < span; i++)
            importer->line += importer->bytes[i] == '\n';
        importer_refuse(importer,
                        "the encoding is not UTF-8; save the file as UTF-8 (in a spreadsheet, as CSV UTF-8)");
    }
    if (begins_with(importer, "\xEF\xBB\xBF")) {
        importer->bytes += 3;
        importer->size_bytes -= 3;
    }
}

/* The first letters that are not blanks. */
static const char *opening(Importer *importer) {
    char *letters = ARENA_NEW(&importer->arena, char, 3);
    for (size_t i = 0, count = 0; i < importer->size_bytes && count < 2; i++)
        if (!isspace((unsigned char)importer->bytes[i]))
            letters[count++] = importer->bytes[i];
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

static bool read_json(Importer *importer) {
    const OldJson *root =
        old_json_parse(importer->store, &importer->arena, without_non_numbers(importer_text(importer)));
    if (!root)
        importer_refuse(importer, "this is not valid JSON, or it has more than %d values or %d levels",
                        OLD_JSON_MOST_VALUES, OLD_JSON_MOST_DEPTH);
    return read_gbench(importer, root) || read_clpeak_json(importer, root) || read_own_json(importer, root);
}

static bool read_any(Importer *importer) {
    const char *letters = opening(importer);
    if (!*letters)
        importer_refuse(importer, "the file is empty");
    /* A bracket alone may open a title, or a shell's prompt above a log. */
    if (*letters == '{' || (*letters == '[' && strchr("{[]", letters[1])))
        return read_json(importer);
    if (*letters == '<')
        return read_clpeak_xml(importer);
    return read_babelstream(importer) || read_clpeak_csv(importer) || read_own_csv(importer) ||
           read_clpeak_log(importer);
}

/* Static, so that what it owns is still reachable after a refusal. */
static Importer current;

ImportCounts import_bytes(Store *store, const char *name, const char *bytes, size_t size_bytes,
                          ImportOptions options) {
    const char *slash = strrchr(name, '/');
    Importer *importer = &current;
    importer_free(importer);
    *importer = (Importer){.store = store,
                           .name = name,
                           .base_name = slash ? slash + 1 : name,
                           .bytes = bytes,
                           .size_bytes = size_bytes,
                           .options = options};
    require_text(importer);
    store_begin(store);
    if (!read_any(importer)) {
        importer->line = 0;
        importer_refuse(importer, "this is no output of clpeak, BabelStream or Google Benchmark, nor a table "
                                  "with the columns started_at, device, benchmark and median_ns");
    }
    importer_finish(importer);
    store_commit(store);
    ImportCounts counts = importer->counts;
    importer_free(importer);
    *importer = (Importer){};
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
