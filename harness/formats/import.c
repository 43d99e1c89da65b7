#include "formats/import.h"

#include <ctype.h>
#include <errno.h>
#include <string.h>
#include <sys/stat.h>

#include "base/files.h"
#include "base/utf8.h"
#include "formats/parse_date.h"
#include "formats/read_babelstream.h"
#include "formats/read_clpeak_log.h"
#include "formats/read_clpeak_table.h"
#include "formats/read_clpeak_xml.h"
#include "formats/read_clsweep.h"
#include "formats/read_gbench.h"
#include "formats/row_store.h"

static bool begins_with(const Importer *importer, const char *prefix) {
    return importer->size_bytes >= strlen(prefix) && memcmp(importer->bytes, prefix, strlen(prefix)) == 0;
}

static void require_utf8_text(Importer *importer) {
    if (begins_with(importer, "SQLite format 3"))
        importer_refuse(importer, "this is a database; use 'clsweep merge' to add its results");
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

/* Blanks are skipped. */
static const char *first_two_characters(Importer *importer) {
    char *letters = ARENA_NEW(&importer->arena, char, 3);
    for (size_t i = 0, count = 0; i < importer->size_bytes && count < 2; i++)
        if (!isspace((unsigned char)importer->bytes[i]))
            letters[count++] = importer->bytes[i];
    return letters;
}

static bool read_json(Importer *importer) {
    JsonReader *reader = json_reader_open(importer);
    if (json_member(reader->object, "schema_version") && json_member(reader->object, "results"))
        importer_refuse(importer,
                        "this is a T4 file, and T4 is an export-only format; to move results between "
                        "databases, export them as csv or json, or use 'clsweep merge'");
    return read_gbench(importer, reader->object) || read_clpeak_json(importer, reader) ||
           read_clsweep_json(importer, reader);
}

static bool read_any_format(Importer *importer) {
    const char *letters = first_two_characters(importer);
    if (!*letters)
        importer_refuse(importer, "the file is empty");
    /* A '[' alone does not mean JSON: it may open a title, or a shell's prompt above a log. */
    if (*letters == '{' || (*letters == '[' && strchr("{[]", letters[1])))
        return read_json(importer);
    if (*letters == '<')
        return read_clpeak_xml(importer);
    return read_babelstream(importer) || read_clpeak_csv(importer) || read_clsweep_csv(importer) ||
           read_clpeak_log(importer);
}

/* This is static so that its memory is still reachable, and can be freed, after a refusal. */
static Importer current;

ImportCounts import_bytes(Store *store, const char *name, const char *bytes, size_t size_bytes,
                          ImportOptions options) {
    const char *slash = strrchr(name, '/');
    Importer *importer = &current;
    importer_free(importer);
    *importer = (Importer){.name = name,
                           .base_name = slash ? slash + 1 : name,
                           .bytes = bytes,
                           .size_bytes = size_bytes,
                           .options = options};
    require_utf8_text(importer);
    store_begin(store);
    row_store_begin(importer, store);
    if (!read_any_format(importer)) {
        importer->line = importer->record = 0;
        importer_refuse(
            importer, "the format is unknown: this is neither the output of clpeak, BabelStream or Google "
                      "Benchmark, nor a table with the columns started_at, device, benchmark and median_ns");
    }
    importer_report_skipped(importer);
    row_store_finish(importer);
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
    struct stat status;
    path = text_equal(path, "-") ? "/dev/stdin" : path;
    if (stat(path, &status) != 0)
        fail(EXIT_USAGE, "%s: %s", path, strerror(errno));
    options.modified_at = parse_date_format_seconds(arena, status.st_mtime > 0 ? (double)status.st_mtime : 0);
    return S_ISREG(status.st_mode) && status.st_size ? import_mapped(store, path, status.st_size, options)
                                                     : import_stream(store, arena, path, options);
}
