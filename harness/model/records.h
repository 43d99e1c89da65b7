/* What is stored of a run, as plain structs. A number that is absent is NAN; a text that is absent is
 * nullptr. An `id` is the row's own in one database. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "model/status.h"

/* In order of progress: a copy of a run that is further along replaces an earlier one. */
typedef enum : uint8_t { RUN_RUNNING, RUN_INTERRUPTED, RUN_COMPLETE } RunState;
typedef enum : uint8_t { ORIGIN_MEASURED, ORIGIN_IMPORTED } RunOrigin;

typedef struct {
    int64_t id;
    const char *uuid;
    RunState state;
    const char *label; /* "" where there is none */
    const char *started_at;
    const char *host;
    RunOrigin origin;
    const char *source; /* of an imported run: the tool, and where its figures were published */
    const char *clsweep_version;
    /* JSON: {"targets": [...], "device": SEL, "effort": ..., "set": [...]}; no targets means every suite. */
    const char *selection;
} RunRecord;

/* A platform/device pair as one run saw it. */
typedef struct {
    int64_t id;
    const char *device_id;   /* the same across reboots, platform order and driver upgrades */
    const char *hardware_id; /* shared by the pairs that are one piece of hardware */
    const char *platform, *name, *driver;
    const char *type;  /* cpu, gpu, accelerator or other */
    const char *facts; /* JSON: one entry of `clsweep devices --json` */
} DeviceRecord;

/* The metric that a benchmark's results are reported in. */
typedef enum : uint8_t {
    HEADLINE_TIME,
    HEADLINE_BYTES,
    HEADLINE_FLOPS,
    HEADLINE_ITEMS,
    HEADLINE_LATENCY
} Headline;

/* One benchmark at one size on one device of a run. */
typedef struct {
    int64_t id;
    const char *suite, *benchmark;
    const char *size; /* JSON object, keys sorted */
    const char *about;
    double bytes, flops, items; /* the work of one sample */
    const char *item;           /* what `items` counts: "op", "pixel", "load" */
    Headline headline;
    /* The benchmark whose best rate bounds `flops`, else `items`: "peak/fp32". "" where only memory bandwidth
     * bounds the work; nullptr where no roofline applies. */
    const char *roof;
    double footprint_bytes;  /* of its inputs and outputs */
    const char *cache;       /* the footprint against the last cache: fits, partly or exceeds */
    const char *clock;       /* event or host */
    const char *source_hash; /* of the kernel source and what it includes */
    const char *data_hash;   /* of the suite file and the data files it reads */
    const char *strategy;    /* exhaustive, partial (cut short), auto, random, or given (named ones alone) */
    const char *inputs;      /* JSON object: each argument's type, length and data, in words */
    const char *outputs;     /* a digest of its outputs (stats/digest.h); nullptr for a built-in suite */
    const char *lacks;       /* the feature that the device lacks, where that is why nothing ran */
    double space_size;       /* configurations before `where` */
    bool is_featured;        /* the size at which a summary shows this benchmark */
    bool is_finished;        /* its sweep ended, and its winner, if any, is marked */
} ProblemRecord;

/* One configuration of a problem. */
typedef struct {
    int64_t id;
    const char *config; /* JSON object of the tuning values, keys sorted */
    const char *global_size, *local_size, *build_options;
    const char *message;
    const char *checked; /* what its outputs were compared with; see docs/checking.md */
    int64_t samples;
    double median_ns, ci_low_ns, ci_high_ns;
    const char *metrics; /* JSON object */
    /* Above 0 where another tool published a rate and no time: the headline figure, in rate_of()'s unit. */
    double published_rate;
    const char *doubts; /* JSON object: a short mark for each doubt about its figure, and a sentence */
    /* JSON object: the local size of each launch, where the kernel or the steps chose it and not
     * `local_size`. */
    const char *launch_sizes;
    const char *program_hash; /* of its source, build options and kernel names */
    Status status;
    bool is_best, is_baseline;
    bool is_tie;  /* it is not the winner, but is not measurably slower */
    bool is_race; /* its output varied from launch to launch */
} TrialRecord;

/* A row of the `results` view. */
typedef struct {
    const RunRecord *run;
    const DeviceRecord *device;
    const ProblemRecord *problem;
    TrialRecord trial;
} Result;

typedef struct {
    Result *rows;
    size_t count;
} Results;

/* The rows from `first` on that share its problem. */
Results results_of_problem(Results all, size_t first);

/* The enums' values as the database and exports write them. Each list ends with nullptr. */
extern const char *const run_state_names[], *const run_origin_names[], *const headline_names[];

/* A tuning value or a size, by name. */
typedef struct {
    const char *name;
    const char *text; /* as a person writes it: 4, 0.5, fast, true */
    double number;    /* NAN unless it is one */
    bool is_boolean;
} Setting;

typedef struct {
    Setting *items;
    size_t count;
} Settings;
