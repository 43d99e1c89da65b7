#include "report/choice/selection.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/settings.h"
#include "report/choice/filter.h"
#include "report/choice/subjects.h"
#include "report/text/figures.h"
#include "store/doubts.h"

/* One pass over one database. */
typedef struct {
    Selection *selection;
    Store *store;
    WorkloadNames workloads;
    size_t *topic_of; /* by workload: the topic's index + 1, or 0 where it is not selected */
    const Subject *subject;
    const Visit *visit;
    const Visit **owners; /* by topic: the visit that the subject takes it from */
    size_t owned_count;
} Walk;

static size_t find_topic(Selection *selection, const WorkloadName *workload, bool may_add) {
    for (size_t i = selection->topic_count; i-- > 0;)
        if (text_equal(selection->topics[i].benchmark, workload->benchmark) &&
            text_equal(selection->topics[i].suite, workload->suite))
            return i + 1;
    if (!may_add)
        return 0;
    *ARENA_PUSH(selection->arena, selection->topics, selection->topic_count) = (Topic){
        .suite = workload->suite,
        .benchmark = workload->benchmark,
        .name = arena_format(selection->arena, "%s%s%s", workload->suite, *workload->suite ? "/" : "",
                             workload->benchmark),
    };
    return selection->topic_count;
}

const char *selection_size_text(Arena *arena, Settings size) {
    const Setting *width = settings_find(size, "width"), *height = settings_find(size, "height");
    Text text = {};
    if (width && height)
        text_add(&text, "%s×%s", width->text, height->text);
    const char *before = text.length ? " " : "";
    for (Setting *setting = size.items; setting && setting < size.items + size.count; setting++) {
        const char *alone = figure_settings(arena, (Settings){setting, 1});
        if (!*alone || (width && height && (setting == width || setting == height)))
            continue;
        bool equals_next = setting + 1 < size.items + size.count && setting->number == setting[1].number &&
                           !setting->is_boolean && !setting[1].is_boolean && setting + 1 != width &&
                           setting + 1 != height;
        text_add(&text, "%s%s", before, equals_next ? setting->name : alone);
        before = equals_next ? "=" : " ";
    }
    return text_finish(&text, arena);
}

static Result telling_trial(Results trials, const char **absence) {
    const Result *telling = trials.rows;
    for (const Result *row = trials.rows; row < trials.rows + trials.count; row++)
        if (telling->trial.status == STATUS_SKIPPED || status_has_time(row->trial.status))
            telling = row;
    *absence = status_has_time(telling->trial.status) ? "unfinished" : status_name(telling->trial.status);
    return *telling;
}

static void take_problem(void *context, int64_t problem, size_t workload) {
    Walk *walk = context;
    size_t topic = workload < walk->workloads.count ? walk->topic_of[workload] : 0;
    if (!topic-- || (walk->owners[topic] && walk->owners[topic] != walk->visit))
        return;
    Arena *arena = walk->selection->arena;
    Results winners =
        store_results(walk->store, arena, (ResultScope){.problem = problem, .only_winners = true});
    Results trials =
        winners.count ? winners : store_results(walk->store, arena, (ResultScope){.problem = problem});
    if (!trials.count)
        return;
    Entry entry = {.subject = walk->subject, .result = *trials.rows};
    if (!winners.count)
        entry.result = telling_trial(trials, &entry.absence);
    entry.rate = rate_of(entry.result.problem, &entry.result.trial);
    if (!entry.absence && !(entry.rate.value > 0 && isfinite(entry.rate.value)))
        entry.absence = "no rate";
    if (entry.absence)
        entry.rate.value = entry.rate.low = entry.rate.high = NAN;
    entry.doubts = entry.absence ? (Settings){} : doubts_of(walk->store, arena, &entry.result);
    entry.size = store_settings(walk->store, arena, entry.result.problem->size);
    entry.size_text = selection_size_text(arena, entry.size);
    entry.is_featured = entry.result.problem->is_featured || walk->selection->filter->sizes.count;
    walk->owned_count += !walk->owners[topic];
    walk->owners[topic] = walk->visit;
    Topic *taker = &walk->selection->topics[topic];
    *ARENA_PUSH(arena, taker->entries, taker->count) = entry;
}

/* Where a run featured no size, as in imported figures, all its sizes are shown. */
static void feature_some(Topic *topic, const Subject *subject) {
    if (selection_featured(topic, subject))
        return;
    for (size_t i = 0; i < topic->count; i++)
        topic->entries[i].is_featured |= topic->entries[i].subject == subject;
}

static void load_subject(Walk *walk, Subject *subject, VisitList visits) {
    Selection *selection = walk->selection;
    walk->subject = subject;
    subject->visit_count = visits.count;
    walk->owners = ARENA_NEW(selection->arena, const Visit *, selection->topic_count);
    walk->owned_count = 0;
    for (size_t i = 0; i < visits.count && walk->owned_count < selection->topic_count; i++) {
        walk->visit = visits.items[i];
        survey_problems(walk->store, walk->visit, take_problem, walk);
    }
    for (size_t i = 0; i < selection->topic_count; i++) {
        feature_some(&selection->topics[i], subject);
        const Entry *entry = selection_featured(&selection->topics[i], subject);
        if (entry && (!subject->run || strcmp(entry->result.run->started_at, subject->run->started_at) > 0)) {
            subject->run = entry->result.run;
            subject->device = entry->result.device;
        }
    }
}

/* Drops the topics without results, and brings each suite's together. */
static void tidy_topics(Selection *selection) {
    Topic *topics = selection->topics, *kept = nullptr;
    size_t count = 0;
    for (size_t first = 0; first < selection->topic_count; first++) {
        for (size_t i = first; i < selection->topic_count; i++) {
            if (topics[i].count && text_equal(topics[i].suite, topics[first].suite)) {
                *ARENA_PUSH(selection->arena, kept, count) = topics[i];
                topics[i].count = 0;
            }
        }
    }
    selection->topics = kept;
    selection->topic_count = count;
}

static void load_store(Selection *selection, Store *store, WorkloadNames workloads, Candidates candidates) {
    Walk walk = {.selection = selection, .store = store, .workloads = workloads};
    bool adds_topics = !selection->topic_count;
    walk.topic_of = ARENA_NEW(selection->arena, size_t, workloads.count);
    for (size_t i = 0; i < workloads.count; i++)
        if (filter_takes_workload(selection->filter, store, selection->arena, &workloads.items[i]))
            walk.topic_of[i] = find_topic(selection, &workloads.items[i], adds_topics);
    for (size_t i = 0; i < candidates.count; i++) {
        Subject *subject = &selection->subjects[selection->subject_count];
        *subject = candidates.items[i].subject;
        load_subject(&walk, subject, candidates.items[i].visits);
        selection->subject_count += subject->run != nullptr;
    }
    tidy_topics(selection);
}

Selection selection_load(Store *store, Store *reference, Arena *arena, const Filter *filter) {
    Selection selection = {.arena = arena, .filter = filter, .roofs = ARENA_NEW(arena, Roofs, 1)};
    selection.roofs->arena = arena;
    Store *stores[] = {store, reference};
    Visits visits[2] = {};
    WorkloadNames workloads[2] = {};
    Candidates candidates[2] = {};
    for (size_t i = 0; i < 2; i++) {
        if (!stores[i])
            continue;
        visits[i] = survey_visits(stores[i], arena, i == 0 && filter_has_indices(filter));
        workloads[i] = survey_workloads(stores[i], arena);
        candidates[i] = subjects_find(stores[i], arena, visits[i], filter, i == 1);
    }
    filter_check(filter, arena, visits, workloads, 2);
    selection.subjects = ARENA_NEW(arena, Subject, candidates[0].count + candidates[1].count);
    for (size_t i = 0; i < 2; i++)
        if (stores[i])
            load_store(&selection, stores[i], workloads[i], candidates[i]);
    subjects_name(&selection);
    return selection;
}

Selection selection_part(const Selection *selection, size_t first, size_t count) {
    Selection part = *selection;
    part.topics = count ? selection->topics + first : nullptr;
    part.topic_count = count;
    return part;
}

Selection selection_suite(const Selection *selection, size_t first) {
    size_t end = first;
    while (end < selection->topic_count &&
           text_equal(selection->topics[end].suite, selection->topics[first].suite))
        end++;
    return selection_part(selection, first, end - first);
}

const Subject *selection_find_subject(const Selection *selection, const char *word) {
    const Subject *found = nullptr;
    size_t matches = 0;
    Text names = {};
    for (const Subject *subject = selection->subjects;
         subject && subject < selection->subjects + selection->subject_count; subject++) {
        text_add(&names, "%s'%s'", names.length ? ", " : "", subject->name);
        if (text_equal(subject->name, word) || text_equal(subject->short_name, word)) {
            text_free(&names);
            return subject;
        }
        if (filter_takes_device(subject->visit, word) || text_contains(subject->name, word)) {
            found = subject;
            matches++;
        }
    }
    const char *listed = text_finish(&names, selection->arena);
    if (matches != 1)
        fail(EXIT_USAGE, "'%s' matches %zu of the selected devices; name one of %s", word, matches, listed);
    return found;
}

const Entry *selection_featured(const Topic *topic, const Subject *subject) {
    const Entry *found = nullptr;
    for (const Entry *entry = topic->entries; entry && entry < topic->entries + topic->count; entry++)
        if (entry->subject == subject && entry->is_featured &&
            (!found || (found->absence && !entry->absence)))
            found = entry;
    return found;
}

bool selection_shows(const Selection *selection, const Subject *subject) {
    for (size_t i = 0; i < selection->topic_count; i++)
        if (selection_featured(&selection->topics[i], subject))
            return true;
    return false;
}

Roofline selection_roofline(const Selection *selection, const Entry *entry, const char *roof) {
    return survey_roofline(selection->roofs, entry->subject->store, &entry->result, roof);
}

Results selection_trials(Arena *arena, const Entry *entry) {
    return store_results(entry->subject->store, arena, (ResultScope){.problem = entry->result.problem->id});
}

void selection_note_visit(Arena *arena, EntryList *visits, const Entry *entry) {
    for (size_t i = 0; i < visits->count; i++)
        if (visits->items[i]->subject == entry->subject &&
            visits->items[i]->result.device->id == entry->result.device->id)
            return;
    *ARENA_PUSH(arena, visits->items, visits->count) = entry;
}

EntryList selection_visits(const Selection *selection) {
    EntryList visits = {};
    for (size_t subject = 0; subject < selection->subject_count; subject++) {
        for (size_t topic = 0; topic < selection->topic_count; topic++) {
            const Entry *entry = selection_featured(&selection->topics[topic], &selection->subjects[subject]);
            if (entry)
                selection_note_visit(selection->arena, &visits, entry);
        }
    }
    return visits;
}
