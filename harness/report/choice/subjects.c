#include "report/choice/subjects.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/settings.h"

typedef struct Candidate Candidate;

static int by_first_met(const void *left, const void *right) {
    const Visit *first = *(const Visit *const *)left, *second = *(const Visit *const *)right;
    return (first->device > second->device) - (first->device < second->device);
}

/* The device_ids in the order in which the database met them, which later runs never change. */
static Strings slots_of(Arena *arena, Visits visits) {
    const Visit **sorted = ARENA_NEW(arena, const Visit *, visits.count);
    for (size_t i = 0; i < visits.count; i++)
        sorted[i] = &visits.items[i];
    qsort(sorted, visits.count, sizeof(const Visit *), by_first_met);
    Strings slots = {};
    for (size_t i = 0; i < visits.count; i++)
        filter_add_distinct(arena, &slots, sorted[i]->device_id);
    return slots;
}

static bool takes_device(const Filter *filter, const Visit *visit) {
    for (size_t i = 0; i < filter->devices.count; i++)
        if (filter_takes_device(visit, filter->devices.items[i]))
            return true;
    return !filter->devices.count;
}

/* The place of the visit's run or label among those that the filter names, from 1; 0 where it is not named.
 */
static size_t place_of(const Filter *filter, const int64_t *runs, const Visit *visit) {
    for (size_t i = 0; i < filter->runs.count; i++)
        if (runs[i] == visit->run)
            return i + 1;
    for (size_t i = 0; i < filter->labels.count; i++)
        if (text_equal(filter->labels.items[i], visit->label))
            return filter->runs.count + i + 1;
    return !filter->runs.count && !filter->labels.count;
}

static int by_slot(const void *left, const void *right) {
    const Subject *first = left, *second = right;
    return first->slot != second->slot ? (first->slot > second->slot) - (first->slot < second->slot)
                                       : (first->repeat > second->repeat) - (first->repeat < second->repeat);
}

static Candidate *candidate_for(Arena *arena, Candidates *candidates, Subject wanted) {
    for (Candidate *known = candidates->items; known && known < candidates->items + candidates->count;
         known++)
        if (by_slot(&known->subject, &wanted) == 0 && known->subject.is_imported == wanted.is_imported)
            return known;
    Candidate *added = ARENA_PUSH(arena, candidates->items, candidates->count);
    added->subject = wanted;
    return added;
}

Candidates subjects_find(Store *store, Arena *arena, Visits visits, const Filter *filter, bool is_reference) {
    int64_t *runs = ARENA_NEW(arena, int64_t, filter->runs.count);
    for (size_t i = 0; i < filter->runs.count && !is_reference; i++)
        runs[i] = store_find_run(store, arena, filter->runs.items[i])->id;
    Strings slots = slots_of(arena, visits);
    Candidates found = {};
    for (const Visit *visit = visits.items; visit && visit < visits.items + visits.count; visit++) {
        Subject subject = {
            .store = store,
            .visit = visit,
            .slot = filter_add_distinct(arena, &slots, visit->device_id),
            .repeat = is_reference ? 1 : place_of(filter, runs, visit), /* renumbered below */
            .is_imported = is_reference ? !visit->is_by_clsweep : !text_equal(visit->origin, "measured"),
            .is_reference = is_reference,
        };
        if (!subject.repeat || !takes_device(filter, visit))
            continue;
        VisitList *list = &candidate_for(arena, &found, subject)->visits;
        *ARENA_PUSH(arena, list->items, list->count) = visit;
    }
    if (found.count)
        qsort(found.items, found.count, sizeof *found.items, by_slot);
    for (size_t i = 0; i < found.count; i++) {
        const Subject *before = i ? &found.items[i - 1].subject : nullptr;
        found.items[i].subject.repeat =
            before && before->slot == found.items[i].subject.slot ? before->repeat + 1 : 0;
    }
    return found;
}

static void remove_all(char *text, const char *piece) {
    for (char *at; (at = strstr(text, piece));)
        memmove(at, at + strlen(piece), strlen(at + strlen(piece)) + 1);
}

/* PoCL puts its driver and the microarchitecture before the model. */
static char *after_pocl_prefix(char *name) {
    if (!text_starts_with(name, "pthread-") && !text_starts_with(name, "cpu-") &&
        !text_starts_with(name, "basic-"))
        return name;
    char *start = strchr(name, '-') + 1, *blank = strchr(start, ' ');
    for (char *at = start; blank && at < blank; at++)
        if (*at == '-')
            start = at + 1;
    return start;
}

char *subjects_model(Arena *arena, const char *name) {
    static const char *const marks[] = {"(R)", "(TM)", "(tm)"};
    char *model = after_pocl_prefix(arena_text(arena, name));
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        remove_all(model, marks[i]);
    return model;
}

static bool is_listed(const char *word, const char *const *list) {
    while (*list && !text_equal(*list, word))
        list++;
    return *list != nullptr;
}

char *subjects_short_name(Arena *arena, const char *name) {
    static const char *const tails[] = {" @ ", " with Radeon", " w/ ", " (LLVM", " (radeonsi"};
    static const char *const fillers[] = {"GeForce", "CPU", "Processor", nullptr};
    static const char *const vendors[] = {"NVIDIA", "Intel", "AMD", "QUALCOMM", nullptr};
    char *model = subjects_model(arena, name);
    for (size_t i = 0; i < COUNT_OF(tails); i++) {
        char *tail = strstr(model, tails[i]);
        if (tail)
            *tail = '\0';
    }
    bool has_number = strpbrk(model, "0123456789") != nullptr; /* then it needs no vendor */
    Strings words = text_split(arena, model, " \n\t");
    Text kept = {};
    for (const char **word = words.items; word < words.items + words.count; word++)
        if (!strstr(*word, "-Core") && !is_listed(*word, fillers) &&
            !(has_number && is_listed(*word, vendors)))
            text_add(&kept, "%s%s", kept.length ? " " : "", *word);
    char *short_name = text_finish(&kept, arena);
    return strlen(short_name) > 2 && isalpha((unsigned char)*short_name) ? short_name
                                                                         : arena_text(arena, name);
}

typedef enum { BY_PLATFORM, BY_HOST, BY_LABEL, BY_RUN, BY_CORES, BY_DRIVER, BY_NUMBER, TRAIT_COUNT } Trait;

static const char *short_platform(const char *platform) {
    static const char *const known[][2] = {{"Portable Computing", "PoCL"},
                                           {"Intel", "Intel"},
                                           {"NVIDIA", "NVIDIA"},
                                           {"AMD", "AMD"},
                                           {"ARM", "Arm"}};
    for (size_t i = 0; platform && i < COUNT_OF(known); i++)
        if (text_starts_with(platform, known[i][0]))
            return known[i][1];
    return platform;
}

const Setting *subjects_fact(Arena *arena, const Subject *subject, const char *name) {
    const Setting *fact = settings_find(store_settings(subject->store, arena, subject->device->facts), name);
    return fact && !text_equal(fact->text, "null") ? fact : nullptr;
}

static const char *trait_of(const Selection *selection, const Subject *subject, Trait trait) {
    Arena *arena = selection->arena;
    const Filter *filter = selection->filter;
    bool is_own = !subject->is_reference;
    const char *driver = subject->device->driver;
    const Setting *cores = trait == BY_CORES ? subjects_fact(arena, subject, "compute_units") : nullptr;
    const char *traits[TRAIT_COUNT] = {
        [BY_PLATFORM] = short_platform(subject->device->platform),
        [BY_HOST] = subject->run->host,
        [BY_LABEL] = is_own && filter->runs.count + filter->labels.count > 1 ? subject->run->label : nullptr,
        [BY_RUN] = is_own && filter->runs.count > 1
                       ? arena_format(arena, "run %lld", (long long)subject->run->id)
                       : nullptr,
        [BY_CORES] = cores ? arena_format(arena, "%s CU", cores->text) : nullptr,
        [BY_DRIVER] = driver ? arena_format(arena, "v%.*s", (int)strcspn(driver + (*driver == 'v'), " +"),
                                            driver + (*driver == 'v'))
                             : nullptr,
        [BY_NUMBER] = arena_format(arena, "no. %zu", (size_t)(subject - selection->subjects) + 1),
    };
    return traits[trait] ? traits[trait] : "";
}

const char *subjects_origin(const Subject *subject) {
    return subject->is_imported ? "imported" : subject->is_reference ? "reference" : nullptr;
}

/* Adds the trait to the names of subjects that share a name and differ in it. */
static void tell_apart(Selection *selection, Trait trait) {
    Subject *subjects = selection->subjects;
    bool *differs = ARENA_NEW(selection->arena, bool, selection->subject_count);
    for (size_t i = 0; i < selection->subject_count; i++)
        for (size_t j = 0; j < selection->subject_count; j++)
            differs[i] |= i != j && text_equal(subjects[i].short_name, subjects[j].short_name) &&
                          text_equal(subjects_origin(&subjects[i]), subjects_origin(&subjects[j])) &&
                          !text_equal(trait_of(selection, &subjects[i], trait),
                                      trait_of(selection, &subjects[j], trait));
    for (size_t i = 0; i < selection->subject_count; i++) {
        const char *text = differs[i] ? trait_of(selection, &subjects[i], trait) : "";
        if (*text)
            subjects[i].short_name = arena_format(selection->arena, "%s, %s", subjects[i].short_name, text);
    }
}

static void tag_names(Selection *selection) {
    for (Subject *subject = selection->subjects;
         subject && subject < selection->subjects + selection->subject_count; subject++)
        subject->name = subjects_origin(subject) ? arena_format(selection->arena, "%s (%s)",
                                                                subject->short_name, subjects_origin(subject))
                                                 : subject->short_name;
}

void subjects_name(Selection *selection) {
    Arena *arena = selection->arena;
    for (size_t i = 0; i < selection->subject_count; i++)
        selection->subjects[i].short_name = subjects_short_name(arena, selection->subjects[i].device->name);
    for (Trait trait = 0; trait < TRAIT_COUNT; trait++)
        tell_apart(selection, trait);
    tag_names(selection);
    for (size_t i = 0; i < selection->filter->names.count && selection->subject_count; i++) {
        const char *given = selection->filter->names.items[i],
                   *equals = *given ? strchr(given + 1, '=') : nullptr;
        if (!equals || !equals[1])
            fail(EXIT_USAGE, "--name takes DEVICE=NAME, such as 'xeon=Host CPU', not '%s'", given);
        const Subject *named =
            selection_find_subject(selection, arena_bytes(arena, given, (size_t)(equals - given)));
        selection->subjects[named - selection->subjects].short_name = equals + 1;
    }
    tag_names(selection);
}

static const char *credit_of(Arena *arena, const Entry *entry) {
    const char *source = entry->result.run->source;
    if (entry->subject->is_imported)
        return arena_format(arena, "%s, not measured here. Source: %s",
                            entry->subject->is_reference ? "imported reference figures" : "imported",
                            source ? source : "not recorded");
    return entry->subject->is_reference
               ? "reference figures that come with clsweep, measured on another machine"
               : nullptr;
}

Strings subjects_credits(Arena *arena, EntryList visits) {
    Strings credits = {}, sentences = {};
    for (size_t i = 0; i < visits.count; i++)
        if (credit_of(arena, visits.items[i]))
            filter_add_distinct(arena, &credits, credit_of(arena, visits.items[i]));
    for (size_t i = 0; i < credits.count; i++) {
        Strings names = {};
        for (size_t j = 0; j < visits.count; j++)
            if (text_equal(credits.items[i], credit_of(arena, visits.items[j])))
                filter_add_distinct(arena, &names, visits.items[j]->subject->short_name);
        Text sentence = {};
        for (size_t j = 0; j < names.count; j++)
            text_add(&sentence, "%s%s", j ? "; " : "", names.items[j]);
        text_add(&sentence, ": %s%s", credits.items[i], text_ends_with(credits.items[i], ".") ? "" : ".");
        *ARENA_PUSH(arena, sentences.items, sentences.count) = text_finish(&sentence, arena);
    }
    return sentences;
}
