#include "formats/rate_only.h"

#include <ctype.h>

#include "formats/identity.h"

/* Returns only the file's letters and digits. Blanks, quotes and separators change when it is saved again. */
static char *letters_and_digits(Importer *importer) {
    char *text = importer_whole_text(importer), *end = text;
    for (const char *letter = text; *letter; letter++)
        if (isalnum((unsigned char)*letter))
            *end++ = *letter;
    *end = '\0';
    return text;
}

FlatRow rate_only_template(Importer *importer, const char *tool) {
    const ImportOptions *options = &importer->options;
    const char *identity[] = {letters_and_digits(importer), options->host, options->device};
    char *label = arena_text(&importer->arena, tool);
    for (char *letter = label; *letter; letter++)
        *letter = (char)tolower((unsigned char)*letter);
    FlatRow row = flat_row_empty();
    row.run = (RunRecord){
        .uuid = identity_uuid(&importer->arena, identity, COUNT_OF(identity)),
        .state = RUN_COMPLETE,
        .label = label,
        .started_at = options->started_at ? options->started_at : options->modified_at,
        .origin = ORIGIN_IMPORTED,
        .source = arena_format(&importer->arena, "%s: %s", tool,
                               options->source ? options->source : importer->base_name),
    };
    row.problem.clock = "host";
    row.trial.status = STATUS_UNCHECKED;
    return row;
}

void rate_only_set_device_id(Importer *importer, FlatRow *row, const char *detail) {
    const char *identity[] = {importer->options.host ? importer->options.host : row->run.uuid,
                              row->device.platform,
                              row->device.name ? row->device.name : importer->options.device, detail};
    row->device.device_id = identity_uuid(&importer->scratch, identity, COUNT_OF(identity));
}
