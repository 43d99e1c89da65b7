#include "formats/export.h"

#include <errno.h>
#include <string.h>
#include <strings.h>

#include "formats/utf8.h"
#include "formats/writers.h"
#include "store/read.h"

enum { SEND_BYTES = 65536 };

static const Writer *const writers[] = {[EXPORT_CSV] = &csv_writer,
                                        [EXPORT_JSON] = &json_writer,
                                        [EXPORT_T4] = &t4_writer,
                                        [EXPORT_GBENCH] = &gbench_writer};

static void add_run(Arena *arena, Ids *runs, int64_t id) {
    for (size_t i = 0; i < runs->count; i++)
        if (runs->items[i] == id)
            return;
    *ARENA_PUSH(arena, runs->items, runs->count) = id;
}

static Ids select_runs(Store *store, Arena *arena, const ExportRequest *request) {
    bool takes_one = writers[request->format]->takes_one_run;
    Ids runs = {};
    for (size_t i = 0; i < request->runs.count; i++)
        add_run(arena, &runs, store_find_run(store, arena, request->runs.items[i])->id);
    for (size_t i = 0; i < request->labels.count; i++) {
        Ids labelled = store_run_ids(store, arena, request->labels.items[i]);
        if (!labelled.count)
            fail(EXIT_USAGE, "no run has the label '%s'", request->labels.items[i]);
        for (size_t j = takes_one ? labelled.count - 1 : 0; j < labelled.count; j++)
            add_run(arena, &runs, labelled.items[j]);
    }
    if (!runs.count && takes_one)
        add_run(arena, &runs, store_find_run(store, arena, nullptr)->id);
    return runs.count ? runs : store_run_ids(store, arena, nullptr);
}

static bool is_device(const DeviceRecord *device, const char *word) {
    bool is_type = strcasecmp(word, "cpu") == 0 || strcasecmp(word, "gpu") == 0;
    if (is_type && device->type)
        return strcasecmp(word, device->type) == 0;
    return strcasecmp(word, "all") == 0 || text_equal(word, device->device_id) ||
           text_contains(device->name, word) || (device->platform && text_contains(device->platform, word));
}

static bool is_benchmark(const ProblemRecord *problem, const char *word) {
    size_t length = strlen(problem->suite);
    return text_equal(word, problem->suite) || text_equal(word, problem->benchmark) ||
           (text_starts_with(word, problem->suite) && word[length] == '/' &&
            text_equal(word + length + 1, problem->benchmark));
}

static bool is_selected(const ExportRequest *request, const Result *result) {
    bool has_device = !request->devices.count, has_benchmark = !request->benchmarks.count;
    for (size_t i = 0; i < request->devices.count; i++)
        has_device |= is_device(result->device, request->devices.items[i]);
    for (size_t i = 0; i < request->benchmarks.count; i++)
        has_benchmark |= is_benchmark(result->problem, request->benchmarks.items[i]);
    return has_device && has_benchmark;
}

static Results selected_results(Store *store, Arena *arena, const ExportRequest *request, int64_t run) {
    Results all =
        store_results(store, arena, (ResultScope){.run = run, .only_winners = request->only_winners});
    Results kept = {all.rows, 0};
    for (size_t i = 0; i < all.count; i++)
        if (is_selected(request, &all.rows[i]))
            kept.rows[kept.count++] = all.rows[i];
    return kept;
}

/* A compiler's log may hold any bytes, and one that is not UTF-8 would make the whole file unreadable. */
static void send(FILE *out, Text *text) {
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
    Results run = export->run;
    for (size_t first = 0, end = 0; first < run.count; first = end) {
        while (end < run.count && run.rows[end].problem == run.rows[first].problem)
            end++;
        writer->add(export, (Results){run.rows + first, end - first});
        if (export->text.length >= SEND_BYTES)
            send(out, &export->text);
        arena_clear(&export->arena);
    }
}

void export_results(FILE *out, Store *store, ExportRequest request) {
    const Writer *writer = writers[request.format];
    Export export = {.store = store, .request = request};
    Arena arena = {}, run_arena = {};
    bool has_begun = false;
    store_begin_snapshot(store);
    Ids runs = select_runs(store, &arena, &request);
    for (size_t i = 0; i < runs.count; i++) {
        export.run = selected_results(store, &run_arena, &request, runs.items[i]);
        if (export.run.count && !has_begun)
            writer->begin(&export);
        has_begun |= export.run.count > 0;
        write_run(out, &export, writer);
        arena_free(&run_arena);
    }
    store_end_snapshot(store);
    arena_free(&arena);
    if (!has_begun && (request.devices.count || request.benchmarks.count))
        fail(EXIT_USAGE,
             "no result matches --device and --benchmark; 'clsweep show' prints what a run holds");
    if (!has_begun)
        writer->begin(&export);
    text_add(&export.text, "%s", writer->ending);
    send(out, &export.text);
    text_free(&export.text);
    arena_free(&export.arena);
    for (size_t i = 0; i < COUNT_OF(export.cells); i++)
        text_free(&export.cells[i].text);
    text_free(&export.value);
}
