#include <math.h>

#include "analysis/summary.h"
#include "base/settings.h"
#include "campaign/contest.h"
#include "store/write.h"

enum { FEWEST_SAMPLES = 2 };
static const double SEARCH_SAMPLES_NS = 100e6;

Point entry_point(const Contest *contest, Settings config) {
    return (Point){contest->benchmark, contest->size, config};
}

Job entry_job(Contest *contest, Arena *arena, const Entry *entry) {
    Point point = entry_point(contest, entry->config);
    Plan *plan = ARENA_NEW(arena, Plan, 1);
    if (contest->outline->skip) {
        const Setting *local = settings_find(entry->config, LOCAL_SIZE);
        *plan = (Plan){.skip = contest->outline->skip, .local_size = local ? local->text : "auto"};
    } else {
        *plan = suite_plan(contest->suite, arena, point, 0);
    }
    Request request = {.kind = REQUEST_MEASURE,
                       .suite = *contest->file,
                       .effort = contest->campaign->effort,
                       .point = point,
                       .source_hash = plan->routine.source_hash,
                       .check = true};
    return (Job){request, plan};
}

Entry *entry_new(Contest *contest, Arena *arena, Settings config, Job *job) {
    Arena *own = &contest->arena;
    Entry *entry = ARENA_NEW(own, Entry, 1);
    entry->config = config;
    *job = entry_job(contest, arena, entry);
    entry->record = (TrialRecord){
        .config = settings_json(own, config),
        .local_size = arena_text(own, job->plan->local_size),
        .global_size = arena_text(own, job->plan->global_size),
        .build_options = arena_text(own, job->plan->routine.options),
    };
    entry_fail(contest, entry, STATUS_SKIPPED, job->plan->skip);
    return entry;
}

bool entry_has_time(const Entry *entry) {
    return status_has_time(entry->record.status);
}

Entry *entry_leader(const Contest *contest) {
    Entry *leader = NULL;
    for (size_t i = 0; i < contest->entry_count; i++) {
        Entry *entry = contest->entries[i];
        if (entry_has_time(entry) && (!leader || entry->record.median_ns < leader->record.median_ns))
            leader = entry;
    }
    return leader;
}

static void add_metric(Text *json, const char *name, double value) {
    text_add(json, "%s", json->bytes[json->length - 1] == '{' ? "" : ",");
    text_add_json(json, name);
    text_add(json, ":");
    text_add_json_number(json, value);
}

static const char *metrics_json(Contest *contest, const Entry *entry) {
    const ProblemRecord *problem = &contest->problem;
    double median_ns = entry->record.median_ns;
    Text json = {0};
    text_add(&json, "%s", settings_json(&contest->arena, entry->metrics));
    json.length--; /* its closing brace */
    if (problem->headline == HEADLINE_LATENCY)
        add_metric(&json, arena_format(&contest->arena, "ns_per_%s", problem->item),
                   median_ns / problem->items);
    else if (problem->item && problem->items > 0)
        add_metric(&json, arena_format(&contest->arena, "g%s_per_s", problem->item),
                   problem->items / median_ns);
    if (entry->shares.count)
        text_add(&json, "%s\"step_ns\":{", json.length > 1 ? "," : "");
    for (size_t i = 0; i < entry->shares.count; i++)
        add_metric(&json, entry->shares.items[i].name, round(entry->shares.items[i].number * median_ns));
    text_add(&json, "%s", entry->shares.count ? "}}" : "}");
    return text_finish(&json, &contest->arena);
}

void entry_summarize(Contest *contest, Entry *entry, double *times_ns, size_t count) {
    Summary summary = summary_of(times_ns, count);
    entry->record.samples = (int64_t)count;
    entry->record.median_ns = summary.median_ns;
    entry->record.ci_low_ns = summary.low_ns;
    entry->record.ci_high_ns = summary.high_ns;
    entry->record.metrics = metrics_json(contest, entry);
}

void entry_fail(Contest *contest, Entry *entry, Status status, const char *message) {
    TrialRecord *record = &entry->record;
    record->status = status;
    record->message = arena_text(&contest->arena, message);
    record->samples = 0;
    record->median_ns = record->ci_low_ns = record->ci_high_ns = NAN;
    record->metrics = NULL;
}

void entry_store(Contest *contest, Entry *entry) {
    store_put_trial(contest->campaign->store, contest->problem.id, &entry->record);
}

bool entry_measure(Contest *contest, Entry *entry, Job *job) {
    const Entry *leader = entry_leader(contest);
    Store *store = contest->campaign->store;
    Arena *arena = &contest->arena;
    Reply reply = {.status = STATUS_SKIPPED, .message = job->plan->skip};
    job->request.sampling =
        (SamplingRule){FEWEST_SAMPLES, effort_rules[contest->campaign->effort].most_samples,
                       leader ? leader->record.median_ns : (double)NAN, SEARCH_SAMPLES_NS};
    if (!job->plan->skip)
        reply = crew_serve(contest->crew, arena, job);
    bool has_time = status_has_time(reply.status) && reply.time_count;
    entry_fail(contest, entry, has_time || !status_has_time(reply.status) ? reply.status : STATUS_CRASHED,
               reply.message);
    entry->record.checked = reply.checked;
    entry->worker = crew_worker_number(contest->crew);
    entry->metrics = reply.metrics;
    entry->shares = reply.shares;
    double *sorted_ns = (double *)arena_bytes(arena, reply.times_ns, reply.time_count * sizeof(double));
    if (has_time)
        entry_summarize(contest, entry, sorted_ns, reply.time_count);
    store_begin(store);
    entry_store(contest, entry);
    store_add_samples(store, entry->record.id,
                      &(SampleSet){contest->first_worker + crew_worker_number(contest->crew), "search",
                                   (int64_t)reply.batch, reply.times_ns, reply.time_count});
    store_commit(store);
    return reply.revokes;
}
