#include "run/exit_code.h"

#include <string.h>

#include "base/utf8.h"
#include "run/run_selection.h"
#include "store/results.h"
#include "suite/targets.h"

static ExitCode exit_code_of_problem(Results problem) {
    bool seen[STATUS_COUNT + 1] = {}, has_fault = false;
    for (size_t i = 0; i < problem.count; i++) {
        seen[problem.rows[i].trial.status] = true;
        has_fault |= status_is_fault(problem.rows[i].trial.status);
    }
    bool has_time = seen[STATUS_OK] || seen[STATUS_UNCHECKED];
    if (seen[STATUS_BAD_TIMER] && !has_time)
        return EXIT_ENVIRONMENT;
    return has_fault || (seen[STATUS_TIMEOUT] && !has_time) ? EXIT_FINDING : EXIT_OK;
}

/* A target without any time is a failure, unless the device lacks a feature that it needs and some other
 * target has a time. */
static ExitCode exit_code_of_untimed_targets(Arena *arena, const RunRecord *run, Results all) {
    RunSelection selection = run_selection_of(arena, run);
    if (selection.shard) /* a shard may have none of a target's configurations */
        return EXIT_OK;
    bool has_any_time = false;
    for (size_t i = 0; i < all.count; i++)
        has_any_time |= status_has_time(all.rows[i].trial.status);
    for (size_t i = 0; i < selection.targets.count; i++) {
        const char *target = selection.targets.items[i];
        const char *name = targets_plain_name(arena, target), *slash = strchr(name, '/');
        const char *suite = slash ? arena_bytes(arena, name, (size_t)(slash - name)) : name;
        bool has_time = false, is_unexplained = false;
        for (const Result *row = all.rows; row && row < all.rows + all.count; row++) {
            if (!text_equal(row->problem->suite, suite) ||
                (slash && !text_equal(row->problem->benchmark, slash + 1)))
                continue;
            has_time |= status_has_time(row->trial.status);
            is_unexplained |= !row->problem->lacks;
        }
        if (has_any_time && (has_time || !is_unexplained))
            continue;
        note("%s: nothing of it was timed", utf8_make_printable(arena_text(arena, target), false));
        return is_unexplained ? EXIT_FINDING : EXIT_ENVIRONMENT;
    }
    return EXIT_OK;
}

ExitCode run_exit_code(Store *store, const RunRecord *run) {
    Arena arena = {};
    Results all = store_results(store, &arena, (ResultScope){.run = run->id}), problem;
    ExitCode code = EXIT_OK;
    for (size_t first = 0; first < all.count; first += problem.count) {
        problem = results_of_problem(all, first);
        ExitCode problem_code = exit_code_of_problem(problem);
        code = problem_code > code ? problem_code : code;
    }
    if (code == EXIT_OK)
        code = exit_code_of_untimed_targets(&arena, run, all);
    arena_free(&arena);
    return code;
}
