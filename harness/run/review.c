#include "run/review.h"

#include <math.h>
#include <string.h>

#include "base/utf8.h"
#include "model/display.h"
#include "model/doubts.h"
#include "model/settings.h"
#include "query/roofs.h"
#include "stats/roofline.h"
#include "store/old_json.h"
#include "store/read.h"
#include "store/write.h"

/* A trial that failed its check, and whether its program has no time at all in that problem. */
typedef struct {
    const Result *result;
    bool is_total;
} Failure;

static bool has_program(const Result *row, const Result *other) {
    return row->trial.program_hash && text_equal(row->trial.program_hash, other->trial.program_hash);
}

static Failure *find_failures(Arena *arena, Results all, size_t *count) {
    Failure *failures = nullptr;
    Results problem;
    *count = 0;
    for (size_t first = 0; first < all.count; first += problem.count) {
        problem = results_of_problem(all, first);
        for (const Result *row = problem.rows; row < problem.rows + problem.count; row++) {
            if (!status_has_bad_output(row->trial.status))
                continue;
            bool is_total = true;
            for (size_t i = 0; i < problem.count && is_total; i++)
                is_total =
                    !status_has_time(problem.rows[i].trial.status) || !has_program(row, &problem.rows[i]);
            *ARENA_PUSH(arena, failures, *count) = (Failure){row, is_total};
        }
    }
    return failures;
}

static const char *wrong_elsewhere(Arena *arena, const Result *row, const Failure *failures, size_t count) {
    for (const Failure *failure = failures; failure && failure < failures + count; failure++) {
        const Result *other = failure->result;
        if (other->problem == row->problem || !has_program(row, other) ||
            !text_equal(row->problem->suite, other->problem->suite) ||
            !text_equal(row->problem->benchmark, other->problem->benchmark) ||
            !(failure->is_total || (text_equal(row->trial.local_size, other->trial.local_size) &&
                                    text_equal(row->trial.config, other->trial.config))))
            continue;
        const char *size = display_settings(arena, settings_from_json(arena, other->problem->size));
        return arena_format(arena, "the same program is %s%s%s%s%s", status_name(other->trial.status),
                            *size ? " at " : "", size, other->device != row->device ? " on " : "",
                            other->device != row->device ? other->device->name : "");
    }
    return nullptr;
}

void review_add_doubts(Store *store, int64_t run) {
    Arena arena = {};
    Roofs roofs = {.arena = &arena};
    size_t failure_count;
    store_begin(store);
    Results all = store_results(store, &arena, (ResultScope){.run = run});
    const Failure *failures = find_failures(&arena, all, &failure_count);
    for (Result *row = all.rows; row && row < all.rows + all.count; row++) {
        if (!status_has_time(row->trial.status))
            continue;
        const char *elsewhere = wrong_elsewhere(&arena, row, failures, failure_count);
        const char *excess = roofline_excess(&arena, roofs_roofline(&roofs, store, row, row->problem->roof),
                                             row->problem, row->trial.median_ns);
        bool is_changed = elsewhere && doubt_add(&arena, &row->trial, "wrong elsewhere", elsewhere);
        is_changed |= excess && doubt_add(&arena, &row->trial, DOUBT_ABOVE, excess);
        if (is_changed)
            store_put_trial(store, row->problem->id, &row->trial);
    }
    store_commit(store);
    arena_free(&arena);
}

static ExitCode code_of_problem(Results problem) {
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

/* A lacking feature excuses what was asked for, as long as something else has a time. */
static ExitCode code_of_untimed(Store *store, Arena *arena, const RunRecord *run, Results all) {
    const OldJson *selection = run->selection ? old_json_parse(store, arena, run->selection) : nullptr;
    if (old_json_text(selection, "shard")) /* its share may be empty */
        return EXIT_OK;
    bool has_any_time = false;
    for (size_t i = 0; i < all.count; i++)
        has_any_time |= status_has_time(all.rows[i].trial.status);
    for (const OldJson *target = old_json_first(selection, "targets"); target && target->text;
         target = target->next) {
        const char *name = targets_plain_name(arena, target->text), *slash = strchr(name, '/');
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
        note("%s: nothing of it was timed", utf8_make_printable(arena_text(arena, target->text), false));
        return is_unexplained ? EXIT_FINDING : EXIT_ENVIRONMENT;
    }
    return EXIT_OK;
}

ExitCode review_exit_code(Store *store, const RunRecord *run) {
    Arena arena = {};
    Results all = store_results(store, &arena, (ResultScope){.run = run->id}), problem;
    ExitCode code = EXIT_OK;
    for (size_t first = 0; first < all.count; first += problem.count) {
        problem = results_of_problem(all, first);
        ExitCode own = code_of_problem(problem);
        code = own > code ? own : code;
    }
    if (code == EXIT_OK)
        code = code_of_untimed(store, &arena, run, all);
    arena_free(&arena);
    return code;
}
