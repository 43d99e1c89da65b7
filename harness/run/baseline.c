#include "run/baseline.h"

#include "model/settings.h"
#include "run/candidate.h"

/* Configurations are tried in order, up to these limits on calls of `where` and on plans. If `where` allows
 * none of them, a random search looks for one. */
static constexpr uint64_t MOST_SCANNED = 20000;
static constexpr uint64_t MOST_PLANNED = 256;

static Settings config_with_stated(Settings stated_values, const Space *space, uint64_t index,
                                   Setting *values) {
    space_values(space, index, values);
    for (size_t i = 0; i < space->axis_count; i++) {
        const Setting *stated = settings_find(stated_values, values[i].name);
        values[i] = stated ? *stated : values[i];
    }
    return (Settings){values, space->axis_count};
}

static bool is_runnable(Sweep *sweep, Settings config) {
    Arena arena = {};
    bool can_run = !suite_plan(sweep->suite, &arena, candidate_point(sweep, config), 0).skip;
    arena_free(&arena);
    return can_run;
}

/* Returns the first configuration that can run, with the `stated` values in place of its own. Where none can
 * run, returns the first that `where` allows, so that its row shows the reason. */
static Settings first_runnable_config(Sweep *sweep, const Space *space, Settings stated) {
    Setting *values = ARENA_NEW(&sweep->arena, Setting, space->axis_count);
    uint64_t first_allowed = UINT64_MAX, size = sweep->definition->skip ? 0 : space_size(space);
    for (uint64_t index = 0, planned = 0; index < size && index < MOST_SCANNED && planned < MOST_PLANNED;
         index++) {
        Settings config = config_with_stated(stated, space, index, values);
        if (!suite_allows(sweep->suite, candidate_point(sweep, config)))
            continue;
        if (is_runnable(sweep, config))
            return config;
        first_allowed = planned++ ? first_allowed : index;
    }
    if (first_allowed != UINT64_MAX || stated.count || sweep->definition->skip)
        return config_with_stated(stated, space, first_allowed == UINT64_MAX ? 0 : first_allowed, values);
    Search *search = search_open(space, (SearchRule){STRATEGY_RANDOM, sweep->spec->seed, 0, 1});
    bool is_found = search_ask(search, &first_allowed, 1, 1);
    search_close(search);
    if (!is_found)
        fail(EXIT_USAGE, "%s: found no configuration of '%s' at %s that 'where' allows%s", sweep->file->path,
             sweep->benchmark, sweep->problem.size,
             size > 1 << 20 ? ", in two million tries; use fewer axes, and compute the values that follow"
                            : "");
    return config_with_stated(stated, space, first_allowed, values);
}

Settings baseline_config(Sweep *sweep, const Space *space) {
    return first_runnable_config(sweep, space, sweep->definition->baseline);
}

Settings baseline_trusted_config(Sweep *sweep, const Space *space) {
    return first_runnable_config(sweep, space, sweep->definition->trust);
}
