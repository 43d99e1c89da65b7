#include "report/page/page.h"

#include "base/embedded.h"
#include "query/credits.h"
#include "report/paper/setup.h"
#include "report/paper/winners.h"
#include "report/text/escape.h"
#include "store/results.h"

typedef struct {
    Text *out;
    Arena *arena;
    const StandardCharts *charts;
    bool has_charts;
} HtmlPage;

/* Adds the charts of one suite, or with nullptr those that cover all suites. */
static void add_charts(const HtmlPage *page, const char *suite) {
    text_add(page->out, "<div class=\"charts\">\n");
    for (const SavedChart *chart = page->charts->saved;
         chart && chart < page->charts->saved + page->charts->count; chart++) {
        if (!text_equal(chart->suite, suite))
            continue;
        const char *name = chart->name;
        text_add(page->out, "<figure>");
        if (page->has_charts)
            text_add(page->out, "<img src=\"%s.svg\" alt=\"%s chart of %s\">", name, chart->kind,
                     suite ? escape_html(page->arena, suite) : "all suites");
        text_add(page->out, "<figcaption>%s: ", chart->kind);
        if (page->has_charts)
            text_add(page->out, "<a href=\"%s.pdf\">PDF</a>, ", name);
        else
            text_add(page->out, "not drawn; run gnuplot on the ");
        text_add(page->out,
                 "<a href=\"%s.gp\">script</a>, <a href=\"%s.dat\">data</a></figcaption></figure>\n", name,
                 name);
    }
    text_add(page->out, "</div>\n");
}

static void add_answers(const HtmlPage *page, const Selection *suite) {
    SelectedResults device_runs = selection_device_runs(suite);
    text_add(page->out, "<dl>\n");
    for (size_t i = 0; i < device_runs.count; i++) {
        const SelectedResult *selected = device_runs.items[i];
        const char *answer = store_answer(selected->column->store, page->arena, selected->result.device->id,
                                          suite->benchmark_groups->suite);
        if (answer)
            text_add(page->out, "<dt>%s</dt><dd>%s</dd>\n", escape_html(page->arena, selected->column->name),
                     escape_html(page->arena, answer));
    }
    text_add(page->out, "</dl>\n");
}

static void add_suite(const HtmlPage *page, const Selection *suite, size_t number) {
    text_add(page->out, "<h2 id=\"suite-%zu\">%s</h2>\n", number,
             escape_html(page->arena, suite->benchmark_groups->suite));
    add_answers(page, suite);
    add_charts(page, suite->benchmark_groups->suite);
    Table table = winners_long(suite, nullptr, false);
    table_write(page->out, &table, TABLE_HTML);
}

static void add_count(Table *table, int64_t count) {
    table_add_format(table, "%lld", (long long)count)->sort_value = (double)count;
}

static void add_failures(const HtmlPage *page, const Selection *selection) {
    Table table = {page->arena, .alignment = "llllrp"};
    table_add_heading(&table, "Benchmark|Size|Device|Status|Configurations|First message");
    for (const BenchmarkGroup *benchmark = selection->benchmark_groups;
         benchmark && benchmark < selection->benchmark_groups + selection->benchmark_count; benchmark++) {
        for (const SelectedResult *selected = benchmark->results;
             selected && selected < benchmark->results + benchmark->count; selected++) {
            FailureKinds kinds =
                store_failure_kinds(selected->column->store, page->arena, selected->result.problem->id);
            for (size_t i = 0; i < kinds.count; i++) {
                table_add(&table, benchmark->name);
                table_add(&table, selected->size_text);
                table_add(&table, selected->column->name);
                table_add(&table, kinds.items[i].status);
                add_count(&table, kinds.items[i].count);
                table_add(&table, kinds.items[i].message);
            }
        }
    }
    text_add(page->out, "<h2 id=\"failures\">Failures</h2>\n");
    if (table_has_rows(&table))
        table_write(page->out, &table, TABLE_HTML);
    else
        text_add(page->out, "<p>No configuration failed.</p>\n");
}

static void add_provenance(const HtmlPage *page, const Selection *selection) {
    Table table = {page->arena, .alignment = "llllllllll"};
    table_add_heading(&table, "Device|Platform|Driver|Host|Run|Label|Started|State|Origin|clsweep");
    SelectedResults device_runs = selection_device_runs(selection);
    for (size_t i = 0; i < device_runs.count; i++) {
        const DeviceColumn *column = device_runs.items[i]->column;
        const RunRecord *run = device_runs.items[i]->result.run;
        const DeviceRecord *device = device_runs.items[i]->result.device;
        table_add(&table, column->short_name)->subtext = device->name;
        table_add(&table, device->platform);
        table_add(&table, device->driver);
        table_add(&table, run->host);
        table_add(&table,
                  column->is_reference ? "reference" : arena_format(page->arena, "%lld", (long long)run->id))
            ->subtext = run->uuid;
        table_add(&table, run->label);
        table_add(&table, run->started_at);
        table_add(&table, run_state_names[run->state]);
        table_add(&table, device_column_origin(column) ? device_column_origin(column) : "measured")->subtext =
            run->source;
        table_add(&table, run->clsweep_version);
    }
    text_add(page->out, "<h2 id=\"provenance\">Provenance</h2>\n<p>%s</p>\n",
             escape_html(page->arena, setup_paragraph(selection)));
    table_write(page->out, &table, TABLE_HTML);
}

static void add_head(const HtmlPage *page, const Selection *selection) {
    text_add(page->out,
             "<!DOCTYPE html><html lang=\"en\"><head><meta charset=\"utf-8\">\n" PAGE_SIGNATURE
             " " CLSWEEP_VERSION "\">\n"
             "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n<link rel=\"icon\" "
             "href=\"data:,\">\n"
             "<title>OpenCL benchmark results</title>\n<style>\n%s</style></head><body>\n"
             "<h1>OpenCL benchmark results</h1>\n<nav><a href=\"#summary\">Summary</a>\n",
             embedded_find("harness/report/page/page.css")->bytes);
    for (size_t first = 0; first < selection->benchmark_count;
         first += selection_suite(selection, first).benchmark_count)
        text_add(page->out, "<a href=\"#suite-%zu\">%s</a>\n", first,
                 escape_html(page->arena, selection->benchmark_groups[first].suite));
    text_add(page->out, "<a href=\"#failures\">Failures</a>\n<a href=\"#provenance\">Provenance</a></nav>\n");
}

void page_write(Text *out, const Selection *selection, const StandardCharts *charts, bool has_charts) {
    HtmlPage page = {out, selection->arena, charts, has_charts};
    add_head(&page, selection);
    text_add(out, "<h2 id=\"summary\">Summary</h2>\n");
    Table summary = winners_wide(selection, nullptr);
    table_write(out, &summary, TABLE_HTML);
    text_add(out, "<p class=\"note\">This table as <a href=\"summary.tex\">LaTeX</a>, <a "
                  "href=\"summary.md\">Markdown</a> and "
                  "<a href=\"summary.csv\">CSV</a>. A heading sorts its table.</p>\n");
    add_charts(&page, nullptr);
    for (size_t first = 0; first < selection->benchmark_count;) {
        Selection suite = selection_suite(selection, first);
        add_suite(&page, &suite, first);
        first += suite.benchmark_count;
    }
    add_failures(&page, selection);
    add_provenance(&page, selection);
    text_add(out, "<script>\n%s</script></body></html>\n",
             embedded_find("harness/report/page/page.js")->bytes);
}
