#include <math.h>
#include <string.h>

#include "base/hash.h"
#include "model/doubts.h"
#include "model/metrics.h"
#include "model/settings.h"
#include "run/sweep.h"
#include "stats/summary.h"
#include "store/write.h"

enum { FEWEST_SAMPLES = 2 };
static constexpr double SEARCH_SAMPLES_NS = 100e6;

Point entry_point(const Contest *contest, Settings config) {
    return (Point){contest->benchmark, contest->size, config};
}

Job entry_job(Contest *contest, Arena *arena, const Entry *entry) {
    Point point = entry_point(contest, entry->config);
    Plan *plan = ARENA_NEW(arena, Plan, 1);
    const char *skip = contest->outline->skip ? contest->outline->skip : entry->skip;
    if (skip) {
        const Setting *local = settings_find(entry->config, LOCAL_SIZE);
        *plan = (Plan){.skip = skip,
                       .lacks_feature = contest->outline->skip != nullptr,
                       .local_size = local ? local->text : "auto"};
    } else {
        *plan = suite_plan(contest->suite, arena, point, 0);
    }
    Request request = {.kind = REQUEST_MEASURE,
                       .suite = *contest->file,
                       .effort = contest->spec->effort,
                       .point = point,
                       .source_hash = plan->routine.source_hash,
                       .check = true};
    return (Job){request, plan};
}

/* Equal for configurations that differ only in how they are launched. */
static const char *program_hash_of(Arena *arena, const Routine *routine) {
    uint64_t hash = routine->program_hash;
    const char *last = nullptr;
    for (const Step *step = routine->steps; step && step < routine->steps + routine->step_count; step++) {
        if (step->kernel && !text_equal(step->kernel, last))
            hash = hash_text(hash, last = step->kernel);
    }
    return last ? hash_hex(arena, hash) : nullptr;
}

Job entry_name(Contest *contest, Arena *arena, Entry *entry) {
    Arena *own = &contest->arena;
    Job job = entry_job(contest, arena, entry);
    entry->record.config = settings_json(own, entry->config);
    entry->record.local_size = arena_text(own, job.plan->local_size);
    entry->record.global_size = arena_text(own, job.plan->global_size);
    entry->record.build_options = arena_text(own, job.plan->routine.options);
    entry->record.program_hash = program_hash_of(own, &job.plan->routine);
    entry_fail(contest, entry, STATUS_SKIPPED, job.plan->skip);
    return job;
}

/* The database spells a fraction in its own way, and in fewer digits. */
static Setting respelt(const Axis *axis, Setting fallback, Setting stored) {
    if (!strchr(stored.text, '.'))
        return stored;
    if (stored.number == fallback.number)
        return fallback;
    size_t digit = axis_find(axis, &stored);
    return digit < axis->count ? axis->values[digit] : stored;
}

Settings entry_config_of(Contest *contest, Settings baseline, const TrialRecord *trial) {
    Settings stored = settings_from_json(&contest->arena, trial->config);
    Settings config = {ARENA_NEW(&contest->arena, Setting, baseline.count), baseline.count};
    if (trial->local_size && *trial->local_size)
        stored = settings_with(&contest->arena, stored, (Setting){LOCAL_SIZE, trial->local_size, NAN, false});
    for (size_t i = 0; i < config.count; i++) {
        const Setting *setting = settings_find(stored, baseline.items[i].name);
        config.items[i] =
            setting ? respelt(&contest->outline->axes[i], baseline.items[i], *setting) : baseline.items[i];
    }
    return config;
}

bool entry_has_time(const Entry *entry) {
    return status_has_time(entry->record.status);
}

static void challenge(Contest *contest, const Entry *entry) {
    if (entry_has_time(entry) &&
        (!contest->leader || entry->record.median_ns < contest->leader->record.median_ns))
        contest->leader = entry;
}

void entry_rank(Contest *contest, const Entry *entry) {
    if (entry == contest->leader) { /* its new figure may be worse */
        contest->leader = nullptr;
        for (size_t i = 0; i < contest->entry_count; i++)
            challenge(contest, contest->entries[i]);
    }
    challenge(contest, entry);
}

void entry_summarize(Contest *contest, Entry *entry, double *times_ns, size_t count) {
    Summary summary = summary_of(times_ns, count);
    entry->record.samples = (int64_t)count;
    entry->record.median_ns = summary.median_ns;
    entry->record.ci_low_ns = summary.low_ns;
    entry->record.ci_high_ns = summary.high_ns;
    entry->record.metrics =
        metrics_json(&contest->arena, &contest->problem, summary.median_ns, entry->metrics, entry->shares);
}

void entry_fail(Contest *contest, Entry *entry, Status status, const char *message) {
    TrialRecord *record = &entry->record;
    record->status = status;
    record->message = arena_text(&contest->arena, message);
    record->samples = 0;
    record->median_ns = record->ci_low_ns = record->ci_high_ns = NAN;
    record->metrics = record->doubts = nullptr;
}

void entry_add_doubt(Contest *contest, Entry *entry, const char *mark, const char *sentence) {
    if (doubt_add(&contest->arena, &entry->record, mark, sentence))
        entry_store(contest, entry);
}

void entry_store(Contest *contest, Entry *entry) {
    store_put_trial(contest->spec->store, contest->problem.id, &entry->record);
}

/* A read past the end gives NaN, or a crash. */
static const char *with_guessed_lengths(Arena *arena, const Plan *plan, const Reply *reply) {
    const char *message = reply->message;
    bool is_launch =
        message && reply->status == STATUS_CRASHED && (strstr(message, "launch") || strstr(message, "timed"));
    bool may_overrun = is_launch || text_equal(reply->effect, "gave only NaN") ||
                       (message && reply->status == STATUS_WRONG && strstr(message, "out of bounds"));
    Text names = {};
    for (const Arg *arg = plan->args; may_overrun && arg < plan->args + plan->arg_count; arg++)
        if (arg->is_guessed)
            text_add(&names, "%s'%s' (%llu)", names.length ? " or " : "", arg->name,
                     (unsigned long long)arg->count);
    if (!names.length)
        return message;
    return arena_format(
        arena, "%s\n%s the guessed length of %s, if the kernel goes past it; --arg NAME=LENGTH sets one",
        message, reply->effect ? "A cause may be the made-up data, or" : "The likely cause is",
        text_finish(&names, arena));
}

Reply entry_serve(Contest *contest, Arena *arena, Entry *entry, Job *job) {
    Agreement *agreement = &contest->agreement;
    Request *request = &job->request;
    bool compares = !job->plan->skip && plan_compares_any(job->plan);
    if (job->plan->skip || (compares && agreement->broken_trust))
        return (Reply){.status = STATUS_SKIPPED,
                       .message = job->plan->skip ? job->plan->skip : agreement->broken_trust,
                       .lacks_feature = job->plan->lacks_feature};
    request->peers = agreement->peers;
    request->peer_count = compares ? agreement->count : 0;
    request->trusts_peer = agreement->is_trusted;
    /* A built-in suite's answers are the host's, and change only with clsweep itself. */
    request->wants_digest =
        !contest->problem.outputs && !contest->file->is_builtin && contest->spec->selection;
    Reply reply = worker_pool_serve(contest->workers, arena, job);
    identity_require_same_data(contest);
    if (status_has_time(reply.status) && !reply.time_count && request->sampling.most)
        reply.status = STATUS_CRASHED;
    if (status_has_time(reply.status) && reply.digest)
        contest->problem.outputs = arena_text(&contest->arena, reply.digest);
    if (!request->dump_prefix && (request->check || !status_has_time(reply.status)))
        agreement_note(contest, entry, job->plan, &reply);
    entry->record.is_race |= reply.is_race;
    reply.message = with_guessed_lengths(arena, job->plan, &reply);
    return reply;
}

bool entry_measure(Contest *contest, Entry *entry, Job *job) {
    const Entry *leader = contest->leader;
    Store *store = contest->spec->store;
    Arena *arena = &contest->arena;
    job->request.sampling =
        (SamplingRule){FEWEST_SAMPLES, effort_rules[contest->spec->effort].most_samples,
                       leader ? leader->record.median_ns : (double)NAN, SEARCH_SAMPLES_NS};
    Reply reply = entry_serve(contest, arena, entry, job);
    bool has_time = status_has_time(reply.status);
    if (has_time && contest->outline->doubt)
        reply.doubts =
            settings_with(arena, reply.doubts, (Setting){"doubted", contest->outline->doubt, NAN, false});
    entry_fail(contest, entry, reply.status, reply.message);
    entry->record.checked = reply.checked;
    entry->record.doubts = has_time && reply.doubts.count ? settings_json(arena, reply.doubts) : nullptr;
    entry->record.launch_sizes =
        reply.launch_sizes.count ? settings_json(arena, reply.launch_sizes) : nullptr;
    entry->lacks_feature = reply.lacks_feature;
    entry->metrics = reply.metrics;
    entry->shares = reply.shares;
    double *sorted_ns = (double *)arena_bytes(arena, reply.times_ns, reply.time_count * sizeof(double));
    if (has_time)
        entry_summarize(contest, entry, sorted_ns, reply.time_count);
    store_begin(store);
    entry_store(contest, entry);
    store_add_samples(store, entry->record.id,
                      &(SampleSet){contest->first_worker + worker_pool_worker_number(contest->workers),
                                   "search", (int64_t)reply.batch, reply.times_ns, reply.time_count});
    store_commit(store);
    entry_rank(contest, entry);
    return reply.revokes;
}
