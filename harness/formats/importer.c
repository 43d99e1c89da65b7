#include "formats/importer.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/hash.h"
#include "formats/complete.h"
#include "store/upsert.h"
#include "store/write.h"

enum { LEFT_OUT_LISTED = 12 };

/* What a message quotes from a file must not steer the terminal. */
static char *printable(char *text) {
    for (char *letter = text; *letter; letter++)
        if ((unsigned char)*letter < ' ')
            *letter = ' ';
    return text;
}

void importer_refuse(Importer *importer, const char *format, ...) {
    char message[1024];
    va_list values;
    va_start(values, format);
    vsnprintf(message, sizeof message, format, values);
    va_end(values);
    const char *line = importer->line     ? arena_format(&importer->arena, ":%zu", importer->line)
                       : importer->record ? arena_format(&importer->arena, ", record %zu", importer->record)
                                          : "";
    fail(EXIT_USAGE, "%s%s: %s. Nothing of this file was stored.", importer->name, line, printable(message));
}

void importer_leave_out(Importer *importer, const char *what) {
    for (size_t i = 0; i < importer->left_out.count; i++)
        if (i == LEFT_OUT_LISTED || text_equal(importer->left_out.items[i], what))
            return;
    *ARENA_PUSH(&importer->arena, importer->left_out.items, importer->left_out.count) =
        arena_text(&importer->arena, what);
}

static void note_left_out(Importer *importer) {
    Text list = {};
    for (size_t i = 0; i < importer->left_out.count; i++)
        text_add(&list, "%s%s", i ? "; " : "",
                 i < LEFT_OUT_LISTED ? importer->left_out.items[i] : "and more");
    if (list.length)
        note("%s: left out, since clsweep has nothing of the same meaning: %s", importer->name,
             printable(text_finish(&list, &importer->arena)));
}

char *importer_text(Importer *importer) {
    if (importer->size_bytes > (size_t)IMPORT_MOST_WHOLE_MIB << 20)
        importer_refuse(importer, "only a CSV file may be larger than %d MiB", IMPORT_MOST_WHOLE_MIB);
    return arena_bytes(&importer->arena, importer->bytes, importer->size_bytes);
}

static void flush_samples(Importer *importer) {
    SampleSet set = {importer->samples.worker, importer->samples.phase, importer->samples.batch,
                     importer->samples.times_ns, importer->samples.count};
    store_add_samples(importer->store, importer->samples.trial, &set);
    importer->samples.count = 0;
}

static void add_sample(Importer *importer, const Row *row) {
    if (row->sample.number == 1 || row->trial.id != importer->samples.trial ||
        row->sample.worker != importer->samples.worker || row->sample.batch != importer->samples.batch ||
        !text_equal(row->sample.phase, importer->samples.phase))
        flush_samples(importer);
    importer->samples.trial = row->trial.id;
    importer->samples.worker = row->sample.worker;
    importer->samples.batch = row->sample.batch;
    snprintf(importer->samples.phase, sizeof importer->samples.phase, "%s", row->sample.phase);
    importer->samples.times_ns =
        memory_resize(importer->samples.times_ns, (importer->samples.count | 1023) + 1, sizeof(double));
    importer->samples.times_ns[importer->samples.count++] = row->sample.time_ns;
}

static void touch(Importer *importer, int64_t problem) {
    if (!importer->touched_count || importer->touched[importer->touched_count - 1] != problem)
        *ARENA_PUSH(&importer->arena, importer->touched, importer->touched_count) = problem;
}

/* Chains all that tells one record from another onto its parent's `key`. True unless the row before had the
 * same. */
static bool is_another(struct Adopted *last, uint64_t *key, const char *const *texts, size_t count) {
    for (size_t i = 0; i < count; i++)
        *key = hash_text(*key, texts[i]);
    bool differs = last->key != *key;
    last->key = *key;
    return differs;
}
#define IS_ANOTHER(last, key, ...) \
    is_another(last, key, (const char *[]){__VA_ARGS__}, COUNT_OF(((const char *[]){__VA_ARGS__})))

/* Most problems of a history have one row, which needs no election. */
static bool wins_alone(const Importer *importer, Row *row) {
    TrialRecord *trial = &row->trial;
    bool has_figure = status_has_time(trial->status);
    trial->is_best |= has_figure && row->problem.is_finished && !importer->marks_winners && !trial->is_tie;
    return trial->is_best == has_figure;
}

static UpsertOutcome store_trial(Importer *importer, Row *row, uint64_t key, bool is_first) {
    TrialRecord *trial = &row->trial;
    const double figures[] = {trial->status, trial->median_ns, trial->published_rate};
    key = hash_bytes(key, figures, sizeof figures);
    trial->id = importer->trial.id;
    if (!IS_ANOTHER(&importer->trial, &key, trial->config, trial->local_size))
        return TRIAL_KNOWN;
    bool is_decided = is_first && wins_alone(importer, row);
    UpsertOutcome outcome = store_upsert_trial(importer->store, importer->problem.id, trial);
    if (outcome == TRIAL_ADDED && row->problem.is_finished && !is_decided)
        touch(importer, importer->problem.id);
    importer->trial.id = trial->id;
    importer->samples.asked_trial = 0; /* the id of a dropped trial may come again */
    return outcome;
}

static UpsertOutcome store_row(Importer *importer, Row *row) {
    Store *store = importer->store;
    const ProblemRecord *problem = &row->problem;
    uint64_t key = 0;
    if (IS_ANOTHER(&importer->run, &key, row->run.uuid, run_state_names[row->run.state]))
        importer->run.id = store_upsert_run(store, &row->run) ? row->run.id : 0;
    if (!importer->run.id)
        return TRIAL_KNOWN;
    if (IS_ANOTHER(&importer->device, &key, row->device.device_id) || row->device.facts) {
        store_upsert_device(store, importer->run.id, &row->device);
        importer->device.id = row->device.id;
    }
    bool is_new_problem = false;
    if (IS_ANOTHER(&importer->problem, &key, problem->suite, problem->benchmark, problem->size,
                   problem->is_finished ? "finished" : "")) {
        is_new_problem = store_upsert_problem(store, importer->device.id, &row->problem);
        importer->problem.id = problem->id;
    }
    if (row->answer)
        store_put_answer(store, importer->device.id, problem->suite, row->answer);
    return store_trial(importer, row, key, is_new_problem);
}

static bool awaits_samples(Importer *importer, int64_t trial) {
    if (trial != importer->samples.asked_trial)
        importer->samples.is_awaited = store_awaits_samples(importer->store, trial);
    importer->samples.asked_trial = trial;
    return importer->samples.is_awaited;
}

void importer_add(Importer *importer, Row row) {
    complete_row(importer, &row);
    UpsertOutcome outcome = store_row(importer, &row);
    if (outcome == TRIAL_DIFFERS && row.problem.is_finished)
        importer_refuse(importer,
                        "%s/%s on '%s' at %s has another result already, in this file or the database; a "
                        "different size, config, device_id, label or started_at tells two results apart",
                        row.problem.suite, row.problem.benchmark, row.device.name, row.run.started_at);
    importer->counts.added += outcome == TRIAL_ADDED;
    if (!isnan(row.sample.time_ns) && row.trial.id && awaits_samples(importer, row.trial.id))
        add_sample(importer, &row);
    else if (outcome != TRIAL_ADDED)
        importer->counts.has_known = true;
    arena_clear(&importer->scratch);
}

void importer_finish(Importer *importer) {
    note_left_out(importer);
    flush_samples(importer);
    store_forget_awaited(importer->store);
    for (size_t i = 0; i < importer->touched_count; i++)
        store_elect_winner(importer->store, importer->touched[i], importer->marks_winners);
}

void importer_free(Importer *importer) {
    free(importer->samples.times_ns);
    for (size_t i = 0; i < IMPORTER_MEMOS; i++)
        text_free(&importer->memos[i].reading);
    sheet_close(&importer->sheet);
    arena_free(&importer->scratch);
    arena_free(&importer->arena);
}
