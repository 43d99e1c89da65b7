#include "cli/from_run.h"

#include <math.h>
#include <string.h>

#include "cli/kernel_file.h"
#include "cli/run_options.h"
#include "model/settings.h"
#include "query/filter.h"
#include "run/run_selection.h"
#include "store/catalog.h"
#include "store/results.h"
#include "store/runs.h"

typedef struct {
    const RunRecord *run;
    const char *device; /* or nullptr */
} SourceRun;

typedef struct {
    Results winners;
    Settings *sizes; /* one for each winner */
    bool is_device_named;
} SourceWinners;

/* Both a label and a device may contain a colon, so the run is the longest prefix that names one. */
static SourceRun find_source_run(Args *args, Store *store) {
    const char *word = args_text(args, "from", ""), *colon = word + strlen(word);
    for (; colon > word; colon--) {
        const char *name = arena_bytes(&args->arena, word, (size_t)(colon - word));
        if ((!*colon || *colon == ':') && store_run_named(store, name))
            return (SourceRun){store_find_run(store, &args->arena, name),
                               *colon && colon[1] ? colon + 1 : nullptr};
    }
    fail(EXIT_USAGE, "--from %s: %s has no run with that id or label; write RUN or RUN:DEVICE", word,
         args_database(args));
}

static bool are_same_targets(Strings operands, Strings targets) {
    for (size_t i = 0; i < operands.count; i++)
        if (!text_is_among(targets, operands.items[i]))
            return false;
    return operands.count == targets.count;
}

/* Whether a stored option says which problems there are, rather than where and how they are searched. */
static bool defines_problems(Args *args, const char *option) {
    const char *name = run_options_name(&args->arena, option);
    bool is_replaced = text_equal(name, "local") || text_equal(name, "kernel");
    return text_equal(name, "set") || text_equal(name, "effort") || kernel_file_has_answer_option(name) ||
           (kernel_file_has_option(name) && !(is_replaced && args_has(args, name)));
}

void from_run_inherit_arguments(Args *args) {
    if (!args_has(args, "from"))
        return;
    Store *store = store_open(args_database(args), STORE_READ);
    RunSelection stored = run_selection_of(&args->arena, find_source_run(args, store).run);
    Strings targets = stored.targets, options = stored.options, kept = {};
    store_close(store);
    if (args->operands.count && !are_same_targets(args->operands, targets))
        return;
    for (size_t i = 0; i < options.count; i++)
        if (defines_problems(args, options.items[i]))
            *ARENA_PUSH(&args->arena, kept.items, kept.count) = options.items[i];
    run_options_prepend(args, kept);
    args->operands = targets;
}

/* How far apart two sizes are: the sum of the log ratios of their numbers. Automatic sizes depend on the
 * device, so the other run may not have this exact size. */
static double size_distance(Settings left, Settings right) {
    constexpr int INCOMPARABLE = 1000;
    double sum = 0;
    for (size_t i = 0; i < left.count; i++) {
        const Setting *own = &left.items[i], *other = settings_find(right, own->name);
        double distance = other ? fabs(log(own->number / other->number)) : (double)NAN;
        sum += other && text_equal(own->text, other->text) ? 0 : isfinite(distance) ? distance : INCOMPARABLE;
    }
    return sum;
}

static bool is_same_benchmark(const Result *winner, const ProblemRecord *problem) {
    return text_equal(winner->problem->benchmark, problem->benchmark) &&
           text_equal(winner->problem->suite, problem->suite);
}

/* Returns the winner whose size is nearest, among those of one device, or nullptr if none is of this
 * benchmark. That device's winners start at `*next`, which is moved past them. */
static const Result *nearest_winner(const SourceWinners *from, const ProblemRecord *problem, Settings size,
                                    size_t *next) {
    const Result *rows = from->winners.rows, *first = rows + *next, *nearest = nullptr;
    double least_distance = INFINITY;
    for (; *next < from->winners.count && rows[*next].device == first->device; ++*next) {
        const Result *row = &rows[*next];
        double distance =
            is_same_benchmark(row, problem) ? size_distance(size, from->sizes[*next]) : (double)INFINITY;
        nearest = distance < least_distance ? row : nearest;
        least_distance = fmin(least_distance, distance);
    }
    return nearest;
}

/* Chooses this device's own winner if the run has one and --from names no device. Otherwise chooses the
 * winner of each of the run's selected devices. */
static ChosenConfigs choose_winners(void *context, ProblemContext current) {
    const SourceWinners *from = context;
    Settings size = settings_from_json(current.arena, current.problem->size);
    TrialRecord *trials = nullptr;
    size_t count = 0;
    for (size_t next = 0; next < from->winners.count;) {
        const Result *winner = nearest_winner(from, current.problem, size, &next);
        if (winner && !from->is_device_named &&
            text_equal(winner->device->device_id, current.device->device_id))
            return (ChosenConfigs){.trials = &winner->trial, .count = 1, .skips_search = true};
        if (winner)
            *ARENA_PUSH(current.arena, trials, count) = winner->trial;
    }
    return (ChosenConfigs){.trials = trials, .count = count, .skips_search = true, .skips_baseline = !count};
}

static Results read_winners(Args *args, Store *store, SourceRun source) {
    Arena *arena = &args->arena;
    DeviceRuns device_runs = store_device_runs(store, arena, true);
    Results winners = {};
    Text names = {};
    bool has_device = false;
    for (size_t position = 0; position < device_runs.count; position++) {
        const DeviceRun *device_run = &device_runs.items[position];
        if (device_run->run != source.run->id)
            continue;
        text_add(&names, "%s%s", names.length ? ", " : "", device_run->names.name);
        if (source.device && !selector_matches_device(source.device, &device_run->names))
            continue;
        has_device = true;
        Results own =
            store_results(store, arena, (ResultScope){.device = device_run->device, .only_winners = true});
        for (size_t i = 0; i < own.count; i++)
            *ARENA_PUSH(arena, winners.rows, winners.count) = own.rows[i];
    }
    const char *listed = text_finish(&names, arena);
    if (source.device && !has_device)
        fail(EXIT_USAGE, "--from: run %lld has no device '%s'. It has: %s", (long long)source.run->id,
             source.device, listed);
    return winners;
}

static bool has_winner_for_targets(Results winners, Targets targets) {
    for (size_t i = 0; i < winners.count; i++)
        for (const Target *target = targets.items; target < targets.items + targets.count; target++)
            if (text_equal(target->file.name, winners.rows[i].problem->suite) &&
                target_includes(target, winners.rows[i].problem->benchmark))
                return true;
    return false;
}

void from_run_apply(Args *args, RunSpec *spec) {
    if (!args_has(args, "from"))
        return;
    SourceRun source = find_source_run(args, spec->store);
    SourceWinners *from = ARENA_NEW(&args->arena, SourceWinners, 1);
    Results winners = read_winners(args, spec->store, source);
    *from =
        (SourceWinners){winners, ARENA_NEW(&args->arena, Settings, winners.count), source.device != nullptr};
    for (size_t i = 0; i < winners.count; i++)
        from->sizes[i] = settings_from_json(&args->arena, winners.rows[i].problem->size);
    if (!has_winner_for_targets(from->winners, spec->targets))
        fail(EXIT_USAGE,
             "--from: run %lld has no winner for any of these benchmarks; see 'clsweep show %lld'",
             (long long)source.run->id, (long long)source.run->id);
    spec->choose_configs = choose_winners;
    spec->context = from;
}

const RunRecord *from_run_pin_to_uuid(Args *args, Store *store) {
    if (!args_has(args, "from"))
        return nullptr;
    SourceRun source = find_source_run(args, store);
    args_add(args, arena_format(&args->arena, "--from=%s:%s", source.run->uuid,
                                source.device ? source.device : ""));
    return source.run;
}
