#include "formats/export.h"

#include <errno.h>
#include <string.h>

#include "base/utf8.h"
#include "formats/write_csv.h"
#include "formats/write_gbench.h"
#include "formats/write_json.h"
#include "formats/write_t4.h"
#include "store/results.h"

static constexpr size_t FLUSH_BYTES = 65536;

static const Writer *const writers[] = {[EXPORT_CSV] = &csv_writer,
                                        [EXPORT_JSON] = &json_writer,
                                        [EXPORT_T4] = &t4_writer,
                                        [EXPORT_GBENCH] = &gbench_writer};

static bool is_selected(const Filter *filter, Arena *arena, DeviceRuns device_runs, const Result *result) {
    const ProblemRecord *problem = result->problem;
    bool takes_device = !filter->devices.count;
    for (size_t i = 0; i < device_runs.count && !takes_device; i++)
        takes_device = device_runs.items[i].device == result->device->id &&
                       filter_selects_device(filter, &device_runs.items[i].names);
    return takes_device && filter_selects_workload(
                               filter, arena, &(Workload){problem->suite, problem->benchmark, problem->size});
}

static Results selected_results(const Export *export, Arena *arena, DeviceRuns device_runs, int64_t run) {
    Results all = store_results(export->store, arena,
                                (ResultScope){.run = run, .only_winners = export->request.only_winners});
    Results kept = {all.rows, 0};
    for (size_t first = 0; first < all.count;) {
        Results problem = results_of_problem(all, first);
        if (is_selected(&export->request.filter, arena, device_runs, problem.rows)) {
            memmove(kept.rows + kept.count, problem.rows, problem.count * sizeof *problem.rows);
            kept.count += problem.count;
        }
        first += problem.count;
    }
    return kept;
}

/* Writes the text and empties it. A byte that is not UTF-8 becomes U+FFFD: a compiler's log may hold any
 * bytes, and one such byte would make the whole file unreadable. */
static void flush_output(FILE *out, Text *text) {
    for (size_t done = 0; done < text->length;) {
        size_t span = utf8_span(text->bytes + done, text->length - done);
        fwrite(text->bytes + done, 1, span, out);
        done += span + 1;
        if (done <= text->length)
            fputs("\uFFFD", out);
    }
    text->length = 0;
    if (ferror(out))
        fail(EXIT_ENVIRONMENT, "cannot write the export: %s", strerror(errno));
}

static void write_run(FILE *out, Export *export, const Writer *writer) {
    for (size_t first = 0; first < export->run.count;) {
        Results problem = results_of_problem(export->run, first);
        writer->add_problem(export, problem);
        if (export->text.length >= FLUSH_BYTES)
            flush_output(out, &export->text);
        arena_clear(&export->problem_arena);
        first += problem.count;
    }
}

void export_results(FILE *out, Store *store, ExportRequest request) {
    const Writer *writer = writers[request.format];
    Export export = {.store = store, .request = request};
    Arena *arena = &export.arena, run_arena = {};
    bool has_begun = false;
    store_begin_snapshot(store);
    Catalog catalog = filter_catalog(&request.filter, store, arena);
    Filter filter = export.request.filter = filter_resolve(&request.filter, arena, &catalog, 1);
    Ids runs = filter_runs(&filter, store, arena, writer->defaults_to_latest_run);
    for (size_t i = 0; i < runs.count; i++) {
        export.run = selected_results(&export, &run_arena, catalog.device_runs, runs.items[i]);
        if (export.run.count && !has_begun)
            writer->begin(&export);
        has_begun |= export.run.count > 0;
        write_run(out, &export, writer);
        arena_free(&run_arena);
    }
    store_end_snapshot(store);

    if (!has_begun &&
        (filter.devices.count || filter.suites.count || filter.benchmarks.count || filter.sizes.count))
        fail(EXIT_USAGE, "no result matches all of --device, --suite, --benchmark and --size; 'clsweep show' "
                         "prints what a run holds");
    if (!has_begun)
        writer->begin(&export);
    json_list_end(&export.list);
    flush_output(out, &export.text);
    text_free(&export.text);
    arena_free(&export.arena);
    arena_free(&export.problem_arena);
}
