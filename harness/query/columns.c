#include "query/columns.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "model/settings.h"

typedef struct Candidate Candidate;

static int by_first_met(const void *left, const void *right) {
    const DeviceRun *first = *(const DeviceRun *const *)left, *second = *(const DeviceRun *const *)right;
    return (first->device > second->device) - (first->device < second->device);
}

/* The device_ids in the order in which the database met them, which later runs never change. */
static Strings slots_of(Arena *arena, DeviceRuns device_runs) {
    const DeviceRun **sorted = ARENA_NEW(arena, const DeviceRun *, device_runs.count);
    for (size_t i = 0; i < device_runs.count; i++)
        sorted[i] = &device_runs.items[i];
    qsort(sorted, device_runs.count, sizeof(const DeviceRun *), by_first_met);
    Strings slots = {};
    for (size_t i = 0; i < device_runs.count; i++)
        strings_add_distinct(arena, &slots, sorted[i]->names.device_id);
    return slots;
}

/* The place of the visit's run or label among those that the filter names, from 1; 0 where it is not named.
 */
static size_t place_of(const Filter *filter, const int64_t *runs, const DeviceRun *device_run) {
    for (size_t i = 0; i < filter->runs.count; i++)
        if (runs[i] == device_run->run)
            return i + 1;
    for (size_t i = 0; i < filter->labels.count; i++)
        if (text_equal(filter->labels.items[i], device_run->label))
            return filter->runs.count + i + 1;
    return !filter->runs.count && !filter->labels.count;
}

static int by_slot(const void *left, const void *right) {
    const DeviceColumn *first = left, *second = right;
    return first->slot != second->slot ? (first->slot > second->slot) - (first->slot < second->slot)
                                       : (first->repeat > second->repeat) - (first->repeat < second->repeat);
}

static Candidate *candidate_for(Arena *arena, Candidates *candidates, DeviceColumn wanted) {
    for (Candidate *known = candidates->items; known && known < candidates->items + candidates->count;
         known++)
        if (by_slot(&known->column, &wanted) == 0 && known->column.is_imported == wanted.is_imported)
            return known;
    Candidate *added = ARENA_PUSH(arena, candidates->items, candidates->count);
    added->column = wanted;
    return added;
}

Candidates columns_find(Store *store, Arena *arena, DeviceRuns device_runs, const Filter *filter,
                        bool is_reference) {
    int64_t *runs = ARENA_NEW(arena, int64_t, filter->runs.count);
    for (size_t i = 0; i < filter->runs.count && !is_reference; i++)
        runs[i] = store_find_run(store, arena, filter->runs.items[i])->id;
    Strings slots = slots_of(arena, device_runs);
    Candidates found = {};
    for (const DeviceRun *device_run = device_runs.items;
         device_run && device_run < device_runs.items + device_runs.count; device_run++) {
        DeviceColumn column = {
            .store = store,
            .device_run = device_run,
            .slot = strings_add_distinct(arena, &slots, device_run->names.device_id),
            .repeat = is_reference ? 1 : place_of(filter, runs, device_run), /* renumbered below */
            .is_imported = is_reference ? !device_run->is_by_clsweep : device_run->origin == ORIGIN_IMPORTED,
            .is_reference = is_reference,
        };
        if (!column.repeat || !filter_takes_device(filter, &device_run->names))
            continue;
        DeviceRunList *list = &candidate_for(arena, &found, column)->device_runs;
        *ARENA_PUSH(arena, list->items, list->count) = device_run;
    }
    if (found.count)
        qsort(found.items, found.count, sizeof *found.items, by_slot);
    for (size_t i = 0; i < found.count; i++) {
        const DeviceColumn *before = i ? &found.items[i - 1].column : nullptr;
        found.items[i].column.repeat =
            before && before->slot == found.items[i].column.slot ? before->repeat + 1 : 0;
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

char *columns_model(Arena *arena, const char *name) {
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

char *columns_short_name(Arena *arena, const char *name) {
    static const char *const tails[] = {" @ ", " with Radeon", " w/ ", " (LLVM", " (radeonsi"};
    static const char *const fillers[] = {"GeForce", "CPU", "Processor", nullptr};
    static const char *const vendors[] = {"NVIDIA", "Intel", "AMD", "QUALCOMM", nullptr};
    char *model = columns_model(arena, name);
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

const Setting *columns_fact(Arena *arena, const DeviceColumn *column, const char *name) {
    const Setting *fact = settings_find(settings_from_json(arena, column->device->facts), name);
    return fact && !text_equal(fact->text, "null") ? fact : nullptr;
}

static const char *trait_of(const Selection *selection, const DeviceColumn *column, Trait trait) {
    Arena *arena = selection->arena;
    const Filter *filter = selection->filter;
    bool is_own = !column->is_reference;
    const char *driver = column->device->driver;
    const Setting *cores = trait == BY_CORES ? columns_fact(arena, column, "compute_units") : nullptr;
    const char *traits[TRAIT_COUNT] = {
        [BY_PLATFORM] = short_platform(column->device->platform),
        [BY_HOST] = column->run->host,
        [BY_LABEL] = is_own && filter->runs.count + filter->labels.count > 1 ? column->run->label : nullptr,
        [BY_RUN] = is_own && filter->runs.count > 1
                       ? arena_format(arena, "run %lld", (long long)column->run->id)
                       : nullptr,
        [BY_CORES] = cores ? arena_format(arena, "%s CU", cores->text) : nullptr,
        [BY_DRIVER] = driver ? arena_format(arena, "v%.*s", (int)strcspn(driver + (*driver == 'v'), " +"),
                                            driver + (*driver == 'v'))
                             : nullptr,
        [BY_NUMBER] = arena_format(arena, "no. %zu", (size_t)(column - selection->columns) + 1),
    };
    return traits[trait] ? traits[trait] : "";
}

const char *columns_origin(const DeviceColumn *column) {
    return column->is_imported ? "imported" : column->is_reference ? "reference" : nullptr;
}

/* Adds the trait to the names of subjects that share a name and differ in it. */
static void tell_apart(Selection *selection, Trait trait) {
    DeviceColumn *columns = selection->columns;
    bool *differs = ARENA_NEW(selection->arena, bool, selection->column_count);
    for (size_t i = 0; i < selection->column_count; i++)
        for (size_t j = 0; j < selection->column_count; j++)
            differs[i] |=
                i != j && text_equal(columns[i].short_name, columns[j].short_name) &&
                text_equal(columns_origin(&columns[i]), columns_origin(&columns[j])) &&
                !text_equal(trait_of(selection, &columns[i], trait), trait_of(selection, &columns[j], trait));
    for (size_t i = 0; i < selection->column_count; i++) {
        const char *text = differs[i] ? trait_of(selection, &columns[i], trait) : "";
        if (*text)
            columns[i].short_name = arena_format(selection->arena, "%s, %s", columns[i].short_name, text);
    }
}

static void tag_names(Selection *selection) {
    for (DeviceColumn *column = selection->columns;
         column && column < selection->columns + selection->column_count; column++)
        column->name = columns_origin(column) ? arena_format(selection->arena, "%s (%s)", column->short_name,
                                                             columns_origin(column))
                                              : column->short_name;
}

void columns_name(Selection *selection) {
    Arena *arena = selection->arena;
    for (size_t i = 0; i < selection->column_count; i++)
        selection->columns[i].short_name = columns_short_name(arena, selection->columns[i].device->name);
    for (Trait trait = 0; trait < TRAIT_COUNT; trait++)
        tell_apart(selection, trait);
    tag_names(selection);
    for (size_t i = 0; i < selection->filter->names.count && selection->column_count; i++) {
        const char *given = selection->filter->names.items[i],
                   *equals = *given ? strchr(given + 1, '=') : nullptr;
        if (!equals || !equals[1])
            fail(EXIT_USAGE, "--name takes DEVICE=NAME, such as 'xeon=Host CPU', not '%s'", given);
        const DeviceColumn *named =
            selection_find_column(selection, arena_bytes(arena, given, (size_t)(equals - given)));
        selection->columns[named - selection->columns].short_name = equals + 1;
    }
    tag_names(selection);
}

static const char *credit_of(Arena *arena, const SelectedResult *entry) {
    const char *source = entry->result.run->source;
    if (entry->column->is_imported)
        return arena_format(arena, "%s, not measured here. Source: %s",
                            entry->column->is_reference ? "imported reference figures" : "imported",
                            source ? source : "not recorded");
    return entry->column->is_reference
               ? "reference figures that come with clsweep, measured on another machine"
               : nullptr;
}

Strings columns_credits(Arena *arena, SelectedResults device_runs) {
    Strings credits = {}, sentences = {};
    for (size_t i = 0; i < device_runs.count; i++)
        if (credit_of(arena, device_runs.items[i]))
            strings_add_distinct(arena, &credits, credit_of(arena, device_runs.items[i]));
    for (size_t i = 0; i < credits.count; i++) {
        Strings names = {};
        for (size_t j = 0; j < device_runs.count; j++)
            if (text_equal(credits.items[i], credit_of(arena, device_runs.items[j])))
                strings_add_distinct(arena, &names, device_runs.items[j]->column->short_name);
        Text sentence = {};
        for (size_t j = 0; j < names.count; j++)
            text_add(&sentence, "%s%s", j ? "; " : "", names.items[j]);
        text_add(&sentence, ": %s%s", credits.items[i], text_ends_with(credits.items[i], ".") ? "" : ".");
        *ARENA_PUSH(arena, sentences.items, sentences.count) = text_finish(&sentence, arena);
    }
    return sentences;
}
