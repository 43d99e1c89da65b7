#include "remote/input_files.h"

#include <math.h>
#include <sys/stat.h>

#include "model/settings.h"
#include "search/search.h"
#include "suite/locate.h"

enum { MOST_PLANNED = 4096, BATCH = 256 };

static struct {
    Arena *arena;
    Strings located;
} trace;

typedef struct {
    Suite *suite;
    Point point;
    Space space;
    Setting values[SPACE_MOST_AXES]; /* of the point's configuration */
} Walk;

static void notice(void *context, const char *path) {
    (void)context;
    size_t known = trace.located.count, place = strings_add_distinct(trace.arena, &trace.located, path);
    if (place == known)
        trace.located.items[place] = arena_text(trace.arena, path);
}

void input_files_open(Arena *arena) {
    trace.arena = arena;
    trace.located = (Strings){};
    locate_watch(notice, nullptr);
}

void input_files_close(Strings *paths) {
    locate_watch(nullptr, nullptr);
    struct stat facts;
    for (size_t i = 0; i < trace.located.count; i++)
        if (stat(trace.located.items[i], &facts) == 0 && (S_ISREG(facts.st_mode) || S_ISDIR(facts.st_mode)))
            *ARENA_PUSH(trace.arena, paths->items, paths->count) = trace.located.items[i];
}

static bool allows(void *context, uint64_t index) {
    Walk *walk = context;
    space_values(&walk->space, index, walk->values);
    return suite_allows(walk->suite, walk->point);
}

static void plan_point(const Walk *walk) {
    Arena arena = {};
    for (size_t variant = 0, count = 1; variant < count; variant++)
        count = suite_plan(walk->suite, &arena, walk->point, variant).variant_count;
    arena_free(&arena);
}

/* A stated baseline may lie outside the space. */
static void plan_baseline(Walk *walk, Settings baseline) {
    for (size_t i = 0; i < walk->space.axis_count; i++) {
        const Setting *stated = settings_find(baseline, walk->values[i].name);
        walk->values[i] = stated ? *stated : walk->values[i];
    }
    if (suite_allows(walk->suite, walk->point))
        plan_point(walk);
}

static void plan_problem(Suite *suite, const char *benchmark, const Outline *outline, Settings size) {
    Walk walk = {.suite = suite};
    walk.point = (Point){benchmark, size, {walk.values, outline->axis_count}};
    walk.space = (Space){outline->axes, outline->axis_count, allows, &walk};
    Search *search = search_open(&walk.space, (SearchRule){STRATEGY_RANDOM, 1, 0, MOST_PLANNED});
    uint64_t indices[BATCH];
    for (size_t count; (count = search_ask(search, indices, BATCH, 1));) {
        for (size_t i = 0; i < count; i++) {
            space_values(&walk.space, indices[i], walk.values);
            plan_point(&walk);
            search_tell(search, indices[i], NAN);
        }
        plan_baseline(&walk, outline->baseline);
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
        Outline outline = suite_outline(suite, arena, contents->names[i], sets);
        for (size_t j = 0; j < outline.size_count && !outline.skip; j++)
            plan_problem(suite, contents->names[i], &outline, outline.sizes[j]);
    }
    suite_close(suite);
}

void input_files_plan(Targets targets, const Device *device, Effort effort, Strings sets) {
    for (const Target *target = targets.items; target < targets.items + targets.count; target++)
        if (!target->file.is_builtin)
            plan_target(trace.arena, target, device, effort, sets);
}
