#include "formats/published.h"

#include <ctype.h>

#include "formats/complete.h"

/* Blanks, quotes and separators are left out, since they change when a file is saved again. */
static char *content_of(Importer *importer) {
    char *text = importer_text(importer), *end = text;
    for (const char *letter = text; *letter; letter++)
        if (isalnum((unsigned char)*letter))
            *end++ = *letter;
    *end = '\0';
    return text;
}

Row published_row(Importer *importer, const char *tool) {
    const ImportOptions *options = &importer->options;
    const char *identity[] = {content_of(importer), options->host, options->device};
    char *label = arena_text(&importer->arena, tool);
    for (char *letter = label; *letter; letter++)
        *letter = (char)tolower((unsigned char)*letter);
    Row row = row_blank();
    row.run = (RunRecord){
        .uuid = complete_uuid(&importer->arena, identity, COUNT_OF(identity)),
        .label = label,
        .started_at = options->started_at ? options->started_at : options->saved_at,
        .source = arena_format(&importer->arena, "%s: %s", tool,
                               options->source ? options->source : importer->base_name),
    };
    row.problem.clock = "host";
    row.trial.status = STATUS_UNCHECKED;
    return row;
}

void published_identify(Importer *importer, Row *row, const char *detail) {
    const char *identity[] = {importer->options.host ? importer->options.host : row->run.uuid,
                              row->device.platform,
                              row->device.name ? row->device.name : importer->options.device, detail};
    row->device.device_id = complete_uuid(&importer->scratch, identity, COUNT_OF(identity));
}
