#include "report/choice/tuning.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/settings.h"

static const char *value_of(Settings settings, const char *name) {
    const Setting *setting = settings_find(settings, name);
    return setting ? setting->text : "-";
}

/* Words first, then numbers; a local size such as 16x4 counts as its product. */
static double magnitude_of(const char *value) {
    char *end;
    double product = strtod(value, &end);
    if (end == value)
        return -1e300;
    while (*end == 'x')
        product *= strtod(end + 1, &end);
    return product;
}

static int by_magnitude(const void *left, const void *right) {
    const char *first = *(const char *const *)left, *second = *(const char *const *)right;
    double difference = magnitude_of(first) - magnitude_of(second);
    if (difference == 0)
        difference = strtod(first, NULL) - strtod(second, NULL);
    return difference != 0 ? (difference > 0) - (difference < 0) : strcmp(first, second);
}

Tuning tuning_of(Arena *arena, const Entry *entry) {
    Tuning tuning = {.trials = selection_trials(arena, entry)};
    tuning.settings = ARENA_NEW(arena, Settings, tuning.trials.count);
    Strings names = {0};
    for (size_t i = 0; i < tuning.trials.count; i++) {
        const TrialRecord *trial = &tuning.trials.rows[i].trial;
        tuning.settings[i] = settings_with(arena, store_settings(entry->subject->store, arena, trial->config),
                                           (Setting){.name = LOCAL_SIZE, .text = trial->local_size});
        for (size_t j = 0; j < tuning.settings[i].count; j++)
            filter_add_distinct(arena, &names, tuning.settings[i].items[j].name);
    }
    for (size_t i = 0; i < names.count; i++) {
        TuningAxis axis = {.name = names.items[i]};
        for (size_t j = 0; j < tuning.trials.count; j++)
            filter_add_distinct(arena, &axis.values, value_of(tuning.settings[j], axis.name));
        if (axis.values.count < 2)
            continue;
        qsort(axis.values.items, axis.values.count, sizeof *axis.values.items, by_magnitude);
        *ARENA_PUSH(arena, tuning.axes, tuning.axis_count) = axis;
    }
    return tuning;
}

const TuningAxis *tuning_axis(const Tuning *tuning, const char *name) {
    for (size_t i = 0; i < tuning->axis_count; i++)
        if (strcasecmp(tuning->axes[i].name, name) == 0)
            return &tuning->axes[i];
    return NULL;
}

const TuningAxis *tuning_unroll_axis(const Tuning *tuning) {
    const TuningAxis *pixels = tuning_axis(tuning, "PIXELS");
    return pixels ? pixels : tuning_axis(tuning, "UNROLL");
}

size_t tuning_place(const Tuning *tuning, size_t trial, const TuningAxis *axis) {
    size_t place = 0;
    while (!text_equal(axis->values.items[place], value_of(tuning->settings[trial], axis->name)))
        place++;
    return place;
}

const char *tuning_title(const TuningAxis *axis) {
    return text_equal(axis->name, LOCAL_SIZE) ? "Local size" : axis->name;
}

bool tuning_prefers(const Result *trial, const Result *held) {
    if (!held || trial->trial.is_best || held->trial.is_best)
        return !held || trial->trial.is_best;
    if (!(held->trial.median_ns > 0))
        return trial->trial.median_ns > 0 || held->trial.status == STATUS_SKIPPED;
    return trial->trial.median_ns < held->trial.median_ns;
}
