#include "query/device_column.h"

#include <stdlib.h>

#include "model/settings.h"
#include "store/runs.h"

typedef struct ColumnCandidate ColumnCandidate;

static int compare_record_ids(const void *left, const void *right) {
    const DeviceRun *first = *(const DeviceRun *const *)left, *second = *(const DeviceRun *const *)right;
    return (first->device > second->device) - (first->device < second->device);
}

/* Returns the device_ids in the order in which they first entered the database, which later runs never
 * change. */
static Strings device_ids_by_slot(Arena *arena, DeviceRuns device_runs) {
    const DeviceRun **sorted = ARENA_NEW(arena, const DeviceRun *, device_runs.count);
    for (size_t i = 0; i < device_runs.count; i++)
        sorted[i] = &device_runs.items[i];
    qsort(sorted, device_runs.count, sizeof(const DeviceRun *), compare_record_ids);
    Strings slots = {};
    for (size_t i = 0; i < device_runs.count; i++)
        strings_add_distinct(arena, &slots, sorted[i]->names.device_id);
    return slots;
}

/* Returns the position, from 1, of the device run's run or label among those that the filter names, or 0 if
 * it is not among them. Returns 1 if the filter names none. */
static size_t position_in_filter(const Filter *filter, const int64_t *runs, const DeviceRun *device_run) {
    for (size_t i = 0; i < filter->runs.count; i++)
        if (runs[i] == device_run->run)
            return i + 1;
    for (size_t i = 0; i < filter->labels.count; i++)
        if (text_equal(filter->labels.items[i], device_run->label))
            return filter->runs.count + i + 1;
    return !filter->runs.count && !filter->labels.count;
}

static int compare_slots(const void *left, const void *right) {
    const DeviceColumn *first = left, *second = right;
    return first->slot != second->slot ? (first->slot > second->slot) - (first->slot < second->slot)
                                       : (first->repeat > second->repeat) - (first->repeat < second->repeat);
}

static ColumnCandidate *find_or_add_candidate(Arena *arena, ColumnCandidates *candidates,
                                              DeviceColumn wanted) {
    for (ColumnCandidate *known = candidates->items; known && known < candidates->items + candidates->count;
         known++)
        if (compare_slots(&known->column, &wanted) == 0 && known->column.is_imported == wanted.is_imported)
            return known;
    ColumnCandidate *added = ARENA_PUSH(arena, candidates->items, candidates->count);
    added->column = wanted;
    return added;
}

ColumnCandidates device_column_candidates(Store *store, Arena *arena, DeviceRuns device_runs,
                                          const Filter *filter, bool is_reference) {
    int64_t *runs = ARENA_NEW(arena, int64_t, filter->runs.count);
    for (size_t i = 0; i < filter->runs.count && !is_reference; i++)
        runs[i] = store_find_run(store, arena, filter->runs.items[i])->id;
    Strings slots = device_ids_by_slot(arena, device_runs);
    ColumnCandidates found = {};
    for (const DeviceRun *device_run = device_runs.items;
         device_run && device_run < device_runs.items + device_runs.count; device_run++) {
        DeviceColumn column = {
            .store = store,
            .device_run = device_run,
            .slot = strings_add_distinct(arena, &slots, device_run->names.device_id),
            .repeat =
                is_reference ? 1 : position_in_filter(filter, runs, device_run), /* It is renumbered below. */
            .is_imported = is_reference ? !device_run->is_by_clsweep : device_run->origin == ORIGIN_IMPORTED,
            .is_reference = is_reference,
        };
        if (!column.repeat || !filter_selects_device(filter, &device_run->names))
            continue;
        DeviceRunList *list = &find_or_add_candidate(arena, &found, column)->device_runs;
        *ARENA_PUSH(arena, list->items, list->count) = device_run;
    }
    if (found.count)
        qsort(found.items, found.count, sizeof *found.items, compare_slots);
    for (size_t i = 0; i < found.count; i++) {
        const DeviceColumn *before = i ? &found.items[i - 1].column : nullptr;
        found.items[i].column.repeat =
            before && before->slot == found.items[i].column.slot ? before->repeat + 1 : 0;
    }
    return found;
}

const char *device_column_origin(const DeviceColumn *column) {
    return column->is_imported ? "imported" : column->is_reference ? "reference" : nullptr;
}

const Setting *device_column_fact(Arena *arena, const DeviceColumn *column, const char *name) {
    const Setting *fact = settings_find(settings_from_json(arena, column->device->facts), name);
    return fact && !text_equal(fact->text, "null") ? fact : nullptr;
}
