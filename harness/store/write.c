#include "store/write.h"

#include "base/json.h"
#include "store/fields.h"

void store_add_run(Store *store, RunRecord *run) {
    run->id = fields_insert(store, &run_fields, (Parents){}, run);
}

void store_set_run_state(Store *store, int64_t run, RunState state) {
    SQL_RUN(store, "UPDATE runs SET state = ? WHERE id = ?", run_state_names[state], run);
}

void store_put_device(Store *store, int64_t run, DeviceRecord *device) {
    Parents parents = {.first = run};
    device->id = fields_insert(store, &device_record_fields, parents, device);
    if (!device->id)
        device->id = fields_update(store, &device_record_fields, parents, device);
}

static Parents parents_of(Store *store, int64_t device, const ProblemRecord *problem) {
    int64_t workload = SQL_RUN(store, "SELECT id FROM workloads WHERE (suite, benchmark, size) = (?, ?, ?)",
                               problem->suite, problem->benchmark, problem->size);
    return (Parents){device,
                     workload ? workload : fields_insert(store, &workload_fields, (Parents){}, problem)};
}

bool store_add_problem(Store *store, int64_t device, ProblemRecord *problem) {
    store_begin(store);
    problem->id = fields_insert(store, &problem_fields, parents_of(store, device, problem), problem);
    store_commit(store);
    return problem->id;
}

void store_put_problem(Store *store, int64_t device, ProblemRecord *problem) {
    if (!store_add_problem(store, device, problem))
        problem->id = fields_update(store, &problem_fields, parents_of(store, device, problem), problem);
}

bool store_add_trial(Store *store, int64_t problem, TrialRecord *trial) {
    trial->id = fields_insert(store, &trial_fields, (Parents){.first = problem}, trial);
    return trial->id;
}

void store_put_trial(Store *store, int64_t problem, TrialRecord *trial) {
    if (store_add_trial(store, problem, trial))
        return;
    trial->id = fields_update(store, &trial_fields, (Parents){.first = problem}, trial);
    if (!status_has_time(trial->status)) /* it may have had one, until a later check */
        SQL_RUN(store, "DELETE FROM samples WHERE trial = ?", trial->id);
}

void store_add_samples(Store *store, int64_t trial, const SampleSet *samples) {
    if (!samples->count)
        return;
    Arena arena = {};
    Json *times = json_new_array(&arena);
    for (size_t i = 0; i < samples->count; i++)
        json_add_number(times, nullptr, samples->times_ns[i]);
    SQL_RUN(store, "INSERT INTO samples (trial, worker, phase, batch, times_ns) VALUES (?, ?, ?, ?, ?)",
            trial, samples->worker, samples->phase, samples->batch, json_compact(&arena, times));
    arena_free(&arena);
}

void store_put_answer(Store *store, int64_t device, const char *suite, const char *answer) {
    SQL_RUN(store, "INSERT OR REPLACE INTO answers (device, suite, answer) VALUES (?, ?, ?)", device, suite,
            answer);
}
