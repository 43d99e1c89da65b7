#include "cli/from_run.h"

#include <math.h>
#include <string.h>

#include "cli/kernel_file.h"
#include "cli/run_options.h"
#include "model/settings.h"
#include "query/filter.h"
#include "store/journal.h"
#include "store/resume.h"

typedef struct {
    const RunRecord *run;
    const char *device; /* or nullptr */
} Origin;

typedef struct {
    Store *store;
    Results winners;
    Settings *sizes; /* of each */
    bool is_device_named;
} Winners;

/* A label may hold a colon, and so may a device. */
static Origin find_origin(Args *args, Store *store) {
    const char *word = args_text(args, "from", ""), *colon = word + strlen(word);
    for (; colon > word; colon--) {
        const char *name = arena_bytes(&args->arena, word, (size_t)(colon - word));
        if ((!*colon || *colon == ':') && store_run_named(store, name))
            return (Origin){store_find_run(store, &args->arena, name),
                            *colon && colon[1] ? colon + 1 : nullptr};
    }
    fail(EXIT_USAGE, "--from %s: %s has no run with that id or label; write RUN or RUN:DEVICE", word,
         args_database(args));
}

static bool is_among(Strings words, Strings list) {
    size_t found = 0;
    for (size_t i = 0; i < words.count; i++)
        for (size_t j = 0; j < list.count; j++)
            found += text_equal(words.items[i], list.items[j]);
    return found >= words.count;
}

/* What says which problems there are, rather than where and how they are searched. */
static bool shapes_problems(Args *args, const char *option) {
    const char *name = run_options_name(&args->arena, option);
    bool is_replaced = text_equal(name, "local") || text_equal(name, "kernel");
    return text_equal(name, "set") || text_equal(name, "effort") || kernel_file_has_answer_option(name) ||
           (kernel_file_has_option(name) && !(is_replaced && args_has(args, name)));
}

void from_take_arguments(Args *args) {
    if (!args_has(args, "from"))
        return;
    Store *store = store_open(args_database(args), STORE_READ);
    const char *selection = find_origin(args, store).run->selection;
    Strings targets = store_strings(store, &args->arena, selection, "$.targets"),
            options = store_strings(store, &args->arena, selection, "$.options"), kept = {};
    store_close(store);
    if (args->operands.count && !(args->operands.count == targets.count && is_among(args->operands, targets)))
        return;
    for (size_t i = 0; i < options.count; i++)
        if (shapes_problems(args, options.items[i]))
            *ARENA_PUSH(&args->arena, kept.items, kept.count) = options.items[i];
    run_options_put_first(args, kept);
    args->operands = targets;
}

/* How unlike two sizes are: the sum of their numbers' log ratios. Sizes that suit a device differ by device.
 */
static double distance(Settings left, Settings right) {
    constexpr int UNLIKE = 1000;
    double sum = 0;
    for (size_t i = 0; i < left.count; i++) {
        const Setting *own = &left.items[i], *other = settings_find(right, own->name);
        double gap = other ? fabs(log(own->number / other->number)) : (double)NAN;
        sum += other && text_equal(own->text, other->text) ? 0 : isfinite(gap) ? gap : UNLIKE;
    }
    return sum;
}

static bool is_of(const Result *winner, const ProblemRecord *problem) {
    return text_equal(winner->problem->benchmark, problem->benchmark) &&
           text_equal(winner->problem->suite, problem->suite);
}

/* Of the winners of one device, which are neighbours from `*next` on. */
static const Result *nearest_winner(const Winners *from, const ProblemRecord *problem, Settings size,
                                    size_t *next) {
    const Result *rows = from->winners.rows, *first = rows + *next, *nearest = nullptr;
    double least = INFINITY;
    for (; *next < from->winners.count && rows[*next].device == first->device; ++*next) {
        const Result *row = &rows[*next];
        double gap = is_of(row, problem) ? distance(size, from->sizes[*next]) : (double)INFINITY;
        nearest = gap < least ? row : nearest;
        least = fmin(least, gap);
    }
    return nearest;
}

/* Unless a device was named: this device's own winner where the run has one, else that of each of its
 * devices.
 */
static Shortlist choose_winners(void *context, Occasion at) {
    const Winners *from = context;
    Settings size = settings_from_json(at.arena, at.problem->size);
    TrialRecord *trials = nullptr;
    size_t count = 0;
    for (size_t next = 0; next < from->winners.count;) {
        const Result *winner = nearest_winner(from, at.problem, size, &next);
        if (winner && !from->is_device_named && text_equal(winner->device->device_id, at.device->device_id))
            return (Shortlist){.trials = &winner->trial, .count = 1, .skips_search = true};
        if (winner)
            *ARENA_PUSH(at.arena, trials, count) = winner->trial;
    }
    return (Shortlist){.trials = trials, .count = count, .skips_search = true, .skips_baseline = !count};
}

static Results winners_of(Args *args, Store *store, Origin origin) {
    Arena *arena = &args->arena;
    DeviceRuns device_runs = survey_device_runs(store, arena, true);
    Results winners = {};
    Text names = {};
    bool has_device = false;
    for (size_t at = 0; at < device_runs.count; at++) {
        const DeviceRun *device_run = &device_runs.items[at];
        if (device_run->run != origin.run->id)
            continue;
        text_add(&names, "%s%s", names.length ? ", " : "", device_run->names.name);
        if (origin.device && !selector_matches_device(origin.device, &device_run->names))
            continue;
        has_device = true;
        Results own =
            store_results(store, arena, (ResultScope){.device = device_run->device, .only_winners = true});
        for (size_t i = 0; i < own.count; i++)
            *ARENA_PUSH(arena, winners.rows, winners.count) = own.rows[i];
    }
    const char *listed = text_finish(&names, arena);
    if (origin.device && !has_device)
        fail(EXIT_USAGE, "--from: run %lld has no device '%s'. It has: %s", (long long)origin.run->id,
             origin.device, listed);
    return winners;
}

static bool has_any(Results winners, Targets targets) {
    for (size_t i = 0; i < winners.count; i++)
        for (const Target *target = targets.items; target < targets.items + targets.count; target++)
            if (text_equal(target->file.name, winners.rows[i].problem->suite) &&
                target_includes(target, winners.rows[i].problem->benchmark))
                return true;
    return false;
}

void from_choose(Args *args, RunSpec *spec) {
    if (!args_has(args, "from"))
        return;
    Origin origin = find_origin(args, spec->store);
    Winners *from = ARENA_NEW(&args->arena, Winners, 1);
    Results winners = winners_of(args, spec->store, origin);
    *from = (Winners){spec->store, winners, ARENA_NEW(&args->arena, Settings, winners.count),
                      origin.device != nullptr};
    for (size_t i = 0; i < winners.count; i++)
        from->sizes[i] = settings_from_json(&args->arena, winners.rows[i].problem->size);
    if (!has_any(from->winners, spec->targets))
        fail(EXIT_USAGE, "--from: run %lld has no winner for what is to be measured; see 'clsweep show %lld'",
             (long long)origin.run->id, (long long)origin.run->id);
    spec->choose = choose_winners;
    spec->context = from;
}

const RunRecord *from_pin(Args *args, Store *store) {
    if (!args_has(args, "from"))
        return nullptr;
    Origin origin = find_origin(args, store);
    args_add(args, arena_format(&args->arena, "--from=%s:%s", origin.run->uuid,
                                origin.device ? origin.device : ""));
    return origin.run;
}
