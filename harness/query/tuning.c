#include "query/tuning.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/string_set.h"
#include "model/settings.h"

/* Returns a key that sorts words before numbers. A local size such as 16x4 counts as its product. */
static double magnitude_of(const char *value) {
    char *end;
    double product = strtod(value, &end);
    if (end == value)
        return -1e300;
    while (*end == 'x')
        product *= strtod(end + 1, &end);
    return product;
}

static int compare_magnitudes(const void *left, const void *right) {
    const char *first = *(const char *const *)left, *second = *(const char *const *)right;
    double difference = magnitude_of(first) - magnitude_of(second);
    if (difference == 0)
        difference = strtod(first, nullptr) - strtod(second, nullptr);
    return difference != 0 ? (difference > 0) - (difference < 0) : strcmp(first, second);
}

static TuningAxis axis_of(Arena *arena, Results trials, const Settings *settings, const char *name) {
    TuningAxis axis = {.name = name, .value_indices = ARENA_NEW(arena, size_t, trials.count)};
    StringSet distinct = {};
    for (size_t i = 0; i < trials.count; i++) {
        const Setting *setting = settings_find(settings[i], name);
        const char *value = text_equal(name, LOCAL_SIZE) ? trials.rows[i].trial.local_size
                            : setting                    ? setting->text
                                                         : "-";
        axis.value_indices[i] = string_set_add(arena, &distinct, value);
    }
    size_t count = distinct.list.count, *sorted_indices = ARENA_NEW(arena, size_t, count);
    axis.values = (Strings){ARENA_NEW(arena, const char *, count), count};
    for (size_t i = 0; i < count; i++)
        axis.values.items[i] = distinct.list.items[i];
    qsort(axis.values.items, count, sizeof *axis.values.items, compare_magnitudes);
    for (size_t i = 0; i < count; i++)
        sorted_indices[string_set_add(arena, &distinct, axis.values.items[i])] = i;
    for (size_t i = 0; i < trials.count; i++)
        axis.value_indices[i] = sorted_indices[axis.value_indices[i]];
    return axis;
}

Tuning tuning_of(Arena *arena, Results trials) {
    Tuning tuning = {.trials = trials};
    Settings *settings = ARENA_NEW(arena, Settings, trials.count);
    StringSet names = {}, configs = {};
    /* The first trial of each configuration, whose parsed settings the later ones share. */
    size_t *first_trials = ARENA_NEW(arena, size_t, trials.count);
    for (size_t i = 0; i < trials.count; i++) {
        size_t known = configs.list.count,
               config = string_set_add(arena, &configs, trials.rows[i].trial.config);
        if (config < known) {
            settings[i] = settings[first_trials[config]];
            continue;
        }
        first_trials[config] = i;
        settings[i] = settings_from_json(arena, trials.rows[i].trial.config);
        for (size_t j = 0; j < settings[i].count; j++)
            string_set_add(arena, &names, settings[i].items[j].name);
        string_set_add(arena, &names, LOCAL_SIZE);
    }
    tuning.config_count = configs.list.count;
    for (size_t i = 0; i < names.list.count; i++) {
        TuningAxis axis = axis_of(arena, trials, settings, names.list.items[i]);
        if (axis.values.count > 1)
            *ARENA_PUSH(arena, tuning.axes, tuning.axis_count) = axis;
    }
    return tuning;
}

const TuningAxis *tuning_axis(const Tuning *tuning, const char *name) {
    for (size_t i = 0; i < tuning->axis_count; i++)
        if (strcasecmp(tuning->axes[i].name, name) == 0)
            return &tuning->axes[i];
    return nullptr;
}

const TuningAxis *tuning_unroll_axis(const Tuning *tuning) {
    const TuningAxis *pixels = tuning_axis(tuning, "PIXELS");
    return pixels ? pixels : tuning_axis(tuning, "UNROLL");
}

const char *tuning_title(const TuningAxis *axis) {
    return text_equal(axis->name, LOCAL_SIZE) ? "Local size" : axis->name;
}

bool tuning_prefers(const Result *trial, const Result *current) {
    if (!current || trial->trial.is_best || current->trial.is_best)
        return !current || trial->trial.is_best;
    if (!(current->trial.median_ns > 0))
        return trial->trial.median_ns > 0 || current->trial.status == STATUS_SKIPPED;
    return trial->trial.median_ns < current->trial.median_ns;
}
