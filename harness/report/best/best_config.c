#include "report/best/best_config.h"

#include <math.h>

double best_config_gain(const BestConfig *best) {
    for (const Result *row = best->trials.rows; row < best->trials.rows + best->trials.count; row++)
        if (row->trial.is_baseline)
            return 1 / (best->result->trial.median_ns / row->trial.median_ns);
    return NAN;
}

double best_config_loss(const BestConfig *best) {
    for (const Result *row = best->trials.rows; row < best->trials.rows + best->trials.count; row++)
        if (row->trial.is_best)
            return fmax(0, best->result->trial.median_ns / row->trial.median_ns - 1);
    return 0;
}
