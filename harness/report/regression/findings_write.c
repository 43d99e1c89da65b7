/* Findings as text, JSON, Markdown and JUnit XML. */
#include <math.h>

#include "model/doubts.h"
#include "model/settings.h"
#include "query/findings.h"
#include "report/regression/findings_write.h"
#include "report/regression/wording.h"
#include "report/summary/overview.h"
#include "report/text/escape.h"

/* A finding as people read it. A part that does not apply is "". */
typedef struct {
    const char *kind, *device, *benchmark, *size, *since, *detail, *changed;
} Phrases;

static const char *name_of(const Findings *findings, const HistorySeries *series) {
    return series ? wording_workload(findings->arena, series->workload) : "whole device";
}

static Phrases phrases_of(const Findings *findings, const Finding *finding) {
    Arena *arena = findings->arena;
    Phrases phrases = {finding_kind_name(finding->kind), finding->device->name,
                       name_of(findings, finding->series), .size = "", .detail = finding->message};
    if (!isnan(finding->ratio))
        phrases.size = arena_format(arena, "%s (%s)", wording_ratio(arena, finding->ratio),
                                    wording_interval(arena, finding->low, finding->high));
    phrases.since =
        arena_format(arena, "run %lld (%.10s)", (long long)finding->since->id, finding->since->started_at);
    TrialRecord trial = {.config = finding->config.config, .local_size = finding->config.local_size};
    const char *config = trial.config && (*trial.local_size || !text_equal(trial.config, "{}"))
                             ? overview_config(arena, &trial)
                             : "";
    if (*config)
        phrases.detail = arena_format(arena, "%s [%s]", finding->message, config);
    Text changed = {};
    for (size_t i = 0; i < finding->changed.count; i++)
        text_add(&changed, "%s%s", i ? "; " : "", finding->changed.items[i]);
    phrases.changed = text_finish(&changed, arena);
    return phrases;
}

static const char *sentence_of(Arena *arena, Phrases phrases) {
    return arena_format(arena, "%s%s%s, since %s. %s%s.", phrases.detail, *phrases.size ? ": time " : "",
                        phrases.size, phrases.since,
                        *phrases.changed ? "Changed then: " : "Nothing recorded changed then",
                        phrases.changed);
}

static size_t count_failing(const Findings *findings) {
    size_t count = 0;
    while (count < findings->count && finding_fails(&findings->items[count]))
        count++;
    return count;
}

static size_t count_unjudged(const Findings *findings) {
    size_t count = 0;
    for (size_t i = 0; i < findings->judged_count; i++)
        count += findings->judged[i].lacks_history;
    return count;
}

static const char *headline_of(const Findings *findings) {
    size_t failing = count_failing(findings), unjudged = count_unjudged(findings);
    if (failing)
        return arena_format(findings->arena, "FAIL: %zu finding%s to look at", failing,
                            failing == 1 ? "" : "s");
    return unjudged && unjudged == findings->judged_count ? "No verdict yet" : "OK: no regression";
}

static void add_doubts(Strings *remarks, const Findings *findings) {
    Arena *arena = findings->arena;
    size_t unchecked = 0;
    for (const Judged *judged = findings->judged;
         judged && judged < findings->judged + findings->judged_count; judged++) {
        for (size_t i = 0; i < judged->doubts.count; i++) {
            if (text_equal(judged->doubts.items[i].name, DOUBT_UNCHECKED))
                unchecked++;
            else
                *ARENA_PUSH(arena, remarks->items, remarks->count) =
                    arena_format(arena, "Warning: %s on %s: %s.", name_of(findings, judged->series),
                                 judged->device->name, judged->doubts.items[i].text);
        }
    }
    if (unchecked)
        *ARENA_PUSH(arena, remarks->items, remarks->count) =
            arena_format(arena, "No answer is stated for %zu series, so they are unchecked.", unchecked);
}

/* What a reader needs to know about the run itself, a sentence each. */
static Strings remarks_of(const Findings *findings) {
    Arena *arena = findings->arena;
    const RunRecord *run = findings->run;
    Strings remarks = {};
    size_t earlier = findings->history->run_count - 1, unjudged = count_unjudged(findings), accepted_count;
    *ARENA_PUSH(arena, remarks.items, remarks.count) = arena_format(
        arena, "Run %lld (%s%s%s, %s, %s): %zu series, against %zu earlier run%s.", (long long)run->id,
        run->label, *run->label ? ", " : "", run->started_at, run_origin_names[run->origin],
        run_state_names[run->state], findings->judged_count, earlier, earlier == 1 ? "" : "s");
    if (unjudged)
        *ARENA_PUSH(arena, remarks.items, remarks.count) = arena_format(
            arena,
            "Too little history to judge the times of %zu series: each needs %d earlier runs of this label.",
            unjudged, DETECTOR_FEWEST);
    add_doubts(&remarks, findings);
    Settings conditions = journal_conditions(findings->store, arena, run->id);
    Text text = {};
    for (size_t i = 0; i < conditions.count; i++)
        text_add(&text, "%s%s %s%s", i ? ", " : "Conditions: ", conditions.items[i].name,
                 conditions.items[i].text, i + 1 == conditions.count ? "." : "");
    if (conditions.count)
        *ARENA_PUSH(arena, remarks.items, remarks.count) = text_finish(&text, arena);
    Acceptance *accepted = journal_acceptances(findings->store, arena, run->id, &accepted_count);
    for (size_t i = 0; i < accepted_count; i++)
        *ARENA_PUSH(arena, remarks.items, remarks.count) = arena_format(
            arena, "Accepted: %s on %s: %s",
            accepted[i].workload.suite ? wording_workload(arena, &accepted[i].workload) : "everything",
            accepted[i].device, accepted[i].reason);
    return remarks;
}

static void write_text(Text *out, const Findings *findings) {
    Arena *arena = findings->arena;
    Strings remarks = remarks_of(findings);
    for (size_t i = 0; i < remarks.count; i++)
        text_add(out, "%s\n", escape_line(arena, remarks.items[i]));
    for (size_t i = 0; i < findings->count; i++) {
        Phrases phrases = phrases_of(findings, &findings->items[i]);
        text_add(out, "\n%s: %s on %s\n  %s\n", phrases.kind, escape_line(arena, phrases.benchmark),
                 escape_line(arena, phrases.device), escape_line(arena, sentence_of(arena, phrases)));
    }
    text_add(out, "\n%s.%s\n", headline_of(findings),
             count_failing(findings) ? " If it is meant, run 'clsweep accept BENCHMARK --reason TEXT'." : "");
}

static void write_markdown(Text *out, const Findings *findings) {
    text_add(out, "## clsweep check. %s\n\n", headline_of(findings));
    if (findings->count)
        text_add(out,
                 "| finding | device | benchmark | time (95%% interval) | since | what | changed then |\n"
                 "|---|---|---|---|---|---|---|\n");
    for (size_t i = 0; i < findings->count; i++) {
        Phrases row = phrases_of(findings, &findings->items[i]);
        const char *cells[] = {row.kind,  row.device, row.benchmark, row.size,
                               row.since, row.detail, row.changed};
        wording_markdown_row(out, findings->arena, cells, COUNT_OF(cells));
    }
    Strings remarks = remarks_of(findings);
    for (size_t i = 0; i < remarks.count; i++)
        text_add(out, "%s- %s\n", !i && findings->count ? "\n" : "",
                 escape_markdown(findings->arena, remarks.items[i]));
}

static void write_json_finding(Text *out, const Finding *finding) {
    text_add(out, "{\"kind\":\"%s\"", finding_kind_name(finding->kind));
    wording_json_text(out, "device", finding->device->name);
    wording_json_text(out, "device_id", finding->device->device_id);
    wording_json_workload(out, finding->series ? finding->series->workload : nullptr);
    wording_json_text(out, "subject", finding->subject);
    wording_json_raw(out, "config", finding->config.config);
    wording_json_text(out, "local_size", finding->config.local_size);
    wording_json_number(out, "ratio", finding->ratio);
    wording_json_number(out, "ratio_low", finding->low);
    wording_json_number(out, "ratio_high", finding->high);
    text_add(out, ",\"since_run\":%lld", (long long)finding->since->id);
    wording_json_text(out, "since", finding->since->started_at);
    wording_json_text(out, "message", finding->message);
    text_add(out, ",\"changed\":[");
    for (size_t i = 0; i < finding->changed.count; i++) {
        text_add(out, "%s", i ? "," : "");
        text_add_json(out, finding->changed.items[i]);
    }
    text_add(out, "]}");
}

static void write_json(Text *out, const Findings *findings) {
    const RunRecord *run = findings->run;
    text_add(out, "{\"run_id\":%lld", (long long)run->id);
    wording_json_text(out, "label", run->label);
    wording_json_text(out, "started_at", run->started_at);
    wording_json_text(out, "origin", run_origin_names[run->origin]);
    text_add(out,
             ",\"passed\":%s,\"series\":%zu,\"earlier_runs\":%zu,\"too_little_history\":%zu,\"conditions\":{",
             count_failing(findings) ? "false" : "true", findings->judged_count,
             findings->history->run_count - 1, count_unjudged(findings));
    Settings conditions = journal_conditions(findings->store, findings->arena, run->id);
    for (size_t i = 0; i < conditions.count; i++) {
        text_add(out, "%s\"%s\":", i ? "," : "", conditions.items[i].name);
        text_add_json(out, conditions.items[i].text);
    }
    text_add(out, "},\"doubted\":[");
    for (size_t i = 0, count = 0; i < findings->judged_count; i++) {
        const Judged *judged = &findings->judged[i];
        if (!judged->doubts.count)
            continue;
        text_add(out, "%s\n{\"doubts\":%s", count++ ? "," : "",
                 settings_json(findings->arena, judged->doubts));
        wording_json_text(out, "device", judged->device->name);
        wording_json_workload(out, judged->series->workload);
        text_add(out, "}");
    }
    text_add(out, "],\"findings\":[");
    for (size_t i = 0; i < findings->count; i++) {
        text_add(out, "%s\n", i ? "," : "");
        write_json_finding(out, &findings->items[i]);
    }
    text_add(out, "]}\n");
}

typedef struct {
    Text xml;
    size_t tests, failures, skipped;
} Cases;

/* One test case, with all the findings about it. */
static void add_case(Cases *cases, const Findings *findings, Judged judged) {
    Arena *arena = findings->arena;
    const Finding *gravest = nullptr;
    Text lines = {};
    for (const Finding *finding = findings->items; finding && finding < findings->items + findings->count;
         finding++) {
        if (finding->device != judged.device || finding->series != judged.series)
            continue;
        gravest = gravest ? gravest : finding;
        text_add(&lines, "%s: %s\n", finding_kind_name(finding->kind),
                 sentence_of(arena, phrases_of(findings, finding)));
    }
    for (size_t i = 0; i < judged.doubts.count; i++)
        text_add(&lines, "%s: %s\n", judged.doubts.items[i].name, judged.doubts.items[i].text);
    const char *body = escape_html(arena, text_finish(&lines, arena));
    bool fails = gravest && finding_fails(gravest);
    text_add(&cases->xml, "<testcase classname=\"%s\" name=\"%s\">", escape_html(arena, judged.device->name),
             escape_html(arena, name_of(findings, judged.series)));
    if (fails)
        text_add(&cases->xml, "<failure type=\"%s\" message=\"%s\">%s</failure>",
                 finding_kind_name(gravest->kind), escape_html(arena, gravest->message), body);
    else if (judged.lacks_history)
        text_add(&cases->xml, "<skipped message=\"too little history\"/>");
    if (!fails && *body)
        text_add(&cases->xml, "<system-out>%s</system-out>", body);
    text_add(&cases->xml, "</testcase>\n");
    cases->tests++;
    cases->failures += fails;
    cases->skipped += !fails && judged.lacks_history;
}

static void write_junit(Text *out, const Findings *findings) {
    Cases cases = {};
    for (const Finding *finding = findings->items; finding && finding < findings->items + findings->count;
         finding++)
        if (!finding->series || finding->kind == FINDING_MISSING)
            add_case(&cases, findings, (Judged){finding->device, finding->series, false, {}});
    for (size_t i = 0; i < findings->judged_count; i++)
        add_case(&cases, findings, findings->judged[i]);
    text_add(
        out,
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n<testsuite name=\"clsweep\" tests=\"%zu\""
        " failures=\"%zu\" errors=\"0\" skipped=\"%zu\" "
        "timestamp=\"%.19s\">\n%s</testsuite>\n</testsuites>\n",
        cases.tests, cases.failures, cases.skipped, findings->run->started_at, text_string(&cases.xml));
    text_free(&cases.xml);
}

void findings_write(Text *out, const Findings *findings, FindingsFormat format) {
    static void (*const writers[])(Text *, const Findings *) = {write_text, write_json, write_markdown,
                                                                write_junit};
    writers[format](out, findings);
}
