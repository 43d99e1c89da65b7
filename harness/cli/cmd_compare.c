#include <math.h>
#include <string.h>

#include "cli/command_output.h"
#include "cli/findings_options.h"
#include "cli/run_options.h"
#include "cli/selection_options.h"
#include "query/comparison.h"
#include "query/gate.h"
#include "report/regression/comparison_write.h"
#include "run/ab_run.h"
#include "run/exit_code.h"
#include "store/catalog.h"
#include "store/runs.h"
#include "suite/generate/generate.h"

static constexpr int DEFAULT_ROUNDS = 7;
/* While a verdict is unclear, the number of rounds is doubled up to this many times. */
static constexpr int MOST_DOUBLINGS = 3;

static const Option options[] = {
    {"format", 0, COMPARISON_FORMATS, "how to print the comparison (default: text)"},
    {"json", 0, nullptr, "the same as --format json"},
    {"output", 'o', "FILE", "write the comparison to this file instead of standard output"},
    {"benchmark", 0, "NAME[,...]", "only these benchmarks of stored runs"},
    METRIC_OPTION,
    {"least-change", 0, "PERCENT", "report a smaller difference as no change (default: 2)"},
    {"fail-above", 0, "PERCENT",
     "exit 1 if B is slower by more than this or lacks a result, and 2 if that cannot be judged"},
    {"allow-different-outputs", 0, nullptr, "do not fail if B computes different outputs than A"},
    {"rounds", 0, "N",
     "measure each file in N fresh processes (default: 7, and up to 56 if the result is unclear)"},
    {},
};

static void add_word(Arena *arena, Strings *list, const char *word) {
    *ARENA_PUSH(arena, list->items, list->count) = word;
}

/* Adds `word` to the filter if it names a stored run or label, and returns whether it does. */
static bool add_run_or_label(Store *store, Arena *arena, Filter *filter, const char *word) {
    bool is_run = store_latest_run(store, (RunFilter){.id = word}),
         is_label = !is_run && store_run_of_label(store, word);
    if (is_run || is_label)
        add_word(arena, is_run ? &filter->runs : &filter->labels, word);
    return is_run || is_label;
}

static void require_device(Store *store, Arena *arena, const char *word) {
    DeviceRuns device_runs = store_device_runs(store, arena, true);
    Strings names = {};
    for (size_t i = 0; i < device_runs.count; i++) {
        /* A number of one or two digits means a run, although many devices have it in their names. */
        if (selector_matches_device(word, &device_runs.items[i].names) &&
            (word[strspn(word, "0123456789")] || strlen(word) > 2))
            return;
        strings_add_distinct(arena, &names, device_runs.items[i].names.name);
    }
    Text list = {};
    for (size_t i = 0; i < names.count; i++)
        text_add(&list, "%s%s", i ? ", " : "", names.items[i]);
    fail(EXIT_USAGE, "'%s' is no run, label or device in the database. Its devices: %s", word,
         text_finish(&list, arena));
}

/* `word` is RUN, LABEL, either with :DEVICE, or DEVICE. */
static Selection load_side(Args *args, Store *store, const char *word) {
    Arena *arena = &args->arena;
    Filter *filter = ARENA_NEW(arena, Filter, 1);
    const char *colon = strchr(word, ':');
    Filter selectors = selection_options_filter(args);
    filter->benchmarks = selectors.benchmarks;
    filter->metric = selectors.metric;
    if (add_run_or_label(store, arena, filter, word)) {
        filter->devices = selectors.devices;
    } else {
        bool is_indices = !word[strspn(word, "0123456789:")] && colon == strrchr(word, ':');
        bool has_run =
            colon && !is_indices &&
            add_run_or_label(store, arena, filter, arena_bytes(arena, word, (size_t)(colon - word)));
        add_word(arena, &filter->devices, has_run ? colon + 1 : word);
        if (!has_run)
            require_device(store, arena, word);
    }
    return selection_load(store, nullptr, arena, filter);
}

static bool names_file(const char *word) {
    return text_ends_with(word, ".lua") || is_kernel_file_name(word) || strstr(word, ".lua/");
}

/* Each file is read as if it were the only one of a run, because both may have the same name. */
static AbRun *sweep_sides(Args *args) {
    if (args_has(args, "resume"))
        fail(EXIT_USAGE, "a comparison cannot be resumed: its two sides must be measured together");
    if (args_has(args, "metric"))
        fail(EXIT_USAGE, "--metric compares stored runs; two files are compared by their times");
    if (!args_has(args, "label"))
        args_add(args, "--label=compare");
    Strings files = args->operands;
    RunSpec spec = {};
    Target versions[2];
    for (size_t i = 0; i < 2; i++) {
        if (spec.store)
            store_close(spec.store);
        args->operands = (Strings){&files.items[i], 1};
        spec = run_options_read(args);
        versions[i] = *spec.targets.items;
    }
    return ab_run_begin(spec, versions, &args->arena);
}

static Comparison compare_versions(const AbRun *ab_run, Arena *arena, Comparison comparison) {
    Selection *sides = ARENA_NEW(arena, Selection, 2);
    for (size_t i = 0; i < 2; i++) {
        Filter *filter = ARENA_NEW(arena, Filter, 1);
        add_word(arena, &filter->runs, ab_run->run->uuid);
        add_word(arena, &filter->suites, ab_run->suites[i]);
        sides[i] = selection_load(ab_run->spec.store, nullptr, arena, filter);
    }
    comparison_make(&comparison, &sides[0], &sides[1]);
    return comparison;
}

/* Returns the problems of both sides whose verdict more rounds could settle. */
static Ids find_unclear_problems(Comparison comparison) {
    Ids problems = {};
    for (const DevicePair *pair = comparison.items; pair < comparison.items + comparison.count; pair++) {
        for (const ComparisonRow *row = pair->rows; row && row < pair->rows + pair->count; row++) {
            const char *reason;
            GateOutcome outcome = gate_row(&comparison, row, &reason);
            if (isnan(row->time_ratio.ratio) || outcome == GATE_FAILED ||
                (outcome == GATE_PASSED && row->time_ratio.verdict != RATIO_UNCLEAR))
                continue;
            *ARENA_PUSH(comparison.arena, problems.items, problems.count) = row->first->result.problem->id;
            *ARENA_PUSH(comparison.arena, problems.items, problems.count) = row->second->result.problem->id;
        }
    }
    return problems;
}

static Store *measure_sides(Args *args, Comparison *comparison) {
    size_t rounds = (size_t)args_integer(args, "rounds", DEFAULT_ROUNDS, 2, 999);
    AbRun *ab_run = sweep_sides(args);
    ab_run_add_rounds(ab_run, rounds, (Ids){});
    for (int doublings = 0; doublings < MOST_DOUBLINGS && !args_has(args, "rounds"); doublings++) {
        Ids unclear = find_unclear_problems(compare_versions(ab_run, &args->arena, *comparison));
        if (!unclear.count)
            break;
        ab_run_add_rounds(ab_run, rounds << doublings, unclear);
    }
    ab_run_end(ab_run);
    *comparison = compare_versions(ab_run, &args->arena, *comparison);
    return ab_run->spec.store;
}

static Store *load_sides(Args *args, Comparison *comparison) {
    Store *store = store_open(args_database(args), STORE_READ);
    Selection *sides = ARENA_NEW(&args->arena, Selection, 2);
    store_map_file(store);
    store_begin_snapshot(store);
    for (size_t i = 0; i < 2; i++)
        sides[i] = load_side(args, store, args->operands.items[i]);
    comparison_make(comparison, &sides[0], &sides[1]);
    return store;
}

static ExitCode compare_main(Args *args) {
    if (args->operands.count != 2)
        fail(EXIT_USAGE,
             "compare takes two runs, labels, devices or suite files; see 'clsweep compare --help'");
    Comparison comparison = {args->operands.items[0], args->operands.items[1],
                             .least_change = args_real(args, "least-change", 2, 0, 1000) / 100};
    comparison.most_change = args_real(args, "fail-above", NAN, 0, 1e6) / 100;
    ComparisonFormat format = (ComparisonFormat)findings_options_format(args);
    comparison.is_interleaved = names_file(comparison.first_name) && names_file(comparison.second_name);
    comparison.requires_same_outputs = (comparison.is_interleaved || args_has(args, "fail-above")) &&
                                       !args_has(args, "allow-different-outputs");
    Store *store = (comparison.is_interleaved ? measure_sides : load_sides)(args, &comparison);
    Text text = {};
    comparison_write(&text, &comparison, format);
    command_output_write(args, &text, args_text(args, "output", nullptr));
    ExitCode code = comparison.is_interleaved ? run_exit_code(store, comparison.items->first->run) : EXIT_OK;
    static const ExitCode codes[] = {
        [GATE_PASSED] = EXIT_OK, [GATE_UNJUDGED] = EXIT_USAGE, [GATE_FAILED] = EXIT_FINDING};
    code = code == EXIT_OK ? codes[gate_of(&comparison).outcome] : code;
    store_close(store);
    return code;
}

const Command compare_command = {
    .name = "compare",
    .operands = "A B",
    .summary = "compare two runs, labels, devices or versions of a suite",
    .details =
        "A and B are each a run's id, a label, a device, or RUN:DEVICE. Two suite or kernel files are\n"
        "measured now, taking turns in one run. A ratio is B's time over A's.",
    .options = {options, run_options, database_options},
    .main = compare_main,
};
