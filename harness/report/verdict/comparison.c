#include "report/verdict/comparison.h"

#include <math.h>

#include "store/repeats.h"

typedef struct {
    Doubt doubt;
    const char *basis;
} Basis;

/* Workers of one run share the state of the machine; like runs show that part of the noise too. */
static Basis basis_of(Arena *arena, const Entry *entry, const Entry *other) {
    Store *store = entry->subject->store;
    Doubt workers = contrast_doubt_of_workers(repeats_by_worker(store, arena, entry->result.trial.id));
    Doubt runs = contrast_doubt_of_runs(repeats_by_run(store, arena, &entry->result, other->result.run->id));
    if (!(runs.freedom > 0))
        return (Basis){workers, "workers"};
    return (Basis){{fmax(runs.variance, workers.variance), fmax(runs.freedom, workers.freedom)}, "runs"};
}

/* Of the logarithm, from the interval of the samples. */
static double own_reach(const Entry *entry) {
    return log(entry->result.trial.ci_high_ns / entry->result.trial.ci_low_ns) / 2;
}

static bool has_one_size(const Pairing *row) {
    return text_equal(row->first->result.problem->size, row->second->result.problem->size);
}

/* Of times; at different sizes, or where only a rate was published, of the times for the same work. */
static double ratio_of(const Pairing *row) {
    double ratio = row->second->result.trial.median_ns / row->first->result.trial.median_ns;
    Rate first = row->first->rate, second = row->second->rate;
    if (has_one_size(row) && !isnan(ratio))
        return ratio;
    if (!text_equal(first.unit, second.unit))
        return NAN;
    return first.lower_is_better ? second.value / first.value : first.value / second.value;
}

static bool weigh_rounds(Arena *arena, Pairing *row) {
    Store *store = row->first->subject->store;
    Times first = repeats_by_worker(store, arena, row->first->result.trial.id);
    Times second = repeats_by_worker(store, arena, row->second->result.trial.id);
    if (first.count != second.count || first.count < 2 || !has_one_size(row))
        return false;
    row->contrast = contrast_of_rounds(first, second);
    row->basis = "rounds";
    return true;
}

static void weigh(const Comparison *comparison, Pairing *row) {
    Arena *arena = comparison->arena;
    row->contrast = (Contrast){NAN, NAN, NAN, NAN, CONTRAST_UNKNOWN};
    row->basis = "none";
    if (!row->first || !row->second || row->first->absence || row->second->absence || isnan(ratio_of(row)))
        return;
    if (comparison->is_interleaved && weigh_rounds(arena, row))
        return;
    Basis first = basis_of(arena, row->first, row->second), second = basis_of(arena, row->second, row->first);
    /* How one device's runs vary is known as soon as either side has a history. */
    if (text_equal(row->first->result.device->device_id, row->second->result.device->device_id)) {
        if (!(first.doubt.freedom > 0) && text_equal(second.basis, "runs"))
            first = second;
        if (!(second.doubt.freedom > 0) && text_equal(first.basis, "runs"))
            second = first;
    }
    row->contrast = contrast_of(ratio_of(row), first.doubt, second.doubt);
    double reach = exp(hypot(own_reach(row->first), own_reach(row->second)));
    if (!isnan(row->contrast.chance)) {
        row->basis = text_equal(first.basis, second.basis) ? first.basis : "workers";
    } else if (isfinite(reach)) {
        row->contrast.low = row->contrast.ratio / reach;
        row->contrast.high = row->contrast.ratio * reach;
        row->basis = "one process";
    }
}

static const Topic *twin_topic(const Comparison *comparison, const Selection *selection, const Topic *topic) {
    if (comparison->has_one_pair)
        return selection->topics;
    for (const Topic *twin = selection->topics; twin && twin < selection->topics + selection->topic_count;
         twin++)
        if (text_equal(twin->benchmark, topic->benchmark) &&
            (comparison->is_interleaved || text_equal(twin->suite, topic->suite)))
            return twin;
    return NULL;
}

static const Entry *twin_entry(const Topic *topic, const Subject *subject, const Entry *entry) {
    for (size_t i = 0; topic && i < topic->count; i++)
        if (topic->entries[i].subject == subject &&
            text_equal(topic->entries[i].result.problem->size, entry->result.problem->size))
            return &topic->entries[i];
    return NULL;
}

static void add_row(const Comparison *comparison, Matchup *matchup, Pairing row) {
    weigh(comparison, &row);
    *ARENA_PUSH(comparison->arena, matchup->rows, matchup->count) = row;
}

/* Devices that chose different sizes can still be compared by their rates at the featured ones. */
static bool pair_by_rate(const Comparison *comparison, Matchup *matchup, const Topic *topic,
                         const Topic *twin) {
    const Entry *first = selection_featured(topic, matchup->first);
    const Entry *second = twin ? selection_featured(twin, matchup->second) : NULL;
    if (!first || !second || text_equal(first->rate.unit, "ns") ||
        !text_equal(first->rate.unit, second->rate.unit))
        return false;
    for (const Entry *entry = topic->entries; entry && entry < topic->entries + topic->count; entry++)
        if (entry->subject == matchup->first && twin_entry(twin, matchup->second, entry))
            return false;
    add_row(comparison, matchup, (Pairing){topic, first, .second = second});
    return true;
}

static void add_unmatched(const Comparison *comparison, Matchup *matchup, const Topic *topic,
                          const Topic *twin) {
    for (const Entry *entry = topic->entries; entry && entry < topic->entries + topic->count; entry++)
        if (entry->subject == matchup->second && !twin_entry(twin, matchup->first, entry))
            add_row(comparison, matchup, (Pairing){topic, .second = entry});
}

static void pair_topics(const Comparison *comparison, Matchup *matchup, const Selection *first,
                        const Selection *second) {
    for (const Topic *topic = first->topics; topic && topic < first->topics + first->topic_count; topic++) {
        const Topic *twin = twin_topic(comparison, second, topic);
        if (pair_by_rate(comparison, matchup, topic, twin))
            continue;
        for (const Entry *entry = topic->entries; entry && entry < topic->entries + topic->count; entry++)
            if (entry->subject == matchup->first)
                add_row(comparison, matchup,
                        (Pairing){topic, entry, .second = twin_entry(twin, matchup->second, entry)});
        if (twin)
            add_unmatched(comparison, matchup, twin, topic);
    }
    for (const Topic *topic = second->topics; topic && topic < second->topics + second->topic_count; topic++)
        if (!twin_topic(comparison, first, topic))
            add_unmatched(comparison, matchup, topic, NULL);
}

static void judge(const Comparison *comparison, Matchup *matchup) {
    Contrast **contrasts = NULL;
    for (Pairing *row = matchup->rows; row && row < matchup->rows + matchup->count; row++)
        if (!isnan(row->contrast.ratio))
            *ARENA_PUSH(comparison->arena, contrasts, matchup->ratio_count) = &row->contrast;
    contrast_judge(contrasts, matchup->ratio_count, comparison->least_change);
    matchup->mean = contrast_mean(contrasts, matchup->ratio_count, comparison->least_change);
}

/* The same device; else, as on runners that change their host name, one of the same name; else the only one.
 */
static const Subject *twin_subject(const Selection *first, const Selection *second, const Subject *subject) {
    const Subject *namesake = NULL;
    for (const Subject *twin = second->subjects; twin && twin < second->subjects + second->subject_count;
         twin++) {
        if (text_equal(twin->device->device_id, subject->device->device_id))
            return twin;
        if (!namesake && text_equal(twin->device->name, subject->device->name))
            namesake = twin;
    }
    return namesake                                                  ? namesake
           : first->subject_count == 1 && second->subject_count == 1 ? second->subjects
                                                                     : NULL;
}

void comparison_make(Comparison *comparison, const Selection *first, const Selection *second) {
    comparison->arena = first->arena;
    comparison->has_one_pair =
        comparison->is_interleaved && first->topic_count == 1 && second->topic_count == 1;
    bool has_pair = false;
    for (const Subject *subject = first->subjects;
         subject && subject < first->subjects + first->subject_count; subject++) {
        const Subject *twin = twin_subject(first, second, subject);
        if (!twin)
            continue;
        Matchup *matchup = ARENA_PUSH(comparison->arena, comparison->items, comparison->count);
        *matchup = (Matchup){subject, .second = twin};
        pair_topics(comparison, matchup, first, second);
        judge(comparison, matchup);
        for (size_t i = 0; i < matchup->count; i++)
            has_pair |= matchup->rows[i].first && matchup->rows[i].second;
    }
    if (!comparison->count)
        fail(EXIT_USAGE,
             "'%s' (%zu devices) and '%s' (%zu) have no device in common; name one on each side, as in "
             "RUN:DEVICE",
             comparison->first_name, first->subject_count, comparison->second_name, second->subject_count);
    if (!has_pair)
        fail(EXIT_USAGE, "'%s' and '%s' have no benchmark and size in common", comparison->first_name,
             comparison->second_name);
}

const char *comparison_verdict(Arena *arena, const Pairing *row) {
    static const char *const names[] = {"no change", "slower", "faster", "inconclusive",
                                        "uncertainty unknown"};
    if (!isnan(row->contrast.ratio))
        return names[row->contrast.verdict];
    if (!row->first || !row->second)
        return row->first ? "only in A" : "only in B";
    if (row->second->absence)
        return arena_format(arena, "%s in B", row->second->absence);
    return row->first->absence ? arena_format(arena, "%s in A", row->first->absence) : "different units";
}
