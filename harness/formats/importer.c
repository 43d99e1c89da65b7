#include "formats/importer.h"

#include <stdarg.h>
#include <stdio.h>

#include "base/utf8.h"

static constexpr size_t MOST_SKIPPED_LISTED = 12;

void importer_refuse(Importer *importer, const char *format, ...) {
    char message[1024];
    va_list values;
    va_start(values, format);
    vsnprintf(message, sizeof message, format, values);
    va_end(values);
    const char *position = importer->line ? arena_format(&importer->arena, ":%zu", importer->line)
                           : importer->record
                               ? arena_format(&importer->arena, ", record %zu", importer->record)
                               : "";
    fail(EXIT_USAGE, "%s%s: %s. Nothing of this file was stored.", importer->name, position,
         utf8_make_printable(message, false));
}

void importer_skip(Importer *importer, const char *what) {
    if (importer->skipped.count <= MOST_SKIPPED_LISTED && !text_is_among(importer->skipped, what))
        *ARENA_PUSH(&importer->arena, importer->skipped.items, importer->skipped.count) =
            arena_text(&importer->arena, what);
}

void importer_report_skipped(Importer *importer) {
    Text list = {};
    for (size_t i = 0; i < importer->skipped.count; i++)
        text_add(&list, "%s%s", i ? "; " : "",
                 i < MOST_SKIPPED_LISTED ? importer->skipped.items[i] : "and more");
    if (list.length)
        note("%s: these were left out, because clsweep has no equivalent: %s", importer->name,
             utf8_make_printable(text_finish(&list, &importer->arena), false));
}

char *importer_whole_text(Importer *importer) {
    if (importer->size_bytes > (size_t)IMPORT_MOST_WHOLE_MIB << 20)
        importer_refuse(importer, "only a CSV file may be larger than %d MiB", IMPORT_MOST_WHOLE_MIB);
    return arena_bytes(&importer->arena, importer->bytes, importer->size_bytes);
}

void importer_free(Importer *importer) {
    arena_free(&importer->scratch);
    arena_free(&importer->arena);
}
