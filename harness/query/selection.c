#include "query/selection.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "model/display.h"
#include "model/doubts.h"
#include "model/settings.h"
#include "query/columns.h"
#include "query/filter.h"

/* One pass over one database. */
typedef struct {
    Selection *selection;
    Store *store;
    WorkloadNames workloads;
    size_t *topic_of; /* by workload: the topic's index + 1, or 0 where it is not selected */
    const DeviceColumn *column;
    const DeviceRun *device_run;
    const DeviceRun **owners; /* by topic: the visit that the subject takes it from */
    size_t owned_count;
} Walk;

static size_t find_topic(Selection *selection, const WorkloadName *workload, bool may_add) {
    for (size_t i = selection->benchmark_count; i-- > 0;)
        if (text_equal(selection->benchmark_groups[i].benchmark, workload->benchmark) &&
            text_equal(selection->benchmark_groups[i].suite, workload->suite))
            return i + 1;
    if (!may_add)
        return 0;
    *ARENA_PUSH(selection->arena, selection->benchmark_groups, selection->benchmark_count) = (BenchmarkGroup){
        .suite = workload->suite,
        .benchmark = workload->benchmark,
        .name = arena_format(selection->arena, "%s%s%s", workload->suite, *workload->suite ? "/" : "",
                             workload->benchmark),
    };
    return selection->benchmark_count;
}

const char *selection_size_text(Arena *arena, Settings size) {
    const Setting *width = settings_find(size, "width"), *height = settings_find(size, "height");
    Text text = {};
    if (width && height)
        text_add(&text, "%s×%s", width->text, height->text);
    const char *before = text.length ? " " : "";
    for (Setting *setting = size.items; setting && setting < size.items + size.count; setting++) {
        const char *alone = display_settings(arena, (Settings){setting, 1});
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
    size_t benchmark_group = workload < walk->workloads.count ? walk->topic_of[workload] : 0;
    if (!benchmark_group-- ||
        (walk->owners[benchmark_group] && walk->owners[benchmark_group] != walk->device_run))
        return;
    Arena *arena = walk->selection->arena;
    Results winners =
        store_results(walk->store, arena, (ResultScope){.problem = problem, .only_winners = true});
    Results trials =
        winners.count ? winners : store_results(walk->store, arena, (ResultScope){.problem = problem});
    if (!trials.count)
        return;
    SelectedResult entry = {.column = walk->column, .result = *trials.rows};
    if (!winners.count)
        entry.result = telling_trial(trials, &entry.absence);
    entry.rate = rate_of(entry.result.problem, &entry.result.trial);
    if (!entry.absence && !(entry.rate.value > 0 && isfinite(entry.rate.value)))
        entry.absence = "no rate";
    if (entry.absence)
        entry.rate.value = entry.rate.low = entry.rate.high = NAN;
    entry.doubts = entry.absence ? (Settings){} : doubts_of(arena, &entry.result);
    entry.size = settings_from_json(arena, entry.result.problem->size);
    entry.size_text = selection_size_text(arena, entry.size);
    entry.is_featured = entry.result.problem->is_featured || walk->selection->filter->sizes.count;
    walk->owned_count += !walk->owners[benchmark_group];
    walk->owners[benchmark_group] = walk->device_run;
    BenchmarkGroup *taker = &walk->selection->benchmark_groups[benchmark_group];
    *ARENA_PUSH(arena, taker->entries, taker->count) = entry;
}

/* Where a run featured no size, as in imported figures, all its sizes are shown. */
static void feature_some(BenchmarkGroup *benchmark_group, const DeviceColumn *column) {
    if (selection_featured(benchmark_group, column))
        return;
    for (size_t i = 0; i < benchmark_group->count; i++)
        benchmark_group->entries[i].is_featured |= benchmark_group->entries[i].column == column;
}

static void load_subject(Walk *walk, DeviceColumn *column, DeviceRunList device_runs) {
    Selection *selection = walk->selection;
    walk->column = column;
    column->run_count = device_runs.count;
    walk->owners = ARENA_NEW(selection->arena, const DeviceRun *, selection->benchmark_count);
    walk->owned_count = 0;
    for (size_t i = 0; i < device_runs.count && walk->owned_count < selection->benchmark_count; i++) {
        walk->device_run = device_runs.items[i];
        survey_problems(walk->store, walk->device_run, take_problem, walk);
    }
    for (size_t i = 0; i < selection->benchmark_count; i++) {
        feature_some(&selection->benchmark_groups[i], column);
        const SelectedResult *entry = selection_featured(&selection->benchmark_groups[i], column);
        if (entry && (!column->run || strcmp(entry->result.run->started_at, column->run->started_at) > 0)) {
            column->run = entry->result.run;
            column->device = entry->result.device;
        }
    }
}

/* Drops the topics without results, and brings each suite's together. */
static void tidy_topics(Selection *selection) {
    BenchmarkGroup *benchmark_groups = selection->benchmark_groups, *kept = nullptr;
    size_t count = 0;
    for (size_t first = 0; first < selection->benchmark_count; first++) {
        for (size_t i = first; i < selection->benchmark_count; i++) {
            if (benchmark_groups[i].count &&
                text_equal(benchmark_groups[i].suite, benchmark_groups[first].suite)) {
                *ARENA_PUSH(selection->arena, kept, count) = benchmark_groups[i];
                benchmark_groups[i].count = 0;
            }
        }
    }
    selection->benchmark_groups = kept;
    selection->benchmark_count = count;
}

static void load_store(Selection *selection, Store *store, WorkloadNames workloads, Candidates candidates) {
    Walk walk = {.selection = selection, .store = store, .workloads = workloads};
    bool adds_topics = !selection->benchmark_count;
    walk.topic_of = ARENA_NEW(selection->arena, size_t, workloads.count);
    for (size_t i = 0; i < workloads.count; i++)
        if (filter_takes_workload(selection->filter, selection->arena, &workloads.items[i]))
            walk.topic_of[i] = find_topic(selection, &workloads.items[i], adds_topics);
    for (size_t i = 0; i < candidates.count; i++) {
        DeviceColumn *column = &selection->columns[selection->column_count];
        *column = candidates.items[i].column;
        load_subject(&walk, column, candidates.items[i].device_runs);
        selection->column_count += column->run != nullptr;
    }
    tidy_topics(selection);
}

Selection selection_load(Store *store, Store *reference, Arena *arena, const Filter *filter) {
    Selection selection = {.arena = arena, .filter = filter, .roofs = ARENA_NEW(arena, Roofs, 1)};
    selection.roofs->arena = arena;
    Store *stores[] = {store, reference};
    Catalog catalogs[2] = {};
    Candidates candidates[2] = {};
    for (size_t i = 0; i < 2; i++) {
        if (!stores[i])
            continue;
        /* The indices of a reference's devices are those of another machine. */
        catalogs[i] = filter_catalog(stores[i] == store ? filter : &(Filter){}, stores[i], arena);
        candidates[i] = columns_find(stores[i], arena, catalogs[i].device_runs, filter, i == 1);
    }
    Filter *resolved = ARENA_NEW(arena, Filter, 1);
    *resolved = filter_resolve(filter, arena, catalogs, 2);
    selection.filter = resolved;
    selection.columns = ARENA_NEW(arena, DeviceColumn, candidates[0].count + candidates[1].count);
    for (size_t i = 0; i < 2; i++)
        if (stores[i])
            load_store(&selection, stores[i], catalogs[i].workloads, candidates[i]);
    columns_name(&selection);
    return selection;
}

Selection selection_part(const Selection *selection, size_t first, size_t count) {
    Selection part = *selection;
    part.benchmark_groups = count ? selection->benchmark_groups + first : nullptr;
    part.benchmark_count = count;
    return part;
}

Selection selection_suite(const Selection *selection, size_t first) {
    size_t end = first;
    while (end < selection->benchmark_count &&
           text_equal(selection->benchmark_groups[end].suite, selection->benchmark_groups[first].suite))
        end++;
    return selection_part(selection, first, end - first);
}

const DeviceColumn *selection_find_column(const Selection *selection, const char *word) {
    const DeviceColumn *found = nullptr;
    size_t matches = 0;
    Text names = {};
    for (const DeviceColumn *column = selection->columns;
         column && column < selection->columns + selection->column_count; column++) {
        text_add(&names, "%s'%s'", names.length ? ", " : "", column->name);
        if (text_equal(column->name, word) || text_equal(column->short_name, word)) {
            text_free(&names);
            return column;
        }
        if (selector_matches_device(word, &column->device_run->names) || text_contains(column->name, word)) {
            found = column;
            matches++;
        }
    }
    const char *listed = text_finish(&names, selection->arena);
    if (matches != 1)
        fail(EXIT_USAGE, "'%s' matches %zu of the selected devices; name one of %s", word, matches, listed);
    return found;
}

const SelectedResult *selection_featured(const BenchmarkGroup *benchmark_group, const DeviceColumn *column) {
    const SelectedResult *found = nullptr;
    for (const SelectedResult *entry = benchmark_group->entries;
         entry && entry < benchmark_group->entries + benchmark_group->count; entry++)
        if (entry->column == column && entry->is_featured && (!found || (found->absence && !entry->absence)))
            found = entry;
    return found;
}

bool selection_shows(const Selection *selection, const DeviceColumn *column) {
    for (size_t i = 0; i < selection->benchmark_count; i++)
        if (selection_featured(&selection->benchmark_groups[i], column))
            return true;
    return false;
}

Roofline selection_roofline(const Selection *selection, const SelectedResult *entry, const char *roof) {
    return roofs_roofline(selection->roofs, entry->column->store, &entry->result, roof);
}

Results selection_trials(Arena *arena, const SelectedResult *entry) {
    return store_results(entry->column->store, arena, (ResultScope){.problem = entry->result.problem->id});
}

void selection_note_device_run(Arena *arena, SelectedResults *device_runs, const SelectedResult *entry) {
    for (size_t i = 0; i < device_runs->count; i++)
        if (device_runs->items[i]->column == entry->column &&
            device_runs->items[i]->result.device->id == entry->result.device->id)
            return;
    *ARENA_PUSH(arena, device_runs->items, device_runs->count) = entry;
}

SelectedResults selection_device_runs(const Selection *selection) {
    SelectedResults device_runs = {};
    for (size_t column = 0; column < selection->column_count; column++) {
        for (size_t benchmark_group = 0; benchmark_group < selection->benchmark_count; benchmark_group++) {
            const SelectedResult *entry = selection_featured(&selection->benchmark_groups[benchmark_group],
                                                             &selection->columns[column]);
            if (entry)
                selection_note_device_run(selection->arena, &device_runs, entry);
        }
    }
    return device_runs;
}
