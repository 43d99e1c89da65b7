/* Suite files as plain structs. A fault in a suite file ends the process with EXIT_USAGE, its file and its
 * line. */
#pragma once

#include "model/device.h"
#include "search/space.h"
#include "suite/data.h"

enum { SUITE_MOST_FILE_BYTES = 4 << 20 };

typedef enum { EFFORT_QUICK, EFFORT_NORMAL, EFFORT_FULL } Effort;
extern const char *const effort_names[3];

typedef struct {
    const char *name; /* as results name it */
    const char *path; /* sources and data are found relative to it */
    const char *text;
    bool is_builtin; /* `path` and its sources are embedded files */
    /* One line for each of --trust, --expect, --reference and --tolerance, as FLAG=VALUE; or nullptr. */
    const char *answer_flags;
} SuiteFile;

typedef struct Suite Suite;

/* Copies `file`, and keeps `device`. Without a device, only suite_contents works. */
Suite *suite_open(const SuiteFile *file, const Device *device, Effort effort);
void suite_close(Suite *suite);

typedef struct {
    const char *question; /* or nullptr */
    bool has_answer;
    const char **names, **abouts;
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
    Settings baseline; /* the values that the suite states; often not all */
    Settings trust;    /* likewise, of the configurations that are known to be right */
    const char *doubt; /* that the suite itself states, or nullptr */
    Strings contrast;  /* axes whose every value gets a carefully measured best */
    Strings names;     /* that --set can replace */
    const char *skip;  /* a feature that the device lacks, or nullptr */
} Outline;

/* `sets` are texts of the form NAME=V[,V...]; names that the benchmark lacks are passed over. */
Outline suite_outline(Suite *suite, Arena *arena, const char *benchmark, Strings sets);

/* Fails with EXIT_USAGE where an axis changes neither the program nor its launch. */
void suite_require_live_axes(Suite *suite, const char *benchmark, Strings sets);

/* The fields that follow from the suite: names, size, work, headline, roof, clock and is_featured. */
ProblemRecord suite_describe(Suite *suite, Arena *arena, const char *benchmark, Settings size);

/* The benchmark's `where`. */
bool suite_allows(Suite *suite, Point point);

Plan suite_plan(Suite *suite, Arena *arena, Point point, size_t variant);

/* Of a suite that `has_answer`: that answer, from one device's results, or nullptr. `sizes`, `configs`
 * and `metrics` hold each row's, parsed. */
typedef struct {
    Results results;
    const Settings *sizes, *configs, *metrics;
} Evidence;
const char *suite_answer(Suite *suite, Arena *arena, Evidence evidence);
