#include "formats/published.h"

#include <ctype.h>

#include "formats/complete.h"

/* Blanks, quotes and separators are left out, since they change when a file is saved again. */
static char *content_of(Intake *intake) {
    char *text = intake_text(intake), *end = text;
    for (const char *letter = text; *letter; letter++)
        if (isalnum((unsigned char)*letter))
            *end++ = *letter;
    *end = '\0';
    return text;
}

Row published_row(Intake *intake, const char *tool) {
    const ImportOptions *options = &intake->options;
    const char *identity[] = {content_of(intake), options->host, options->device};
    char *label = arena_text(&intake->arena, tool);
    for (char *letter = label; *letter; letter++)
        *letter = (char)tolower((unsigned char)*letter);
    Row row = row_blank();
    row.run = (RunRecord){
        .uuid = complete_uuid(&intake->arena, identity, COUNT_OF(identity)),
        .label = label,
        .started_at = options->started_at ? options->started_at : options->saved_at,
        .source = arena_format(&intake->arena, "%s: %s", tool,
                               options->source ? options->source : intake->base_name),
    };
    row.problem.clock = "host";
    row.trial.status = STATUS_UNCHECKED;
    return row;
}

void published_identify(Intake *intake, Row *row, const char *detail) {
    const char *identity[] = {intake->options.host ? intake->options.host : row->run.uuid,
                              row->device.platform,
                              row->device.name ? row->device.name : intake->options.device, detail};
    row->device.device_id = complete_uuid(&intake->scratch, identity, COUNT_OF(identity));
}
