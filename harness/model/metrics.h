/* The table of metrics. A metric is a number that describes one configuration's result: its time, a rate, a
 * sensor's reading. To add one, add its row in metrics.c, and call metrics_add() where it is measured. It is
 * then sent from the worker, combined over rounds, stored and exported, and --metric selects it for figures,
 * tables and comparisons. No I/O. */
#pragma once

#include "model/settings.h"

typedef enum : uint8_t { BETTER_NEITHER, BETTER_LOWER, BETTER_HIGHER } Direction;

/* How two measurements of one configuration become one. */
typedef enum : uint8_t {
    COMBINE_DERIVED, /* it is not measured, but follows from the median time */
    COMBINE_LOWEST,
    COMBINE_HIGHEST,
    COMBINE_ANY, /* a flag, which is stored only where it is set */
} Combine;

typedef struct {
    /* In these two, "%s" stands for what the problem's `items` counts, such as "pixel". */
    const char *name, *unit;
    const char *quantity; /* as an axis is titled */
    Direction better;
    Combine combine;
    bool is_per_launch; /* it grows with the size, so results at different sizes cannot be compared */
    bool has_column;    /* in the `results` view; the others are members of its `metrics` */
    /* Of a derived metric: the work of one sample, which is NAN where the metric does not apply. The metric
     * is work over time where higher is better, and time over work where lower is. */
    double (*work)(const ProblemRecord *problem);
    const char *doubt; /* of a flag: why a result that has it is doubted */
} Metric;

/* Ends with {}. The first rows are in the order of Headline. */
extern const Metric metric_table[];

/* A metric's value for one result. */
typedef struct {
    double value, low, high; /* with its 95% interval, low <= high; NAN where absent */
    char unit[48];           /* GB/s, GFLOP/s, Gpixel/s, ns/load, ns */
    bool lower_is_better;
    bool is_per_launch; /* as in Metric */
} Rate;

/* The result in its problem's headline metric. */
Rate rate_of(const ProblemRecord *problem, const TrialRecord *trial);

/* The result in the metric `name`, which metric_require() has accepted; with nullptr, as rate_of(). Its value
 * is NAN where the result has no such metric. */
Rate metric_of(const char *name, const ProblemRecord *problem, const TrialRecord *trial);

/* The row of a metric that can be charted and compared, which is any that has a better direction and is no
 * flag. Fails with EXIT_USAGE, and lists those, for any other name. */
const Metric *metric_require(const char *name);
/* What a figure in this unit is called, such as "Bandwidth" for GB/s. */
const char *metric_quantity(const char *unit);

/* Returns `metrics` with one more measurement, combined with an earlier one as the metric's row says. NAN,
 * and 0 for a flag, add nothing. */
[[nodiscard]] Settings metrics_add(Arena *arena, Settings metrics, const char *name, double value);
/* Adds each of `later` that is in the table. */
[[nodiscard]] Settings metrics_combine(Arena *arena, Settings metrics, Settings later);
/* Only those that a suite's `verify` reported, which do not belong to any one set of samples. */
[[nodiscard]] Settings metrics_of_suite(Arena *arena, Settings metrics);
/* NAN where it is absent; 1 for a flag that is set. */
double metrics_value(Settings metrics, const char *name);

/* As a trial stores them: `measured`, the derived metrics, and "step_ns" from each step's share of the time.
 */
char *metrics_json(Arena *arena, const ProblemRecord *problem, double median_ns, Settings measured,
                   Settings shares);
/* The `measured` of such a text. */
Settings metrics_measured(Arena *arena, const ProblemRecord *problem, const char *json);
