#include "run/candidate.h"

#include <math.h>
#include <string.h>

#include "base/hash.h"
#include "model/metrics.h"
#include "model/settings.h"
#include "run/agreement.h"
#include "run/effort.h"
#include "run/problem_inputs.h"
#include "stats/summary.h"
#include "stats/winner.h"
#include "store/results.h"
#include "store/samples.h"

static constexpr size_t FEWEST_SAMPLES = 2;
static constexpr double SEARCH_SAMPLING_BUDGET_NS = 100e6;

Point candidate_point(const Sweep *sweep, Settings config) {
    return (Point){sweep->benchmark, sweep->size, config};
}

Job candidate_job(Sweep *sweep, Arena *arena, const Candidate *candidate) {
    Point point = candidate_point(sweep, candidate->config);
    Plan *plan = ARENA_NEW(arena, Plan, 1);
    const char *skip = sweep->definition->skip ? sweep->definition->skip : candidate->skip;
    if (skip) {
        const Setting *local = settings_find(candidate->config, LOCAL_SIZE);
        *plan = (Plan){.skip = skip,
                       .lacks_feature = sweep->definition->skip != nullptr,
                       .local_size = local ? local->text : "auto"};
    } else {
        *plan = suite_plan(sweep->suite, arena, point, 0);
    }
    Request request = {.kind = REQUEST_MEASURE,
                       .suite = *sweep->file,
                       .effort = sweep->spec->effort,
                       .point = point,
                       .source_hash = plan->routine.source_hash,
                       .check = true};
    return (Job){request, plan};
}

/* The hash is equal for configurations that differ only in how they are launched. */
static const char *program_hash_of(Arena *arena, const Routine *routine) {
    uint64_t hash = routine->program_hash;
    const char *last_kernel = nullptr;
    for (const Step *step = routine->steps; step && step < routine->steps + routine->step_count; step++) {
        if (step->kernel && !text_equal(step->kernel, last_kernel))
            hash = hash_text(hash, last_kernel = step->kernel);
    }
    return last_kernel ? hash_hex(arena, hash) : nullptr;
}

Job candidate_init(Sweep *sweep, Arena *arena, Candidate *candidate) {
    Arena *sweep_arena = &sweep->arena;
    Job job = candidate_job(sweep, arena, candidate);
    candidate->record.config = settings_json(sweep_arena, candidate->config);
    candidate->record.local_size = arena_text(sweep_arena, job.plan->local_size);
    candidate->record.global_size = arena_text(sweep_arena, job.plan->global_size);
    candidate->record.build_options = arena_text(sweep_arena, job.plan->routine.options);
    candidate->record.program_hash = program_hash_of(sweep_arena, &job.plan->routine);
    candidate_reset(sweep, candidate, STATUS_SKIPPED, job.plan->skip);
    return job;
}

/* The database writes a fraction in its own way, with fewer digits. Returns the same value as the suite
 * writes it, so that the two compare equal as text. */
static Setting restore_spelling(const Axis *axis, Setting fallback, Setting stored) {
    if (!strchr(stored.text, '.'))
        return stored;
    if (stored.number == fallback.number)
        return fallback;
    size_t digit = axis_find(axis, &stored);
    return digit < axis->count ? axis->values[digit] : stored;
}

Settings candidate_config_of_trial(Sweep *sweep, Settings baseline, const TrialRecord *trial) {
    Settings stored = settings_from_json(&sweep->arena, trial->config);
    Settings config = {ARENA_NEW(&sweep->arena, Setting, baseline.count), baseline.count};
    if (trial->local_size && *trial->local_size)
        stored = settings_with(&sweep->arena, stored, (Setting){LOCAL_SIZE, trial->local_size, NAN, false});
    for (size_t i = 0; i < config.count; i++) {
        const Setting *setting = settings_find(stored, baseline.items[i].name);
        config.items[i] = setting ? restore_spelling(&sweep->definition->axes[i], baseline.items[i], *setting)
                                  : baseline.items[i];
    }
    return config;
}

bool candidate_has_time(const Candidate *candidate) {
    return status_has_time(candidate->record.status);
}

static void replace_fastest_if_beaten(Sweep *sweep, const Candidate *candidate) {
    if (winner_beats(&candidate->record, sweep->fastest ? &sweep->fastest->record : nullptr))
        sweep->fastest = candidate;
}

void candidate_update_fastest(Sweep *sweep, const Candidate *candidate) {
    if (candidate == sweep->fastest) { /* its new time may be worse */
        sweep->fastest = nullptr;
        for (size_t i = 0; i < sweep->candidate_count; i++)
            replace_fastest_if_beaten(sweep, sweep->candidates[i]);
    }
    replace_fastest_if_beaten(sweep, candidate);
}

void candidate_set_times(Sweep *sweep, Candidate *candidate, double *times_ns, size_t count) {
    Summary summary = summary_of(times_ns, count);
    candidate->record.samples = (int64_t)count;
    candidate->record.median_ns = summary.median_ns;
    candidate->record.ci_low_ns = summary.low_ns;
    candidate->record.ci_high_ns = summary.high_ns;
    candidate->record.metrics = metrics_json(&sweep->arena, &sweep->problem, summary.median_ns,
                                             candidate->metrics, candidate->shares);
}

void candidate_reset(Sweep *sweep, Candidate *candidate, Status status, const char *message) {
    TrialRecord *record = &candidate->record;
    record->status = status;
    record->message = arena_text(&sweep->arena, message);
    record->samples = 0;
    record->median_ns = record->ci_low_ns = record->ci_high_ns = NAN;
    record->metrics = record->doubts = nullptr;
}

void candidate_store(Sweep *sweep, Candidate *candidate) {
    store_put_trial(sweep->spec->store, sweep->problem.id, &candidate->record);
}

void candidate_store_samples(Sweep *sweep, const Candidate *candidate, const char *phase,
                             const Reply *reply) {
    int64_t worker = sweep->first_worker + worker_pool_worker_number(sweep->workers);
    store_add_samples(sweep->spec->store, candidate->record.id,
                      &(SampleSet){worker, phase, (int64_t)reply->batch, reply->times_ns, reply->time_count});
}

/* A kernel that goes past the end of an array reads NaN, writes out of bounds or crashes. For such a failure,
 * returns the reply's message with a hint that names the arrays whose lengths were guessed. */
static const char *add_guessed_length_hint(Arena *arena, const Plan *plan, const Reply *reply) {
    const char *message = reply->message;
    bool may_overrun = reply->may_have_overrun || reply->empty_output == OUTPUT_ONLY_NAN;
    Text names = {};
    for (const Arg *arg = plan->args; may_overrun && arg < plan->args + plan->arg_count; arg++)
        if (arg->is_guessed)
            text_add(&names, "%s'%s' (%llu)", names.length ? " or " : "", arg->name,
                     (unsigned long long)arg->count);
    if (!names.length)
        return message;
    return arena_format(
        arena, "%s\n%s the guessed length of %s, if the kernel goes past it; --arg NAME=LENGTH sets one",
        message, reply->empty_output ? "A cause may be the made-up data, or" : "The likely cause is",
        text_finish(&names, arena));
}

Reply candidate_run_job(Sweep *sweep, Arena *arena, Candidate *candidate, Job *job) {
    Agreement *agreement = &sweep->agreement;
    Request *request = &job->request;
    bool compares = !job->plan->skip && plan_lacks_any_answer(job->plan);
    if (job->plan->skip || (compares && agreement->trusted_failure))
        return (Reply){.status = STATUS_SKIPPED,
                       .message = job->plan->skip ? job->plan->skip : agreement->trusted_failure,
                       .lacks_feature = job->plan->lacks_feature};
    request->peers = agreement->peers;
    request->peer_count = compares ? agreement->peer_count : 0;
    request->trusts_peer = agreement->has_trusted;
    /* A built-in suite needs no digest: the host checks its answers, which change only with clsweep. */
    request->wants_digest =
        !sweep->problem.outputs && !sweep->file->is_builtin && !run_spec_is_scratch(sweep->spec);
    Reply reply = worker_pool_serve(sweep->workers, arena, job);
    problem_inputs_require_unchanged(sweep);
    if (status_has_time(reply.status) && !reply.time_count && request->sampling.most)
        reply.status = STATUS_CRASHED;
    if (status_has_time(reply.status) && reply.digest)
        sweep->problem.outputs = arena_text(&sweep->arena, reply.digest);
    if (!request->dump_prefix && (request->check || !status_has_time(reply.status)))
        agreement_record(sweep, candidate, job->plan, &reply);
    candidate->record.is_race |= reply.is_race;
    reply.message = add_guessed_length_hint(arena, job->plan, &reply);
    return reply;
}

bool candidate_measure(Sweep *sweep, Candidate *candidate, Job *job) {
    const Candidate *fastest = sweep->fastest;
    Store *store = sweep->spec->store;
    Arena *arena = &sweep->arena;
    job->request.sampling =
        (SamplingRule){FEWEST_SAMPLES, effort_limits(sweep->spec->effort)->most_samples,
                       fastest ? fastest->record.median_ns : (double)NAN, SEARCH_SAMPLING_BUDGET_NS};
    Reply reply = candidate_run_job(sweep, arena, candidate, job);
    bool has_time = status_has_time(reply.status);
    if (has_time && sweep->definition->doubt)
        reply.doubts =
            settings_with(arena, reply.doubts, (Setting){"doubted", sweep->definition->doubt, NAN, false});
    candidate_reset(sweep, candidate, reply.status, reply.message);
    candidate->record.checked = reply.checked;
    candidate->record.doubts = has_time && reply.doubts.count ? settings_json(arena, reply.doubts) : nullptr;
    candidate->record.launch_sizes =
        reply.launch_sizes.count ? settings_json(arena, reply.launch_sizes) : nullptr;
    candidate->lacks_feature = reply.lacks_feature;
    candidate->metrics = reply.metrics;
    candidate->shares = reply.shares;
    double *sorted_ns = (double *)arena_bytes(arena, reply.times_ns, reply.time_count * sizeof(double));
    if (has_time)
        candidate_set_times(sweep, candidate, sorted_ns, reply.time_count);
    store_begin(store);
    candidate_store(sweep, candidate);
    candidate_store_samples(sweep, candidate, "search", &reply);
    store_commit(store);
    candidate_update_fastest(sweep, candidate);
    return reply.has_corrected_answer;
}
