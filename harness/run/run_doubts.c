#include "run/run_doubts.h"

#include "model/display.h"
#include "model/doubts.h"
#include "model/settings.h"
#include "query/roofs.h"
#include "stats/roofline.h"
#include "store/results.h"

/* A trial that failed its check. */
typedef struct {
    const Result *result;
    bool fails_every_launch; /* no launch of its program has a time in that problem */
} FailedCheck;

static bool has_same_program(const Result *row, const Result *other) {
    return row->trial.program_hash && text_equal(row->trial.program_hash, other->trial.program_hash);
}

static FailedCheck *find_failed_checks(Arena *arena, Results all, size_t *count) {
    FailedCheck *failures = nullptr;
    Results problem;
    *count = 0;
    for (size_t first = 0; first < all.count; first += problem.count) {
        problem = results_of_problem(all, first);
        for (const Result *row = problem.rows; row < problem.rows + problem.count; row++) {
            if (!status_has_bad_output(row->trial.status))
                continue;
            bool fails_every_launch = true;
            for (size_t i = 0; i < problem.count && fails_every_launch; i++)
                fails_every_launch = !status_has_time(problem.rows[i].trial.status) ||
                                     !has_same_program(row, &problem.rows[i]);
            *ARENA_PUSH(arena, failures, *count) = (FailedCheck){row, fails_every_launch};
        }
    }
    return failures;
}

/* Returns a sentence where the same configuration, or every launch of the same program, failed its check in
 * another problem of the benchmark; else nullptr. */
static const char *describe_failure_elsewhere(Arena *arena, const Result *row, const FailedCheck *failures,
                                              size_t count) {
    for (const FailedCheck *failure = failures; failure && failure < failures + count; failure++) {
        const Result *other = failure->result;
        if (other->problem == row->problem || !has_same_program(row, other) ||
            !text_equal(row->problem->suite, other->problem->suite) ||
            !text_equal(row->problem->benchmark, other->problem->benchmark) ||
            !(failure->fails_every_launch || (text_equal(row->trial.local_size, other->trial.local_size) &&
                                              text_equal(row->trial.config, other->trial.config))))
            continue;
        const char *size = display_settings(arena, settings_from_json(arena, other->problem->size));
        return arena_format(arena, "the same program is %s%s%s%s%s", status_name(other->trial.status),
                            *size ? " at " : "", size, other->device != row->device ? " on " : "",
                            other->device != row->device ? other->device->name : "");
    }
    return nullptr;
}

void run_doubts_add(Store *store, int64_t run) {
    Arena arena = {};
    Roofs roofs = {.arena = &arena};
    size_t failure_count;
    store_begin(store);
    Results all = store_results(store, &arena, (ResultScope){.run = run});
    const FailedCheck *failures = find_failed_checks(&arena, all, &failure_count);
    for (Result *row = all.rows; row && row < all.rows + all.count; row++) {
        if (!status_has_time(row->trial.status))
            continue;
        const char *elsewhere = describe_failure_elsewhere(&arena, row, failures, failure_count);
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
