#include "report/choice/filter.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

size_t filter_add_distinct(Arena *arena, Strings *list, const char *string) {
    for (size_t i = 0; i < list->count; i++)
        if (text_equal(list->items[i], string))
            return i;
    *ARENA_PUSH(arena, list->items, list->count) = string;
    return list->count - 1;
}

static bool is_indices(const char *word) {
    return strchr(word, ':') && !word[strspn(word, "0123456789:")];
}

bool filter_has_indices(const Filter *filter) {
    for (size_t i = 0; i < filter->devices.count; i++)
        if (is_indices(filter->devices.items[i]))
            return true;
    return false;
}

bool filter_takes_device(const Visit *visit, const char *word) {
    if (is_indices(word))
        return text_equal(word, visit->indices);
    if (strcasecmp(word, "pocl") == 0 && text_equal(visit->platform, "Portable Computing Language"))
        return true;
    if (strcasecmp(word, "cpu") == 0 || strcasecmp(word, "gpu") == 0)
        return visit->type && strcasecmp(word, visit->type) == 0;
    return strcasecmp(word, "all") == 0 || text_equal(word, visit->device_id) ||
           text_contains(visit->name, word) || (visit->platform && text_contains(visit->platform, word));
}

static bool is_suite(const WorkloadName *workload, const char *word) {
    return strcasecmp(workload->suite, word) == 0;
}

static bool is_benchmark(const WorkloadName *workload, const char *word) {
    size_t length = strlen(workload->suite);
    bool has_suite = strncasecmp(word, workload->suite, length) == 0 && word[length] == '/';
    return strcasecmp(workload->benchmark, word) == 0 ||
           (has_suite && strcasecmp(workload->benchmark, word + length + 1) == 0);
}

static bool any_word(Strings words, const WorkloadName *workload,
                     bool (*matches)(const WorkloadName *, const char *)) {
    for (size_t i = 0; i < words.count; i++)
        if (matches(workload, words.items[i]))
            return true;
    return !words.count;
}

/* `wanted` is NAME=VALUE, where a number may be written 2^20. */
static bool has_setting(Settings size, const char *wanted) {
    for (const Setting *setting = size.items; setting && setting < size.items + size.count; setting++) {
        size_t length = strlen(setting->name);
        if (strncmp(wanted, setting->name, length) != 0 || wanted[length] != '=')
            continue;
        const char *value = wanted + length + 1;
        char *end;
        double number = strtod(value, &end);
        return text_equal(value, setting->text) || (!*end && number == setting->number) ||
               (text_power(value) > 0 && text_power(value) == setting->number);
    }
    return false;
}

bool filter_takes_workload(const Filter *filter, Store *store, Arena *arena, const WorkloadName *workload) {
    if (!workload->suite || !any_word(filter->suites, workload, is_suite) ||
        !any_word(filter->benchmarks, workload, is_benchmark))
        return false;
    for (size_t i = 0; i < filter->sizes.count; i++)
        if (!has_setting(store_settings(store, arena, workload->size), filter->sizes.items[i]))
            return false;
    return true;
}

[[noreturn]] static void refuse(Arena *arena, const char *what, const char *word, Strings found) {
    enum { MOST_LISTED = 20 };
    if (found.count > MOST_LISTED)
        fail(EXIT_USAGE, "no stored %s matches '%s'; did you mean '%s'?", what, word,
             text_nearest(word, found.items, found.count));
    Text list = {};
    for (size_t i = 0; i < found.count; i++)
        text_add(&list, "%s%s", i ? ", " : "", found.items[i]);
    fail(EXIT_USAGE, "no stored %s matches '%s'. Found: %s.", what, word,
         found.count ? text_finish(&list, arena) : "none");
}

static void check_visit_word(Arena *arena, const Visits *visits, size_t count, const char *word,
                             bool is_label) {
    Strings found = {};
    for (const Visits *all = visits; all && all < visits + count; all++) {
        for (const Visit *visit = all->items; visit && visit < all->items + all->count; visit++) {
            if (is_label ? text_equal(visit->label, word) : filter_takes_device(visit, word))
                return;
            if (!is_label || *visit->label)
                filter_add_distinct(arena, &found, is_label ? visit->label : visit->name);
        }
    }
    refuse(arena, is_label ? "label" : "device", word, found);
}

static void check_workload_word(Arena *arena, const WorkloadNames *workloads, size_t count, const char *word,
                                bool of_suite) {
    Strings found = {};
    for (const WorkloadNames *all = workloads; all && all < workloads + count; all++) {
        for (const WorkloadName *workload = all->items; workload && workload < all->items + all->count;
             workload++) {
            if (!workload->suite)
                continue;
            if (of_suite ? is_suite(workload, word) : is_benchmark(workload, word))
                return;
            filter_add_distinct(arena, &found,
                                of_suite
                                    ? workload->suite
                                    : arena_format(arena, "%s/%s", workload->suite, workload->benchmark));
        }
    }
    refuse(arena, of_suite ? "suite" : "benchmark", word, found);
}

void filter_check(const Filter *filter, Arena *arena, const Visits *visits, const WorkloadNames *workloads,
                  size_t count) {
    for (size_t i = 0; i < filter->devices.count; i++)
        check_visit_word(arena, visits, count, filter->devices.items[i], false);
    for (size_t i = 0; i < filter->labels.count; i++)
        check_visit_word(arena, visits, count, filter->labels.items[i], true);
    for (size_t i = 0; i < filter->suites.count; i++)
        check_workload_word(arena, workloads, count, filter->suites.items[i], true);
    for (size_t i = 0; i < filter->benchmarks.count; i++)
        check_workload_word(arena, workloads, count, filter->benchmarks.items[i], false);
    for (size_t i = 0; i < filter->sizes.count; i++)
        if (!strchr(filter->sizes.items[i], '='))
            fail(EXIT_USAGE, "--size takes NAME=VALUE, such as n=2^20, not '%s'", filter->sizes.items[i]);
}
