#include "query/trial_times.h"

#include <stdlib.h>
#include <string.h>

#include "stats/median.h"
#include "store/samples.h"

static int compare_times(const void *left, const void *right) {
    double first = *(const double *)left, second = *(const double *)right;
    return (first > second) - (first < second);
}

Times trial_times_sorted(Store *store, Arena *arena, int64_t trial) {
    SampleSets sets = store_sample_sets(store, arena, trial);
    const char *phase = nullptr;
    for (size_t i = 0; i < sets.count; i++)
        if (!phase || strcmp(sets.items[i].phase, phase) < 0) /* "confirm" sorts before "search". */
            phase = sets.items[i].phase;
    Times times = {};
    for (size_t i = 0; i < sets.count; i++) {
        const SampleSet *set = &sets.items[i];
        if (!text_equal(set->phase, phase))
            continue;
        for (size_t j = 0; j < set->count; j++)
            if (set->times_ns[j] > 0)
                *ARENA_PUSH(arena, times.times_ns, times.count) = set->times_ns[j];
    }
    if (times.count)
        qsort(times.times_ns, times.count, sizeof *times.times_ns, compare_times);
    return times;
}

static int compare_workers(const void *left, const void *right) {
    int64_t first = ((const SampleSet *)left)->worker, second = ((const SampleSet *)right)->worker;
    return (first > second) - (first < second);
}

Times trial_times_by_worker(Store *store, Arena *arena, int64_t trial) {
    SampleSets sets = store_sample_sets(store, arena, trial);
    if (sets.count)
        qsort(sets.items, sets.count, sizeof *sets.items, compare_workers);
    Times medians = {}, times = {};
    for (size_t i = 0; i < sets.count; i++) {
        const SampleSet *set = &sets.items[i];
        if (text_equal(set->phase, "confirm"))
            for (size_t j = 0; j < set->count; j++)
                *ARENA_PUSH(arena, times.times_ns, times.count) = set->times_ns[j];
        bool is_last_of_worker = i + 1 == sets.count || set[1].worker != set->worker;
        if (is_last_of_worker && times.count) {
            *ARENA_PUSH(arena, medians.times_ns, medians.count) = median_of(times.times_ns, times.count);
            times = (Times){};
        }
    }
    return medians;
}
