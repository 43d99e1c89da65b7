#include "run/work_list.h"

#include <math.h>
#include <string.h>

#include "run/effort.h"

/* Setting up and confirming a problem takes about as long as measuring this many configurations. */
static constexpr double PROBLEM_OVERHEAD_WORK = 8;

/* Most mistakes in a benchmark's Lua functions already show at its first configuration. */
static void plan_first_config(const WorkItem *item) {
    Arena arena = {};
    Setting values[SPACE_MOST_AXES];
    space_values(&(Space){.axes = item->definition.axes, .axis_count = item->definition.axis_count}, 0,
                 values);
    Point point = {item->benchmark, item->definition.sizes[0], {values, item->definition.axis_count}};
    suite_describe_problem(item->suite, &arena, point.benchmark, point.size);
    if (!item->definition.skip && suite_allows(item->suite, point))
        suite_plan(item->suite, &arena, point, 0);
    arena_free(&arena);
}

static void add_item(const RunSpec *spec, Arena *arena, WorkList *list, WorkItem *item) {
    BenchmarkDefinition definition = item->definition =
        suite_benchmark_definition(item->suite, arena, item->benchmark, spec->sets);
    if (!item->target->file.is_builtin)
        plan_first_config(item);
    if (!item->target->file.is_builtin && !run_spec_is_scratch(spec) && !definition.skip)
        suite_reject_unused_axes(item->suite, item->benchmark, spec->sets);
    double programs = 1, configurations = 1, most = (double)effort_limits(spec->effort)->small_space;
    for (size_t i = 0; i < definition.axis_count; i++) {
        programs *= definition.axes[i].forces_build ? (double)definition.axes[i].count : 1;
        configurations *= (double)definition.axes[i].count;
    }
    item->problem_work = definition.skip ? 0 : PROBLEM_OVERHEAD_WORK + fmin(configurations, most);
    list->expected_programs += definition.skip ? 0 : programs;
    *ARENA_PUSH(arena, list->items, list->count) = *item;
}

static WorkList list_benchmarks(const RunSpec *spec, Arena *arena, const Device *device) {
    WorkList list = {.device = device};
    for (size_t i = 0; i < spec->targets.count; i++) {
        const Target *target = &spec->targets.items[i];
        Suite *suite = suite_open(&target->file, device, spec->effort);
        const SuiteContents *contents = suite_contents(suite);
        for (size_t j = 0; j < contents->count; j++)
            if (target_includes(target, contents->names[j]))
                add_item(spec, arena, &list,
                         &(WorkItem){.target = target, .suite = suite, .benchmark = contents->names[j]});
    }
    return list;
}

static void require_known_set_names(const RunSpec *spec, Arena *arena, const WorkList *lists) {
    Strings names = {};
    for (const WorkList *list = lists; list < lists + spec->devices.count; list++)
        for (size_t i = 0; i < list->count; i++)
            for (size_t j = 0; j < list->items[i].definition.names.count; j++)
                *ARENA_PUSH(arena, names.items, names.count) = list->items[i].definition.names.items[j];
    for (size_t i = 0; i < spec->sets.count; i++) {
        const char *set = spec->sets.items[i], *name = arena_bytes(arena, set, strcspn(set, "="));
        if (!text_is_among(names, name))
            fail(EXIT_USAGE, "--set %s: no chosen benchmark has a size or axis '%s'%s", set, name,
                 names.count ? arena_format(arena, "; did you mean '%s'?",
                                            text_nearest(name, names.items, names.count))
                             : "");
    }
}

WorkList *work_lists_open(const RunSpec *spec, Arena *arena) {
    WorkList *lists = ARENA_NEW(arena, WorkList, spec->devices.count);
    for (size_t i = 0; i < spec->devices.count; i++)
        lists[i] = list_benchmarks(spec, arena, &spec->devices.items[i]);
    require_known_set_names(spec, arena, lists);
    return lists;
}

double work_list_total_work(const WorkList *list) {
    double work = 0;
    for (size_t i = 0; i < list->count; i++)
        work += list->items[i].problem_work * (double)list->items[i].definition.size_count;
    return work;
}
