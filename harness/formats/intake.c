#include "formats/intake.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/hash.h"
#include "formats/complete.h"
#include "store/adopt.h"
#include "store/write.h"

enum { LEFT_OUT_LISTED = 12 };

/* What a message quotes from a file must not steer the terminal. */
static char *printable(char *text) {
    for (char *letter = text; *letter; letter++)
        if ((unsigned char)*letter < ' ')
            *letter = ' ';
    return text;
}

void intake_refuse(Intake *intake, const char *format, ...) {
    char message[1024];
    va_list values;
    va_start(values, format);
    vsnprintf(message, sizeof message, format, values);
    va_end(values);
    const char *line = intake->line     ? arena_format(&intake->arena, ":%zu", intake->line)
                       : intake->record ? arena_format(&intake->arena, ", record %zu", intake->record)
                                        : "";
    fail(EXIT_USAGE, "%s%s: %s. Nothing of this file was stored.", intake->name, line, printable(message));
}

void intake_leave_out(Intake *intake, const char *what) {
    for (size_t i = 0; i < intake->left_out.count; i++)
        if (i == LEFT_OUT_LISTED || text_equal(intake->left_out.items[i], what))
            return;
    *ARENA_PUSH(&intake->arena, intake->left_out.items, intake->left_out.count) =
        arena_text(&intake->arena, what);
}

static void note_left_out(Intake *intake) {
    Text list = {};
    for (size_t i = 0; i < intake->left_out.count; i++)
        text_add(&list, "%s%s", i ? "; " : "", i < LEFT_OUT_LISTED ? intake->left_out.items[i] : "and more");
    if (list.length)
        note("%s: left out, since clsweep has nothing of the same meaning: %s", intake->name,
             printable(text_finish(&list, &intake->arena)));
}

char *intake_text(Intake *intake) {
    if (intake->size_bytes > (size_t)IMPORT_MOST_WHOLE_MIB << 20)
        intake_refuse(intake, "only a CSV file may be larger than %d MiB", IMPORT_MOST_WHOLE_MIB);
    return arena_bytes(&intake->arena, intake->bytes, intake->size_bytes);
}

static void flush_samples(Intake *intake) {
    SampleSet set = {intake->samples.worker, intake->samples.phase, intake->samples.batch,
                     intake->samples.times_ns, intake->samples.count};
    store_add_samples(intake->store, intake->samples.trial, &set);
    intake->samples.count = 0;
}

static void add_sample(Intake *intake, const Row *row) {
    if (row->sample.number == 1 || row->trial.id != intake->samples.trial ||
        row->sample.worker != intake->samples.worker || row->sample.batch != intake->samples.batch ||
        !text_equal(row->sample.phase, intake->samples.phase))
        flush_samples(intake);
    intake->samples.trial = row->trial.id;
    intake->samples.worker = row->sample.worker;
    intake->samples.batch = row->sample.batch;
    snprintf(intake->samples.phase, sizeof intake->samples.phase, "%s", row->sample.phase);
    intake->samples.times_ns =
        memory_resize(intake->samples.times_ns, (intake->samples.count | 1023) + 1, sizeof(double));
    intake->samples.times_ns[intake->samples.count++] = row->sample.time_ns;
}

static void touch(Intake *intake, int64_t problem) {
    if (!intake->touched_count || intake->touched[intake->touched_count - 1] != problem)
        *ARENA_PUSH(&intake->arena, intake->touched, intake->touched_count) = problem;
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
static bool wins_alone(const Intake *intake, Row *row) {
    TrialRecord *trial = &row->trial;
    bool has_figure = status_has_time(trial->status);
    trial->is_best |= has_figure && row->problem.is_finished && !intake->marks_winners && !trial->is_tie;
    return trial->is_best == has_figure;
}

static TrialAdoption store_trial(Intake *intake, Row *row, uint64_t key, bool is_first) {
    TrialRecord *trial = &row->trial;
    const double figures[] = {trial->status, trial->median_ns, trial->published_rate};
    key = hash_bytes(key, figures, sizeof figures);
    trial->id = intake->trial.id;
    if (!IS_ANOTHER(&intake->trial, &key, trial->config, trial->local_size))
        return TRIAL_KNOWN;
    bool is_decided = is_first && wins_alone(intake, row);
    TrialAdoption outcome = store_adopt_trial(intake->store, intake->problem.id, trial);
    if (outcome == TRIAL_ADDED && row->problem.is_finished && !is_decided)
        touch(intake, intake->problem.id);
    intake->trial.id = trial->id;
    intake->samples.asked_trial = 0; /* the id of a dropped trial may come again */
    return outcome;
}

static TrialAdoption store_row(Intake *intake, Row *row) {
    Store *store = intake->store;
    const ProblemRecord *problem = &row->problem;
    uint64_t key = 0;
    if (IS_ANOTHER(&intake->run, &key, row->run.uuid, row->run.state))
        intake->run.id = store_adopt_run(store, &row->run) ? row->run.id : 0;
    if (!intake->run.id)
        return TRIAL_KNOWN;
    if (IS_ANOTHER(&intake->device, &key, row->device.device_id) || row->device.facts) {
        store_adopt_device(store, intake->run.id, &row->device);
        intake->device.id = row->device.id;
    }
    bool is_new_problem = false;
    if (IS_ANOTHER(&intake->problem, &key, problem->suite, problem->benchmark, problem->size,
                   problem->is_finished ? "finished" : "")) {
        is_new_problem = store_adopt_problem(store, intake->device.id, &row->problem);
        intake->problem.id = problem->id;
    }
    if (row->answer)
        store_put_answer(store, intake->device.id, problem->suite, row->answer);
    return store_trial(intake, row, key, is_new_problem);
}

static bool awaits_samples(Intake *intake, int64_t trial) {
    if (trial != intake->samples.asked_trial)
        intake->samples.is_awaited = store_awaits_samples(intake->store, trial);
    intake->samples.asked_trial = trial;
    return intake->samples.is_awaited;
}

void intake_add(Intake *intake, Row row) {
    complete_row(intake, &row);
    TrialAdoption outcome = store_row(intake, &row);
    if (outcome == TRIAL_DIFFERS && row.problem.is_finished)
        intake_refuse(intake,
                      "%s/%s on '%s' at %s has another result already, in this file or the database; a "
                      "different size, config, device_id, label or started_at tells two results apart",
                      row.problem.suite, row.problem.benchmark, row.device.name, row.run.started_at);
    intake->counts.added += outcome == TRIAL_ADDED;
    if (!isnan(row.sample.time_ns) && row.trial.id && awaits_samples(intake, row.trial.id))
        add_sample(intake, &row);
    else if (outcome != TRIAL_ADDED)
        intake->counts.has_known = true;
    arena_clear(&intake->scratch);
}

void intake_finish(Intake *intake) {
    note_left_out(intake);
    flush_samples(intake);
    store_forget_awaited(intake->store);
    for (size_t i = 0; i < intake->touched_count; i++)
        store_elect_winner(intake->store, intake->touched[i], intake->marks_winners);
}

void intake_free(Intake *intake) {
    free(intake->samples.times_ns);
    for (size_t i = 0; i < INTAKE_MEMOS; i++)
        text_free(&intake->memos[i].reading);
    sheet_close(&intake->sheet);
    arena_free(&intake->scratch);
    arena_free(&intake->arena);
}
