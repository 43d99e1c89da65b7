#include "formats/row_store.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/hash.h"
#include "formats/row_defaults.h"
#include "store/imported_results.h"
#include "store/results.h"
#include "store/samples.h"

/* A record of the previous row. The next row usually shares it, which saves a look-up. */
typedef struct {
    uint64_t key;
    int64_t id;
} PreviousRecord;

typedef struct RowStore {
    Store *store;
    PreviousRecord run, device, problem, trial;
    Ids problems_to_rank; /* they gained a trial, so their winner must be chosen again */

    /* The trials that the current problem had before these rows. They are loaded only when needed. */
    struct {
        Results results;
        bool is_loaded;
        Arena arena;
    } stored;

    /* The samples of consecutive rows, which are stored together as one set. */
    struct {
        int64_t trial, worker, batch;
        char phase[16];
        double *times_ns;
        size_t count;
    } samples;
    /* The trial that store_awaits_samples() was last asked about, and its answer. */
    int64_t checked_trial;
    bool trial_awaits_samples;
} RowStore;

static void release(void *object) {
    RowStore *rows = object;
    free(rows->samples.times_ns);
    arena_free(&rows->stored.arena);
}

void row_store_begin(Importer *importer, Store *store) {
    importer->row_store = ARENA_NEW(&importer->arena, RowStore, 1);
    importer->row_store->store = store;
    arena_own(&importer->arena, importer->row_store, release);
}

static void flush_samples(RowStore *rows) {
    SampleSet set = {rows->samples.worker, rows->samples.phase, rows->samples.batch, rows->samples.times_ns,
                     rows->samples.count};
    store_add_samples(rows->store, rows->samples.trial, &set);
    rows->samples.count = 0;
}

static void add_sample(RowStore *rows, const FlatRow *row) {
    if (row->sample.number == 1 || row->trial.id != rows->samples.trial ||
        row->sample.worker != rows->samples.worker || row->sample.batch != rows->samples.batch ||
        !text_equal(row->sample.phase, rows->samples.phase))
        flush_samples(rows);
    rows->samples.trial = row->trial.id;
    rows->samples.worker = row->sample.worker;
    rows->samples.batch = row->sample.batch;
    snprintf(rows->samples.phase, sizeof rows->samples.phase, "%s", row->sample.phase);
    rows->samples.times_ns =
        memory_resize(rows->samples.times_ns, (rows->samples.count | 1023) + 1, sizeof(double));
    rows->samples.times_ns[rows->samples.count++] = row->sample.time_ns;
}

static bool awaits_samples(RowStore *rows, int64_t trial) {
    if (trial != rows->checked_trial)
        rows->trial_awaits_samples = store_awaits_samples(rows->store, trial);
    rows->checked_trial = trial;
    return rows->trial_awaits_samples;
}

/* Hashes the texts that identify a record into `key`, which holds the key of its parent record. Returns
 * whether the result differs from the previous row's. */
static bool update_key(PreviousRecord *previous, uint64_t *key, const char *const *texts, size_t count) {
    for (size_t i = 0; i < count; i++)
        *key = hash_text(*key, texts[i]);
    bool differs = previous->key != *key;
    previous->key = *key;
    return differs;
}
#define KEY_CHANGED(previous, key, ...) \
    update_key(previous, key, (const char *[]){__VA_ARGS__}, COUNT_OF(((const char *[]){__VA_ARGS__})))

/* Whether the current problem already has this trial, with the same status and time. */
static bool is_stored(RowStore *rows, const TrialRecord *trial) {
    if (!rows->stored.is_loaded) {
        arena_clear(&rows->stored.arena);
        rows->stored.results =
            store_results(rows->store, &rows->stored.arena, (ResultScope){.problem = rows->problem.id});
        rows->stored.is_loaded = true;
    }
    for (size_t i = 0; i < rows->stored.results.count; i++) {
        const TrialRecord *stored = &rows->stored.results.rows[i].trial;
        if (text_equal(stored->config, trial->config) && text_equal(stored->local_size, trial->local_size))
            return stored->status == trial->status &&
                   !(fabs(stored->median_ns / trial->median_ns - 1) > UPSERT_TOLERANCE);
    }
    return false;
}

/* Marks the first row of a new problem as its winner, where it can be one. Returns false if the problem must
 * still be ranked. Most problems in a history have only one row, so this saves a query for each. */
static bool mark_sole_winner(const Importer *importer, FlatRow *row) {
    TrialRecord *trial = &row->trial;
    bool has_time = status_has_time(trial->status);
    trial->is_best |= has_time && row->problem.is_finished && !importer->has_winner_column && !trial->is_tie;
    return trial->is_best == has_time;
}

static void queue_for_ranking(Importer *importer, int64_t problem) {
    Ids *queue = &importer->row_store->problems_to_rank;
    if (!queue->count || queue->items[queue->count - 1] != problem)
        *ARENA_PUSH(&importer->arena, queue->items, queue->count) = problem;
}

static UpsertOutcome upsert_trial(Importer *importer, FlatRow *row, uint64_t key, bool is_new_problem) {
    RowStore *rows = importer->row_store;
    TrialRecord *trial = &row->trial;
    const double values[] = {trial->status, trial->median_ns, trial->published_rate};
    key = hash_bytes(key, values, sizeof values);
    trial->id = rows->trial.id;
    if (!KEY_CHANGED(&rows->trial, &key, row->exact_config ? row->exact_config : trial->config,
                     trial->local_size))
        return TRIAL_KNOWN;
    /* Earlier releases imported {"A":1.0} as {"A":1}, and such a trial must not be added a second time. */
    if (row->exact_config && !is_stored(rows, trial))
        trial->config = row->exact_config;
    bool is_ranked = is_new_problem && mark_sole_winner(importer, row);
    UpsertOutcome outcome = store_upsert_trial(rows->store, rows->problem.id, trial);
    if (outcome == TRIAL_ADDED && row->problem.is_finished && !is_ranked)
        queue_for_ranking(importer, rows->problem.id);
    rows->trial.id = trial->id;
    rows->checked_trial = 0; /* SQLite may reuse the id of a trial that was dropped. */
    return outcome;
}

static UpsertOutcome upsert_row(Importer *importer, FlatRow *row) {
    RowStore *rows = importer->row_store;
    Store *store = rows->store;
    const ProblemRecord *problem = &row->problem;
    uint64_t key = 0;
    if (KEY_CHANGED(&rows->run, &key, row->run.uuid, run_state_names[row->run.state]))
        rows->run.id = store_upsert_run(store, &row->run) ? row->run.id : 0;
    if (!rows->run.id)
        return TRIAL_KNOWN;
    if (KEY_CHANGED(&rows->device, &key, row->device.device_id) || row->device.facts) {
        store_upsert_device(store, rows->run.id, &row->device);
        rows->device.id = row->device.id;
    }
    bool is_new_problem = false;
    if (KEY_CHANGED(&rows->problem, &key, problem->suite, problem->benchmark, problem->size,
                    problem->is_finished ? "finished" : "")) {
        is_new_problem = store_upsert_problem(store, rows->device.id, &row->problem);
        rows->problem.id = problem->id;
        rows->stored.results = (Results){};
        rows->stored.is_loaded = is_new_problem;
    }
    if (row->answer)
        store_put_answer(store, rows->device.id, problem->suite, row->answer);
    return upsert_trial(importer, row, key, is_new_problem);
}

void row_store_add(Importer *importer, FlatRow row) {
    /* Only a row that came from a database has a run_uuid. In any other row, 1.0 and 1 are the same value. */
    if (!row.run.uuid)
        row.exact_config = nullptr;
    row_defaults_apply(importer, &row);
    UpsertOutcome outcome = upsert_row(importer, &row);
    if (outcome == TRIAL_DIFFERS && row.problem.is_finished)
        importer_refuse(
            importer,
            "%s/%s on '%s' at %s has another result already, in this file or the database; to keep "
            "both, give them a different size, config, device_id, label or started_at",
            row.problem.suite, row.problem.benchmark, row.device.name, row.run.started_at);
    importer->counts.added += outcome == TRIAL_ADDED;
    if (!isnan(row.sample.time_ns) && row.trial.id && awaits_samples(importer->row_store, row.trial.id))
        add_sample(importer->row_store, &row);
    else if (outcome != TRIAL_ADDED)
        importer->counts.has_duplicates = true;
    arena_clear(&importer->scratch);
}

void row_store_finish(Importer *importer) {
    RowStore *rows = importer->row_store;
    flush_samples(rows);
    store_forget_awaited(rows->store);
    for (size_t i = 0; i < rows->problems_to_rank.count; i++)
        store_mark_winner(rows->store, rows->problems_to_rank.items[i], importer->has_winner_column);
}
