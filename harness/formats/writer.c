#include "formats/writer.h"
#include "store/results.h"
#include "store/samples.h"

#include <math.h>

FlatRow writer_flat_row(const Result *result) {
    const ProblemRecord *problem = result->problem;
    FlatRow row = {
        .run = *result->run, .device = *result->device, .problem = *problem, .trial = result->trial};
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
                          ? store_sample_sets(export->store, &export->problem_arena, trial->id)
                          : (SampleSets){};
    bool is_confirmed = false;
    for (size_t i = 0; i < sets.count; i++)
        is_confirmed |= text_equal(sets.items[i].phase, "confirm");
    double *times_ns = nullptr;
    size_t count = 0;
    for (size_t i = 0; i < sets.count; i++)
        for (size_t j = 0;
             j < sets.items[i].count && text_equal(sets.items[i].phase, "confirm") == is_confirmed; j++)
            *ARENA_PUSH(&export->problem_arena, times_ns, count) = sets.items[i].times_ns[j];
    return (SampleSet){.times_ns = times_ns, .count = count};
}

static void write_result(Export *export, FlatRow row, void (*write_row)(Export *export, const FlatRow *row)) {
    SampleSets sets = export->request.with_samples
                          ? store_sample_sets(export->store, &export->problem_arena, row.trial.id)
                          : (SampleSets){};
    if (!sets.count)
        write_row(export, &row);
    for (size_t i = 0; i < sets.count; i++) {
        row.sample.worker = sets.items[i].worker;
        row.sample.phase = sets.items[i].phase;
        row.sample.batch = sets.items[i].batch;
        for (size_t j = 0; j < sets.items[i].count; j++) {
            row.sample.number = (int64_t)j + 1;
            row.sample.time_ns = sets.items[i].times_ns[j];
            write_row(export, &row);
            row.device.facts = row.answer = nullptr;
        }
    }
}

void writer_for_each_row(Export *export, Results problem,
                         void (*write_row)(Export *export, const FlatRow *row)) {
    const Result *first = problem.rows;
    bool is_new_device = first->device->id != export->previous_device;
    for (size_t i = 0; i < problem.count; i++) {
        FlatRow row = writer_flat_row(&problem.rows[i]);
        if (i || !is_new_device)
            row.device.facts = nullptr;
        if (!i && (is_new_device || !text_equal(first->problem->suite, export->previous_suite)))
            row.answer =
                store_answer(export->store, &export->problem_arena, first->device->id, first->problem->suite);
        write_result(export, row, write_row);
    }
    export->previous_device = first->device->id;
    export->previous_suite = first->problem->suite;
}

size_t writer_column_count(const Export *export) {
    size_t count = 0;
    while (flat_columns[count].name &&
           (export->request.with_samples || !flat_row_is_sample_column(&flat_columns[count])))
        count++;
    return count;
}

void writer_add_text(Json *object, const char *key, const char *text) {
    if (text)
        json_add_text(object, key, text);
}

void writer_add_number(Json *object, const char *key, double number) {
    if (isfinite(number))
        json_add_number(object, key, number);
}
