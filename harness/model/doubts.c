#include "model/doubts.h"

#include <math.h>
#include <string.h>

#include "model/metrics.h"

static Settings with_doubt(Arena *arena, Settings doubts, const char *mark, const char *sentence) {
    return settings_with(arena, doubts, (Setting){mark, sentence, NAN, false});
}

Settings doubts_of(Arena *arena, const Result *result) {
    const TrialRecord *trial = &result->trial;
    Settings doubts = {};
    if (!status_has_time(trial->status))
        return doubts;
    /* Another tool's results say nothing of checking. */
    if (trial->status == STATUS_UNCHECKED && result->run->clsweep_version)
        doubts = with_doubt(arena, doubts, DOUBT_UNCHECKED,
                            "its output was not compared with an independent answer");
    for (const Metric *metric = metric_table; metric->name && trial->metrics; metric++)
        if (metric->doubt && strstr(trial->metrics, metric->name) && /* this spares most rows the parser */
            metrics_value(settings_from_json(arena, trial->metrics), metric->name) > 0)
            doubts = with_doubt(arena, doubts, metric->name, metric->doubt);
    if (text_equal(result->problem->strategy, "partial"))
        doubts = with_doubt(arena, doubts, "search cut short",
                            "the budget ended before all configurations were measured");
    Settings stored = settings_from_json(arena, trial->doubts);
    for (size_t i = 0; i < stored.count; i++)
        doubts = settings_with(arena, doubts, stored.items[i]);
    return doubts;
}

const char *doubts_marks(Arena *arena, Settings doubts) {
    Text marks = {};
    for (size_t i = 0; i < doubts.count; i++)
        text_add(&marks, "%s%s", i ? ", " : "", doubts.items[i].name);
    return text_finish(&marks, arena);
}

bool doubt_add(Arena *arena, TrialRecord *trial, const char *mark, const char *sentence) {
    Settings doubts = settings_from_json(arena, trial->doubts);
    if (settings_find(doubts, mark))
        return false;
    trial->doubts = settings_json(arena, with_doubt(arena, doubts, mark, sentence));
    return true;
}
