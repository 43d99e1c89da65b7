#include "model/settings.h"
#include "run/sweep.h"

/* Configurations that are tried in order; the search finds one in a space that allows none of them. */
enum { MOST_TRIED = 20000 };

static Settings config_at(Settings stated_values, const Space *space, uint64_t index, Setting *values) {
    space_values(space, index, values);
    for (size_t i = 0; i < space->axis_count; i++) {
        const Setting *stated = settings_find(stated_values, values[i].name);
        values[i] = stated ? *stated : values[i];
    }
    return (Settings){values, space->axis_count};
}

static bool can_run(Contest *contest, Settings config) {
    Arena arena = {};
    bool can = !suite_plan(contest->suite, &arena, entry_point(contest, config), 0).skip;
    arena_free(&arena);
    return can;
}

/* The first configuration that can run, with the `stated` values in place of its own. */
static Settings first_config(Contest *contest, const Space *space, Settings stated) {
    enum { MOST_PLANNED = 256 };
    Setting *values = ARENA_NEW(&contest->arena, Setting, space->axis_count);
    uint64_t first_allowed = UINT64_MAX, size = contest->outline->skip ? 0 : space_size(space);
    for (uint64_t index = 0, planned = 0; index < size && index < MOST_TRIED && planned < MOST_PLANNED;
         index++) {
        Settings config = config_at(stated, space, index, values);
        if (!suite_allows(contest->suite, entry_point(contest, config)))
            continue;
        if (can_run(contest, config))
            return config;
        first_allowed = planned++ ? first_allowed : index;
    }
    if (first_allowed != UINT64_MAX || stated.count || contest->outline->skip)
        return config_at(stated, space, first_allowed == UINT64_MAX ? 0 : first_allowed, values);
    Search *search = search_open(space, (SearchRule){STRATEGY_RANDOM, contest->spec->seed, 0, 1});
    bool found = search_ask(search, &first_allowed, 1, 1);
    search_close(search);
    if (!found)
        fail(EXIT_USAGE, "%s: found no configuration of '%s' at %s that 'where' allows%s",
             contest->file->path, contest->benchmark, contest->problem.size,
             size > 1 << 20 ? ", in two million tries; use fewer axes, and compute the values that follow"
                            : "");
    return config_at(stated, space, first_allowed, values);
}

Settings baseline_config(Contest *contest, const Space *space) {
    return first_config(contest, space, contest->outline->baseline);
}

Settings baseline_trusted(Contest *contest, const Space *space) {
    return first_config(contest, space, contest->outline->trust);
}
