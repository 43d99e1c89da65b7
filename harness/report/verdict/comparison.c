#include "report/verdict/comparison.h"

#include <math.h>

#include "analysis/digest.h"
#include "base/settings.h"
#include "store/repeats.h"

/* The chance of a verdict from noise alone. Rounds may be added and judged again, up to three times. */
static constexpr double LEVEL = 0.05;
static constexpr double LEVEL_OF_ROUNDS = 0.003;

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

/* Each round's best time, among the configurations that took part in all of them. */
static Times best_by_round(Arena *arena, const Entry *entry) {
    Store *store = entry->subject->store;
    Times best = repeats_by_worker(store, arena, entry->result.trial.id);
    Results trials = selection_trials(arena, entry);
    for (size_t i = 0; i < trials.count; i++) {
        Times own = repeats_by_worker(store, arena, trials.rows[i].trial.id);
        for (size_t round = 0; round < best.count && own.count == best.count; round++)
            best.times_ns[round] = fmin(best.times_ns[round], own.times_ns[round]);
    }
    return best;
}

static bool weigh_rounds(Arena *arena, Pairing *row) {
    Times first = best_by_round(arena, row->first), second = best_by_round(arena, row->second);
    if (first.count != second.count || first.count < 2 || !has_one_size(row))
        return false;
    row->contrast = contrast_of_rounds(first, second);
    row->basis = "rounds";
    return true;
}

static const char *input_difference(Arena *arena, Store *store, const char *first, const char *second) {
    Settings sides[] = {store_settings(store, arena, first), store_settings(store, arena, second)};
    Text text = {};
    for (size_t side = 0; side < 2; side++) {
        for (size_t i = 0; i < sides[side].count; i++) {
            const char *name = sides[side].items[i].name;
            const Setting *a = settings_find(sides[0], name), *b = settings_find(sides[1], name);
            if (side ? !a : !b || !text_equal(a->text, b->text))
                text_add(&text, "%s'%s' is %s in A, and %s in B", text.length ? "; " : "", name,
                         a ? a->text : "absent", b ? b->text : "absent");
        }
    }
    return text.length ? text_finish(&text, arena) : nullptr;
}

static void compare_data(Arena *arena, Pairing *row) {
    if (!row->first || !row->second || !has_one_size(row))
        return;
    const Result *a = &row->first->result, *b = &row->second->result;
    if (a->problem->inputs && b->problem->inputs)
        row->inputs =
            input_difference(arena, row->first->subject->store, a->problem->inputs, b->problem->inputs);
    DigestContext context = {text_equal(a->problem->source_hash, b->problem->source_hash) &&
                                 text_equal(a->problem->data_hash, b->problem->data_hash),
                             text_equal(a->device->name, b->device->name) &&
                                 text_equal(a->device->driver, b->device->driver)};
    if (a->problem->outputs && b->problem->outputs)
        row->outputs = digest_difference(arena, a->problem->outputs, b->problem->outputs, context);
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
    return nullptr;
}

static const Entry *twin_entry(const Topic *topic, const Subject *subject, const Entry *entry) {
    for (size_t i = 0; topic && i < topic->count; i++)
        if (topic->entries[i].subject == subject &&
            text_equal(topic->entries[i].result.problem->size, entry->result.problem->size))
            return &topic->entries[i];
    return nullptr;
}

static void add_row(const Comparison *comparison, Matchup *matchup, Pairing row) {
    weigh(comparison, &row);
    compare_data(comparison->arena, &row);
    *ARENA_PUSH(comparison->arena, matchup->rows, matchup->count) = row;
}

/* Devices that chose different sizes can still be compared by their rates at the featured ones. */
static bool pair_by_rate(const Comparison *comparison, Matchup *matchup, const Topic *topic,
                         const Topic *twin) {
    const Entry *first = selection_featured(topic, matchup->first);
    const Entry *second = twin ? selection_featured(twin, matchup->second) : nullptr;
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
            add_unmatched(comparison, matchup, topic, nullptr);
}

static void judge(const Comparison *comparison, Matchup *matchup) {
    Contrast **contrasts = nullptr;
    for (Pairing *row = matchup->rows; row && row < matchup->rows + matchup->count; row++)
        if (!isnan(row->contrast.ratio))
            *ARENA_PUSH(comparison->arena, contrasts, matchup->ratio_count) = &row->contrast;
    contrast_judge(contrasts, matchup->ratio_count, comparison->least_change,
                   comparison->is_interleaved ? LEVEL_OF_ROUNDS : LEVEL);
    matchup->mean = contrast_mean(contrasts, matchup->ratio_count, comparison->least_change);
}

/* The same device; else, as on runners that change their host name, one of the same name; else the only one.
 */
static const Subject *twin_subject(const Selection *first, const Selection *second, const Subject *subject) {
    const Subject *namesake = nullptr;
    for (const Subject *twin = second->subjects; twin && twin < second->subjects + second->subject_count;
         twin++) {
        if (text_equal(twin->device->device_id, subject->device->device_id))
            return twin;
        if (!namesake && text_equal(twin->device->name, subject->device->name))
            namesake = twin;
    }
    return namesake                                                  ? namesake
           : first->subject_count == 1 && second->subject_count == 1 ? second->subjects
                                                                     : nullptr;
}

void comparison_make(Comparison *comparison, const Selection *first, const Selection *second) {
    comparison->arena = first->arena;
    comparison->has_one_pair =
        comparison->is_interleaved && first->topic_count == 1 && second->topic_count == 1;
    bool has_pair = false;
    for (const Subject *subject = first->subjects;
         subject && subject < first->subjects + first->subject_count; subject++) {
        const Subject *twin = twin_subject(first, second, subject);
        if (!twin) {
            comparison->lost = subject;
            continue;
        }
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

const char *comparison_verdict(const Comparison *comparison, const Pairing *row) {
    Arena *arena = comparison->arena;
    static const char *const names[] = {"no change", "slower", "faster", "inconclusive",
                                        "uncertainty unknown"};
    if (row->outputs && comparison->requires_same_outputs)
        return "outputs differ";
    if (!isnan(row->contrast.ratio))
        return names[row->contrast.verdict];
    if (!row->first || !row->second)
        return row->first ? "only in A" : "only in B";
    if (row->second->absence)
        return arena_format(arena, "%s in B", row->second->absence);
    return row->first->absence ? arena_format(arena, "%s in A", row->first->absence) : "different units";
}

const char *comparison_row_name(Arena *arena, const Pairing *row) {
    const char *size = (row->first ? row->first : row->second)->size_text;
    return arena_format(arena, "%s%s%s", row->topic->name, *size ? " " : "", size);
}
