/* Reads suite files into plain structs. A mistake in a suite file ends the process with EXIT_USAGE and a
 * message that names the file and line. */
#pragma once

#include "model/device.h"
#include "search/space.h"
#include "suite/data.h"

static constexpr int SUITE_MOST_FILE_BYTES = 4 << 20;

typedef enum : uint8_t { EFFORT_QUICK, EFFORT_NORMAL, EFFORT_FULL } Effort;
extern const char *const effort_names[3];

typedef struct {
    const char *name; /* the name under which its results are stored */
    const char *path; /* sources and data are found relative to it */
    const char *text;
    bool is_builtin; /* `path` and its sources are embedded files */
    /* One line for each of --trust, --expect, --reference and --tolerance, as FLAG=VALUE; or nullptr. */
    const char *answer_flags;
} SuiteFile;

typedef struct Suite Suite;

/* Copies `file`, but keeps the pointer `device`. If `device` is nullptr, only suite_contents may be used. */
[[nodiscard]] Suite *suite_open(const SuiteFile *file, const Device *device, Effort effort);
void suite_close(Suite *suite);

typedef struct {
    const char *question;               /* or nullptr */
    bool has_conclusion;                /* the suite calls answer(), so suite_conclusion may be used */
    const char **names, **descriptions; /* of its benchmarks; a description may be nullptr */
    size_t count;
} SuiteContents;

const SuiteContents *suite_contents(const Suite *suite);

/* What one benchmark has to measure on the suite's device. */
typedef struct {
    const Settings *sizes;
    size_t size_count;
    bool is_resized; /* --set replaced a size */
    const Axis *axes;
    size_t axis_count;
    Settings baseline; /* the values that the suite states, often for only some axes */
    Settings trust;    /* the same, for the configurations that are known to be right */
    const char *doubt; /* a doubt that the suite itself states, or nullptr */
    Strings contrast;  /* axes for which the best configuration with each value is measured carefully */
    Strings names;     /* the sizes and axes that --set can replace */
    const char *skip;  /* a feature that the device lacks, or nullptr */
} BenchmarkDefinition;

/* `sets` are texts of the form NAME=V[,V...]. Names that the benchmark does not have are ignored. */
BenchmarkDefinition suite_benchmark_definition(Suite *suite, Arena *arena, const char *benchmark,
                                               Strings sets);

/* Fails with EXIT_USAGE where an axis changes neither the program nor its launch. */
void suite_reject_unused_axes(Suite *suite, const char *benchmark, Strings sets);

/* Returns a record with the fields that the suite determines: names, size, work, headline, roof, clock and
 * is_featured. */
ProblemRecord suite_describe_problem(Suite *suite, Arena *arena, const char *benchmark, Settings size);

/* Whether the benchmark's `where` allows this configuration at this size. */
bool suite_allows(Suite *suite, Point point);

/* Works out one configuration. Variant 0 is the problem itself, and the others are the entries of
 * `also_check`. */
Plan suite_plan(Suite *suite, Arena *arena, Point point, size_t variant);

/* One device's results. `sizes`, `configs` and `metrics` hold the parsed JSON of each row. */
typedef struct {
    Results results;
    const Settings *sizes, *configs, *metrics;
} SuiteResults;

/* Returns the suite's answer to its question, or nullptr if the results give none. */
const char *suite_conclusion(Suite *suite, Arena *arena, SuiteResults measured);
