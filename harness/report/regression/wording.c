#include "report/regression/wording.h"

#include <math.h>

#include "model/display.h"
#include "model/settings.h"
#include "report/text/escape.h"
#include "store/read.h"

char *wording_workload(Arena *arena, const Workload *workload) {
    const char *size = display_settings(arena, settings_from_json(arena, workload->size));
    return arena_format(arena, "%s/%s%s%s", workload->suite, workload->benchmark, *size ? " " : "", size);
}

char *wording_ratio(Arena *arena, double ratio) {
    if (isnan(ratio))
        return arena_text(arena, "");
    return ratio >= 2 || ratio <= 0.5 ? arena_format(arena, "%sx", display_number(arena, ratio, 3))
                                      : arena_format(arena, "%+.1f%%", 100 * (ratio - 1));
}

char *wording_interval(Arena *arena, double low, double high) {
    return isnan(low)
               ? arena_text(arena, "")
               : arena_format(arena, "%s to %s", wording_ratio(arena, low), wording_ratio(arena, high));
}

void wording_json_text(Text *out, const char *key, const char *value) {
    text_add(out, ",\"%s\":", key);
    text_add_json(out, value);
}

void wording_json_number(Text *out, const char *key, double value) {
    text_add(out, ",\"%s\":", key);
    text_add_number(out, value);
}

void wording_json_raw(Text *out, const char *key, const char *json) {
    text_add(out, ",\"%s\":%s", key, json ? json : "null");
}

void wording_json_workload(Text *out, const Workload *workload) {
    wording_json_text(out, "suite", workload ? workload->suite : nullptr);
    wording_json_text(out, "benchmark", workload ? workload->benchmark : nullptr);
    wording_json_raw(out, "size", workload ? workload->size : nullptr);
}

void wording_markdown_row(Text *out, Arena *arena, const char *const *cells, size_t count) {
    for (size_t i = 0; i < count; i++)
        text_add(out, "| %s ", escape_markdown(arena, cells[i]));
    text_add(out, "|\n");
}
