#include "formats/writers.h"

#include <math.h>

Row writer_row(const Result *result) {
    const ProblemRecord *problem = result->problem;
    Row row = {.run = *result->run, .device = *result->device, .problem = *problem, .trial = result->trial};
    row.sample.time_ns = NAN;
    row.gb_per_s = problem->bytes / row.trial.median_ns;
    row.gflop_per_s = problem->flops / row.trial.median_ns;
    if (!(row.trial.published_rate > 0))
        row.trial.published_rate = NAN;
    else if (problem->headline == HEADLINE_BYTES)
        row.gb_per_s = row.trial.published_rate;
    else if (problem->headline == HEADLINE_FLOPS)
        row.gflop_per_s = row.trial.published_rate;
    return row;
}

SampleSet writer_reported_samples(Export *export, const TrialRecord *trial) {
    SampleSets sets = status_has_time(trial->status)
                          ? store_sample_sets(export->store, &export->arena, trial->id)
                          : (SampleSets){};
    bool is_confirmed = false;
    for (size_t i = 0; i < sets.count; i++)
        is_confirmed |= text_equal(sets.items[i].phase, "confirm");
    double *times_ns = nullptr;
    size_t count = 0;
    for (size_t i = 0; i < sets.count; i++)
        for (size_t j = 0;
             j < sets.items[i].count && text_equal(sets.items[i].phase, "confirm") == is_confirmed; j++)
            *ARENA_PUSH(&export->arena, times_ns, count) = sets.items[i].times_ns[j];
    return (SampleSet){.times_ns = times_ns, .count = count};
}

void writer_next_item(Export *export) {
    text_add(&export->text, "%s\n", export->count++ ? "," : "");
}

void writer_add_text(Export *export, const char *key, const char *text) {
    if (!text)
        return;
    text_add(&export->text, ", \"%s\": ", key);
    text_add_json(&export->text, text);
}

void writer_add_number(Export *export, const char *key, double number) {
    if (!isfinite(number))
        return;
    text_add(&export->text, ", \"%s\": ", key);
    text_add_number(&export->text, number);
}
