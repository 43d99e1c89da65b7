#include "query/selection.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "model/display.h"
#include "model/doubts.h"
#include "model/settings.h"
#include "query/column_names.h"
#include "store/catalog.h"
#include "store/results.h"

/* The state of loading a selection from one database. */
typedef struct {
    Selection *selection;
    Store *store;
    Workloads workloads;
    size_t *group_of; /* Indexed by workload id: its benchmark group's position + 1, or 0 if not selected. */
    const DeviceColumn *column;
    const DeviceRun *device_run;
    const DeviceRun **sources; /* For each benchmark group, the device run that supplies it to `column`. */
    size_t sourced_count;
} SelectionLoader;

/* Returns the position + 1 of the workload's benchmark group, or 0 if it has none and none may be added. */
static size_t find_group(Selection *selection, const Workload *workload, bool may_add) {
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

/* Returns the trial that best shows why a problem has no winner, and sets `absence` to the reason. */
static Result typical_trial(Results trials, const char **absence) {
    const Result *typical = trials.rows;
    for (const Result *row = trials.rows; row < trials.rows + trials.count; row++)
        if (typical->trial.status == STATUS_SKIPPED || status_has_time(row->trial.status))
            typical = row;
    *absence = status_has_time(typical->trial.status) ? "unfinished" : status_name(typical->trial.status);
    return *typical;
}

/* Adds the problem to the current column, unless a preferred device run has already supplied its benchmark.
 */
static void select_problem(void *context, int64_t problem, size_t workload) {
    SelectionLoader *loader = context;
    if (workload >= loader->workloads.count || !loader->group_of[workload])
        return;
    size_t position = loader->group_of[workload] - 1;
    if (loader->sources[position] && loader->sources[position] != loader->device_run)
        return;
    Arena *arena = loader->selection->arena;
    Results winners =
        store_results(loader->store, arena, (ResultScope){.problem = problem, .only_winners = true});
    Results trials =
        winners.count ? winners : store_results(loader->store, arena, (ResultScope){.problem = problem});
    if (!trials.count)
        return;
    SelectedResult selected = {.column = loader->column, .result = *trials.rows};
    if (!winners.count)
        selected.result = typical_trial(trials, &selected.absence);
    selected.rate =
        metric_of(loader->selection->filter->metric, selected.result.problem, &selected.result.trial);
    if (!selected.absence && !(selected.rate.value > 0 && isfinite(selected.rate.value)))
        selected.absence = loader->selection->filter->metric ? "no value" : "no rate";
    if (selected.absence)
        selected.rate.value = selected.rate.low = selected.rate.high = NAN;
    selected.doubts = selected.absence ? (Settings){} : doubts_of(arena, &selected.result);
    selected.size = settings_from_json(arena, selected.result.problem->size);
    selected.size_text = selection_size_text(arena, selected.size);
    selected.is_featured = selected.result.problem->is_featured || loader->selection->filter->sizes.count;
    loader->sourced_count += !loader->sources[position];
    loader->sources[position] = loader->device_run;
    BenchmarkGroup *group = &loader->selection->benchmark_groups[position];
    *ARENA_PUSH(arena, group->results, group->count) = selected;
}

/* Where a run featured no size, as in imported figures, all its sizes are shown. */
static void feature_all_if_none(BenchmarkGroup *group, const DeviceColumn *column) {
    if (selection_featured(group, column))
        return;
    for (size_t i = 0; i < group->count; i++)
        group->results[i].is_featured |= group->results[i].column == column;
}

static void load_column(SelectionLoader *loader, DeviceColumn *column, DeviceRunList device_runs) {
    Selection *selection = loader->selection;
    loader->column = column;
    column->run_count = device_runs.count;
    loader->sources = ARENA_NEW(selection->arena, const DeviceRun *, selection->benchmark_count);
    loader->sourced_count = 0;
    for (size_t i = 0; i < device_runs.count && loader->sourced_count < selection->benchmark_count; i++) {
        loader->device_run = device_runs.items[i];
        store_each_problem(loader->store, loader->device_run->device, select_problem, loader);
    }
    for (size_t i = 0; i < selection->benchmark_count; i++) {
        feature_all_if_none(&selection->benchmark_groups[i], column);
        const SelectedResult *selected = selection_featured(&selection->benchmark_groups[i], column);
        if (selected &&
            (!column->run || strcmp(selected->result.run->started_at, column->run->started_at) > 0)) {
            column->run = selected->result.run;
            column->device = selected->result.device;
        }
    }
}

/* Drops the benchmark groups without results, and makes the groups of each suite adjacent. */
static void compact_groups(Selection *selection) {
    BenchmarkGroup *groups = selection->benchmark_groups, *kept = nullptr;
    size_t count = 0;
    for (size_t first = 0; first < selection->benchmark_count; first++) {
        for (size_t i = first; i < selection->benchmark_count; i++) {
            if (groups[i].count && text_equal(groups[i].suite, groups[first].suite)) {
                *ARENA_PUSH(selection->arena, kept, count) = groups[i];
                groups[i].count = 0;
            }
        }
    }
    selection->benchmark_groups = kept;
    selection->benchmark_count = count;
}

static void load_store(Selection *selection, Store *store, Workloads workloads, ColumnCandidates candidates) {
    SelectionLoader loader = {.selection = selection, .store = store, .workloads = workloads};
    bool may_add_groups = !selection->benchmark_count;
    loader.group_of = ARENA_NEW(selection->arena, size_t, workloads.count);
    for (size_t i = 0; i < workloads.count; i++)
        if (filter_selects_workload(selection->filter, selection->arena, &workloads.items[i]))
            loader.group_of[i] = find_group(selection, &workloads.items[i], may_add_groups);
    for (size_t i = 0; i < candidates.count; i++) {
        DeviceColumn *column = &selection->columns[selection->column_count];
        *column = candidates.items[i].column;
        load_column(&loader, column, candidates.items[i].device_runs);
        selection->column_count += column->run != nullptr;
    }
    compact_groups(selection);
}

Selection selection_load(Store *store, Store *reference, Arena *arena, const Filter *filter) {
    Selection selection = {.arena = arena, .filter = filter, .roofs = ARENA_NEW(arena, Roofs, 1)};
    selection.roofs->arena = arena;
    Store *stores[] = {store, reference};
    Catalog catalogs[2] = {};
    ColumnCandidates candidates[2] = {};
    for (size_t i = 0; i < 2; i++) {
        if (!stores[i])
            continue;
        /* The indices of a reference's devices are those of another machine. */
        catalogs[i] = filter_catalog(stores[i] == store ? filter : &(Filter){}, stores[i], arena);
        candidates[i] = device_column_candidates(stores[i], arena, catalogs[i].device_runs, filter, i == 1);
    }
    Filter *resolved = ARENA_NEW(arena, Filter, 1);
    *resolved = filter_resolve(filter, arena, catalogs, 2);
    selection.filter = resolved;
    selection.columns = ARENA_NEW(arena, DeviceColumn, candidates[0].count + candidates[1].count);
    for (size_t i = 0; i < 2; i++)
        if (stores[i])
            load_store(&selection, stores[i], catalogs[i].workloads, candidates[i]);
    column_names_assign(arena, selection.filter, selection.columns, selection.column_count);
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
    return &selection->columns[column_names_find(selection->arena, selection->columns,
                                                 selection->column_count, word)];
}

const SelectedResult *selection_featured(const BenchmarkGroup *group, const DeviceColumn *column) {
    const SelectedResult *found = nullptr;
    for (const SelectedResult *selected = group->results;
         selected && selected < group->results + group->count; selected++)
        if (selected->column == column && selected->is_featured &&
            (!found || (found->absence && !selected->absence)))
            found = selected;
    return found;
}

bool selection_shows(const Selection *selection, const DeviceColumn *column) {
    for (size_t i = 0; i < selection->benchmark_count; i++)
        if (selection_featured(&selection->benchmark_groups[i], column))
            return true;
    return false;
}

Roofline selection_roofline(const Selection *selection, const SelectedResult *selected, const char *roof) {
    return roofs_roofline(selection->roofs, selected->column->store, &selected->result, roof);
}

Results selection_trials(Arena *arena, const SelectedResult *selected) {
    return store_results(selected->column->store, arena,
                         (ResultScope){.problem = selected->result.problem->id});
}

void selection_add_device_run(Arena *arena, SelectedResults *device_runs, const SelectedResult *selected) {
    for (size_t i = 0; i < device_runs->count; i++)
        if (device_runs->items[i]->column == selected->column &&
            device_runs->items[i]->result.device->id == selected->result.device->id)
            return;
    *ARENA_PUSH(arena, device_runs->items, device_runs->count) = selected;
}

SelectedResults selection_device_runs(const Selection *selection) {
    SelectedResults device_runs = {};
    for (size_t column = 0; column < selection->column_count; column++) {
        for (size_t i = 0; i < selection->benchmark_count; i++) {
            const SelectedResult *selected =
                selection_featured(&selection->benchmark_groups[i], &selection->columns[column]);
            if (selected)
                selection_add_device_run(selection->arena, &device_runs, selected);
        }
    }
    return device_runs;
}

void selection_require_metric(const Selection *selection) {
    if (!selection->filter->metric || !selection->benchmark_count)
        return;
    for (size_t i = 0; i < selection->benchmark_count; i++)
        for (size_t j = 0; j < selection->benchmark_groups[i].count; j++)
            if (!selection->benchmark_groups[i].results[j].absence)
                return;
    fail(EXIT_USAGE, "none of the selected results has the metric %s", selection->filter->metric);
}
