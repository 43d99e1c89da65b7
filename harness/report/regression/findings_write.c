#include "report/regression/findings_write.h"

#include <math.h>

#include "base/json.h"
#include "model/display.h"
#include "model/doubts.h"
#include "model/settings.h"
#include "report/text/describe.h"
#include "report/text/escape.h"
#include "report/text/table.h"
#include "store/annotations.h"

/* The parts of a finding's description. A part that does not apply is "". */
typedef struct {
    const char *kind, *device, *benchmark, *time_change, *since, *detail, *changed;
} FindingText;

/* Returns a change such as "+12.3%", or a factor such as "2.05x" where the time has doubled or halved. */
static const char *format_ratio(Arena *arena, double ratio) {
    if (isnan(ratio))
        return "";
    return ratio >= 2 || ratio <= 0.5 ? arena_format(arena, "%sx", display_number(arena, ratio, 3))
                                      : arena_format(arena, "%+.1f%%", 100 * (ratio - 1));
}

static const char *format_interval(Arena *arena, double low, double high) {
    return isnan(low) ? ""
                      : arena_format(arena, "%s to %s", format_ratio(arena, low), format_ratio(arena, high));
}

static const char *describe_series(const Findings *findings, const HistorySeries *series) {
    return series ? describe_workload(findings->arena, series->workload) : "whole device";
}

static FindingText describe_finding(const Findings *findings, const Finding *finding) {
    Arena *arena = findings->arena;
    FindingText parts = {finding_kind_name(finding->kind), finding->device->name,
                         describe_series(findings, finding->series), .time_change = "",
                         .detail = finding->message};
    if (!isnan(finding->ratio))
        parts.time_change = arena_format(arena, "%s (%s)", format_ratio(arena, finding->ratio),
                                         format_interval(arena, finding->low, finding->high));
    parts.since =
        arena_format(arena, "run %lld (%.10s)", (long long)finding->since->id, finding->since->started_at);
    TrialRecord trial = {.config = finding->config.config, .local_size = finding->config.local_size};
    const char *config = trial.config && (*trial.local_size || !text_equal(trial.config, "{}"))
                             ? describe_config(arena, &trial)
                             : "";
    if (*config)
        parts.detail = arena_format(arena, "%s [%s]", finding->message, config);
    Text changed = {};
    for (size_t i = 0; i < finding->changed.count; i++)
        text_add(&changed, "%s%s", i ? "; " : "", finding->changed.items[i]);
    parts.changed = text_finish(&changed, arena);
    return parts;
}

static const char *join_into_sentences(Arena *arena, FindingText parts) {
    return arena_format(arena, "%s%s%s, since %s. %s%s.", parts.detail, *parts.time_change ? ": time " : "",
                        parts.time_change, parts.since,
                        *parts.changed ? "What changed in that run: "
                                       : "No change to the setup was recorded in that run",
                        parts.changed);
}

/* The findings that fail the run come first in the list. */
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

static const char *describe_outcome(const Findings *findings) {
    size_t failing = count_failing(findings), unjudged = count_unjudged(findings);
    if (failing)
        return arena_format(findings->arena, "FAIL: %zu finding%s to look at", failing,
                            failing == 1 ? "" : "s");
    return unjudged && unjudged == findings->judged_count ? "No verdict yet" : "OK: no regression";
}

static void add_doubt_notes(Strings *notes, const Findings *findings) {
    Arena *arena = findings->arena;
    size_t unchecked = 0;
    for (const JudgedSeries *judged = findings->judged;
         judged && judged < findings->judged + findings->judged_count; judged++) {
        for (size_t i = 0; i < judged->doubts.count; i++) {
            if (text_equal(judged->doubts.items[i].name, DOUBT_UNCHECKED))
                unchecked++;
            else
                *ARENA_PUSH(arena, notes->items, notes->count) =
                    arena_format(arena, "Warning: %s on %s: %s.", describe_series(findings, judged->series),
                                 judged->device->name, judged->doubts.items[i].text);
        }
    }
    if (unchecked)
        *ARENA_PUSH(arena, notes->items, notes->count) =
            arena_format(arena, "No answer is stated for %zu series, so they are unchecked.", unchecked);
}

/* Returns sentences about the run itself: its history, its doubts, its conditions and what was accepted in
 * it. */
static Strings collect_run_notes(const Findings *findings) {
    Arena *arena = findings->arena;
    const RunRecord *run = findings->run;
    Strings notes = {};
    size_t earlier = findings->history->run_count - 1, unjudged = count_unjudged(findings), accepted_count;
    *ARENA_PUSH(arena, notes.items, notes.count) = arena_format(
        arena, "Run %lld (%s%s%s, %s, %s): %zu series, against %zu earlier run%s.", (long long)run->id,
        run->label, *run->label ? ", " : "", run->started_at, run_origin_names[run->origin],
        run_state_names[run->state], findings->judged_count, earlier, earlier == 1 ? "" : "s");
    if (unjudged)
        *ARENA_PUSH(arena, notes.items, notes.count) = arena_format(
            arena,
            "Too little history to judge the times of %zu series: each needs %d earlier runs of this label.",
            unjudged, DETECTOR_LEARNING_NIGHTS);
    add_doubt_notes(&notes, findings);
    Settings conditions = store_conditions(findings->store, arena, run->id);
    Text text = {};
    for (size_t i = 0; i < conditions.count; i++)
        text_add(&text, "%s%s %s%s", i ? ", " : "Conditions: ", conditions.items[i].name,
                 conditions.items[i].text, i + 1 == conditions.count ? "." : "");
    if (conditions.count)
        *ARENA_PUSH(arena, notes.items, notes.count) = text_finish(&text, arena);
    Acceptance *accepted = store_acceptances(findings->store, arena, run->id, &accepted_count);
    for (size_t i = 0; i < accepted_count; i++)
        *ARENA_PUSH(arena, notes.items, notes.count) = arena_format(
            arena, "Accepted: %s on %s: %s",
            accepted[i].workload.suite ? describe_workload(arena, &accepted[i].workload) : "everything",
            accepted[i].device, accepted[i].reason);
    return notes;
}

static void write_text(Text *out, const Findings *findings) {
    Arena *arena = findings->arena;
    Strings notes = collect_run_notes(findings);
    for (size_t i = 0; i < notes.count; i++)
        text_add(out, "%s\n", escape_line(arena, notes.items[i]));
    for (size_t i = 0; i < findings->count; i++) {
        FindingText parts = describe_finding(findings, &findings->items[i]);
        text_add(out, "\n%s: %s on %s\n  %s\n", parts.kind, escape_line(arena, parts.benchmark),
                 escape_line(arena, parts.device), escape_line(arena, join_into_sentences(arena, parts)));
    }
    text_add(out, "\n%s.%s\n", describe_outcome(findings),
             count_failing(findings)
                 ? " To accept an intended change, run 'clsweep accept BENCHMARK --reason TEXT'."
                 : "");
}

static void write_markdown(Text *out, const Findings *findings) {
    text_add(out, "## clsweep check. %s\n\n", describe_outcome(findings));
    Table table = {findings->arena, .alignment = "lllllll", .keeps_empty_columns = true};
    table_add_heading(&table, "finding|device|benchmark|time (95% interval)|since|what|changed in that run");
    for (size_t i = 0; i < findings->count; i++) {
        FindingText row = describe_finding(findings, &findings->items[i]);
        const char *cells[] = {row.kind,  row.device, row.benchmark, row.time_change,
                               row.since, row.detail, row.changed};
        for (size_t j = 0; j < COUNT_OF(cells); j++)
            table_add(&table, cells[j]);
    }
    if (findings->count) {
        table_write(out, &table, TABLE_MARKDOWN);
        text_add(out, "\n");
    }
    Strings notes = collect_run_notes(findings);
    for (size_t i = 0; i < notes.count; i++)
        text_add(out, "- %s\n", escape_markdown(findings->arena, notes.items[i]));
}

/* Adds the members suite, benchmark and size. All three are null where `series` is nullptr. */
static void add_json_series(Json *object, Arena *arena, const HistorySeries *series) {
    json_add_text(object, "suite", series ? series->workload->suite : nullptr);
    json_add_text(object, "benchmark", series ? series->workload->benchmark : nullptr);
    json_add(object, "size", series ? json_parse(arena, series->workload->size) : nullptr);
}

static void add_json_finding(Json *object, Arena *arena, const Finding *finding) {
    json_add_text(object, "kind", finding_kind_name(finding->kind));
    json_add_text(object, "device", finding->device->name);
    json_add_text(object, "device_id", finding->device->device_id);
    add_json_series(object, arena, finding->series);
    json_add_text(object, "subject", finding->subject);
    json_add(object, "config", json_parse(arena, finding->config.config));
    json_add_text(object, "local_size", finding->config.local_size);
    json_add_number(object, "ratio", finding->ratio);
    json_add_number(object, "ratio_low", finding->low);
    json_add_number(object, "ratio_high", finding->high);
    json_add_integer(object, "since_run", finding->since->id);
    json_add_text(object, "since", finding->since->started_at);
    json_add_text(object, "message", finding->message);
    json_add_strings(object, "changed", finding->changed);
}

static void add_json_doubted(Json *array, const Findings *findings) {
    for (size_t i = 0; i < findings->judged_count; i++) {
        const JudgedSeries *judged = &findings->judged[i];
        if (!judged->doubts.count)
            continue;
        Json *object = json_add_object(array, nullptr);
        json_add(object, "doubts", settings_object(findings->arena, judged->doubts));
        json_add_text(object, "device", judged->device->name);
        add_json_series(object, findings->arena, judged->series);
    }
}

static void write_json(Text *out, const Findings *findings) {
    Arena *arena = findings->arena;
    const RunRecord *run = findings->run;
    Json *root = json_new_object(arena);
    json_add_integer(root, "run_id", run->id);
    json_add_text(root, "label", run->label);
    json_add_text(root, "started_at", run->started_at);
    json_add_text(root, "origin", run_origin_names[run->origin]);
    json_add_bool(root, "passed", !count_failing(findings));
    json_add_integer(root, "series", (int64_t)findings->judged_count);
    json_add_integer(root, "earlier_runs", (int64_t)findings->history->run_count - 1);
    json_add_integer(root, "too_little_history", (int64_t)count_unjudged(findings));
    Settings conditions = store_conditions(findings->store, arena, run->id);
    Json *object = json_add_object(root, "conditions");
    for (size_t i = 0; i < conditions.count; i++)
        json_add_text(object, conditions.items[i].name, conditions.items[i].text);
    add_json_doubted(json_add_array(root, "doubted"), findings);
    Json *array = json_add_array(root, "findings");
    for (size_t i = 0; i < findings->count; i++)
        add_json_finding(json_add_object(array, nullptr), arena, &findings->items[i]);
    json_write(out, root);
}

typedef struct {
    Text xml;
    size_t tests, failures, skipped;
} JunitCases;

/* Adds the test case of one series or device, with all findings about it. */
static void add_junit_case(JunitCases *cases, const Findings *findings, JudgedSeries judged) {
    Arena *arena = findings->arena;
    const Finding *most_severe = nullptr;
    Text lines = {};
    for (const Finding *finding = findings->items; finding && finding < findings->items + findings->count;
         finding++) {
        if (finding->device != judged.device || finding->series != judged.series)
            continue;
        most_severe = most_severe ? most_severe : finding;
        text_add(&lines, "%s: %s\n", finding_kind_name(finding->kind),
                 join_into_sentences(arena, describe_finding(findings, finding)));
    }
    for (size_t i = 0; i < judged.doubts.count; i++)
        text_add(&lines, "%s: %s\n", judged.doubts.items[i].name, judged.doubts.items[i].text);
    const char *body = escape_html(arena, text_finish(&lines, arena));
    bool fails = most_severe && finding_fails(most_severe);
    text_add(&cases->xml, "<testcase classname=\"%s\" name=\"%s\">", escape_html(arena, judged.device->name),
             escape_html(arena, describe_series(findings, judged.series)));
    if (fails)
        text_add(&cases->xml, "<failure type=\"%s\" message=\"%s\">%s</failure>",
                 finding_kind_name(most_severe->kind), escape_html(arena, most_severe->message), body);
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
    JunitCases cases = {};
    for (const Finding *finding = findings->items; finding && finding < findings->items + findings->count;
         finding++)
        if (!finding->series || finding->kind == FINDING_MISSING)
            add_junit_case(&cases, findings, (JudgedSeries){finding->device, finding->series, false, {}});
    for (size_t i = 0; i < findings->judged_count; i++)
        add_junit_case(&cases, findings, findings->judged[i]);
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
