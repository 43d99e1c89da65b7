#include "query/filter.h"

#include <string.h>

#include "model/display.h"
#include "model/settings.h"
#include "store/catalog.h"
#include "store/runs.h"

typedef bool NameMatcher(const char *word, const char *suite, const char *benchmark);

Catalog filter_catalog(const Filter *filter, Store *store, Arena *arena) {
    bool has_indices = false; /* Indices take longer to read. */
    for (size_t i = 0; i < filter->devices.count; i++)
        has_indices |= selector_is_indices(filter->devices.items[i]);
    return (Catalog){store_device_runs(store, arena, has_indices), store_workloads(store, arena)};
}

bool filter_selects_device(const Filter *filter, const DeviceNames *device) {
    for (size_t i = 0; i < filter->devices.count; i++)
        if (selector_matches_device(filter->devices.items[i], device))
            return true;
    return !filter->devices.count;
}

static bool matches_any(Strings words, const Workload *workload, NameMatcher *matches) {
    for (size_t i = 0; i < words.count; i++)
        if (matches(words.items[i], workload->suite, workload->benchmark))
            return true;
    return !words.count;
}

bool filter_selects_workload(const Filter *filter, Arena *arena, const Workload *workload) {
    if (!workload->suite || !matches_any(filter->suites, workload, selector_matches_suite) ||
        !matches_any(filter->benchmarks, workload, selector_matches_benchmark))
        return false;
    for (size_t i = 0; i < filter->sizes.count; i++)
        if (!selector_matches_size(filter->sizes.items[i], settings_from_json(arena, workload->size)))
            return false;
    return true;
}

static void add_run(Arena *arena, Ids *runs, int64_t id) {
    for (size_t i = 0; i < runs->count; i++)
        if (runs->items[i] == id)
            return;
    *ARENA_PUSH(arena, runs->items, runs->count) = id;
}

Ids filter_runs(const Filter *filter, Store *store, Arena *arena, bool only_latest) {
    Ids runs = {};
    for (size_t i = 0; i < filter->runs.count; i++)
        add_run(arena, &runs, store_find_run(store, arena, filter->runs.items[i])->id);
    for (size_t i = 0; i < filter->labels.count; i++) {
        const char *label = filter->labels.items[i];
        Ids labelled = only_latest ? (Ids){(int64_t[]){store_run_of_label(store, label)}, 1}
                                   : store_runs(store, arena, (RunFilter){.label = label});
        for (size_t j = 0; j < labelled.count && labelled.items[j]; j++)
            add_run(arena, &runs, labelled.items[j]);
    }
    if (filter->runs.count || filter->labels.count)
        return runs;
    if (!only_latest)
        return store_runs(store, arena, (RunFilter){});
    add_run(arena, &runs, store_find_run(store, arena, nullptr)->id);
    return runs;
}

/* The databases that words are looked up in. */
typedef struct {
    Arena *arena;
    const Catalog *catalogs;
    size_t count;
} CatalogLookup;

[[noreturn]] static void fail_unmatched(Arena *arena, const char *what, const char *word, Strings found) {
    constexpr size_t MOST_LISTED = 20;
    if (found.count > MOST_LISTED)
        fail(EXIT_USAGE, "no stored %s matches '%s'; did you mean '%s'?", what, word,
             text_nearest(word, found.items, found.count));
    Text list = {};
    for (size_t i = 0; i < found.count; i++)
        text_add(&list, "%s%s", i ? ", " : "", found.items[i]);
    fail(EXIT_USAGE, "no stored %s matches '%s'. Found: %s.", what, word,
         found.count ? text_finish(&list, arena) : "none");
}

/* Fails unless `word` matches a stored device, or with `is_label`, a stored label. */
static void require_device_run(CatalogLookup lookup, const char *word, bool is_label) {
    Strings found = {};
    for (size_t i = 0; i < lookup.count; i++) {
        DeviceRuns all = lookup.catalogs[i].device_runs;
        for (size_t j = 0; j < all.count; j++) {
            const DeviceRun *stored = &all.items[j];
            if (is_label ? text_equal(stored->label, word) : selector_matches_device(word, &stored->names))
                return;
            if (!is_label || *stored->label)
                strings_add_distinct(lookup.arena, &found, is_label ? stored->label : stored->names.name);
        }
    }
    fail_unmatched(lookup.arena, is_label ? "label" : "device", word, found);
}

/* Returns the stored workloads that `filter` selects. */
static Workloads workloads_of(CatalogLookup lookup, const Filter *filter) {
    Workloads selected = {};
    for (size_t i = 0; i < lookup.count; i++) {
        Workloads all = lookup.catalogs[i].workloads;
        for (size_t j = 0; j < all.count; j++)
            if (filter_selects_workload(filter, lookup.arena, &all.items[j]))
                *ARENA_PUSH(lookup.arena, selected.items, selected.count) = all.items[j];
    }
    return selected;
}

static bool has_workload(Workloads all, const char *word, NameMatcher *matches) {
    for (size_t i = 0; i < all.count; i++)
        if (matches(word, all.items[i].suite, all.items[i].benchmark))
            return true;
    return false;
}

[[noreturn]] static void fail_unmatched_name(Arena *arena, Workloads all, const char *word, bool is_suite) {
    Strings found = {};
    for (size_t i = 0; i < all.count; i++)
        strings_add_distinct(arena, &found,
                             is_suite
                                 ? all.items[i].suite
                                 : arena_format(arena, "%s/%s", all.items[i].suite, all.items[i].benchmark));
    fail_unmatched(arena, is_suite ? "suite" : "benchmark", word, found);
}

static void require_size(Arena *arena, Workloads all, const char *word) {
    if (!strchr(word, '='))
        fail(EXIT_USAGE, "--size takes NAME=VALUE, such as n=2^20, not '%s'", word);
    Strings found = {};
    for (size_t i = 0; i < all.count; i++) {
        Settings size = settings_from_json(arena, all.items[i].size);
        if (selector_matches_size(word, size))
            return;
        if (size.count)
            strings_add_distinct(arena, &found, display_settings(arena, size));
    }
    fail_unmatched(arena, "size", word, found);
}

Filter filter_resolve(const Filter *filter, Arena *arena, const Catalog *catalogs, size_t count) {
    CatalogLookup lookup = {arena, catalogs, count};
    for (size_t i = 0; i < filter->devices.count; i++)
        require_device_run(lookup, filter->devices.items[i], false);
    for (size_t i = 0; i < filter->labels.count; i++)
        require_device_run(lookup, filter->labels.items[i], true);
    Workloads all = workloads_of(lookup, &(Filter){});
    for (size_t i = 0; i < filter->suites.count; i++)
        if (!has_workload(all, filter->suites.items[i], selector_matches_suite))
            fail_unmatched_name(arena, all, filter->suites.items[i], true);
    Filter resolved = *filter;
    resolved.benchmarks = (Strings){};
    for (size_t i = 0; i < filter->benchmarks.count; i++) {
        const char *word = filter->benchmarks.items[i];
        bool is_benchmark = has_workload(all, word, selector_matches_benchmark);
        if (!is_benchmark && !has_workload(all, word, selector_matches_suite))
            fail_unmatched_name(arena, all, word, false);
        *ARENA_PUSH(arena, resolved.benchmarks.items, resolved.benchmarks.count) =
            is_benchmark ? word : arena_format(arena, "%s/", word);
    }
    Filter any_size = {.suites = resolved.suites, .benchmarks = resolved.benchmarks};
    for (size_t i = 0; i < filter->sizes.count; i++)
        require_size(arena, workloads_of(lookup, &any_size), filter->sizes.items[i]);
    return resolved;
}
