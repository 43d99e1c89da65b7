#include "remote/input_files.h"

#include <math.h>
#include <sys/stat.h>

#include "model/settings.h"
#include "search/search.h"
#include "suite/locate.h"

static constexpr size_t MOST_CONFIGURATIONS = 4096;
static constexpr size_t BATCH_SIZE = 256;

static struct {
    Arena *arena;
    Strings located;
} recording;

typedef struct {
    Suite *suite;
    Point point;
    Space space;
    Setting values[SPACE_MOST_AXES]; /* of the point's configuration */
} PlannedProblem;

static void record_path(void *, const char *path) {
    size_t known = recording.located.count,
           place = strings_add_distinct(recording.arena, &recording.located, path);
    if (place == known)
        recording.located.items[place] = arena_text(recording.arena, path);
}

void input_files_begin(Arena *arena) {
    recording.arena = arena;
    recording.located = (Strings){};
    locate_watch(record_path, nullptr);
}

void input_files_end(Strings *paths) {
    locate_watch(nullptr, nullptr);
    struct stat status;
    for (size_t i = 0; i < recording.located.count; i++)
        if (stat(recording.located.items[i], &status) == 0 &&
            (S_ISREG(status.st_mode) || S_ISDIR(status.st_mode)))
            *ARENA_PUSH(recording.arena, paths->items, paths->count) = recording.located.items[i];
}

static bool is_allowed(void *context, uint64_t index) {
    PlannedProblem *problem = context;
    space_values(&problem->space, index, problem->values);
    return suite_allows(problem->suite, problem->point);
}

static void plan_point(const PlannedProblem *problem) {
    Arena arena = {};
    for (size_t variant = 0, count = 1; variant < count; variant++)
        count = suite_plan(problem->suite, &arena, problem->point, variant).variant_count;
    arena_free(&arena);
}

/* The baseline that a suite states may lie outside the space, so it is planned separately. */
static void plan_baseline(PlannedProblem *problem, Settings baseline) {
    for (size_t i = 0; i < problem->space.axis_count; i++) {
        const Setting *stated = settings_find(baseline, problem->values[i].name);
        problem->values[i] = stated ? *stated : problem->values[i];
    }
    if (suite_allows(problem->suite, problem->point))
        plan_point(problem);
}

static void plan_problem(Suite *suite, const char *benchmark, const BenchmarkDefinition *definition,
                         Settings size) {
    PlannedProblem problem = {.suite = suite};
    problem.point = (Point){benchmark, size, {problem.values, definition->axis_count}};
    problem.space = (Space){definition->axes, definition->axis_count, is_allowed, &problem};
    Search *search = search_open(&problem.space, (SearchRule){STRATEGY_RANDOM, 1, 0, MOST_CONFIGURATIONS});
    uint64_t indices[BATCH_SIZE];
    for (size_t count; (count = search_ask(search, indices, BATCH_SIZE, 1));) {
        for (size_t i = 0; i < count; i++) {
            space_values(&problem.space, indices[i], problem.values);
            plan_point(&problem);
            search_tell(search, indices[i], NAN);
        }
        plan_baseline(&problem, definition->baseline);
    }
    search_close(search);
}

static void plan_target(Arena *arena, const Target *target, const Device *device, Effort effort,
                        Strings sets) {
    Suite *suite = suite_open(&target->file, device, effort);
    const SuiteContents *contents = suite_contents(suite);
    for (size_t i = 0; i < contents->count; i++) {
        if (!target_includes(target, contents->names[i]))
            continue;
        BenchmarkDefinition definition = suite_benchmark_definition(suite, arena, contents->names[i], sets);
        for (size_t j = 0; j < definition.size_count && !definition.skip; j++)
            plan_problem(suite, contents->names[i], &definition, definition.sizes[j]);
    }
    suite_close(suite);
}

void input_files_plan(Targets targets, const Device *device, Effort effort, Strings sets) {
    for (const Target *target = targets.items; target < targets.items + targets.count; target++)
        if (!target->file.is_builtin)
            plan_target(recording.arena, target, device, effort, sets);
}
