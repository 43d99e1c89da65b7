#include "base/json.h"
#include "cli/command.h"
#include "report/text/grid.h"
#include "suite/targets.h"

static const Option options[] = {
    {"json", 0, nullptr, "print JSON"},
    {},
};

static void add_json(Json *list, const Target *target, const SuiteContents *contents) {
    for (size_t i = 0; i < contents->count; i++) {
        if (!target_includes(target, contents->names[i]))
            continue;
        Json *benchmark = json_add_object(list, nullptr);
        json_add_text(benchmark, "suite", target->file.name);
        json_add_text(benchmark, "benchmark", contents->names[i]);
        json_add_text(benchmark, "about", contents->abouts[i]);
        json_add_text(benchmark, "question", contents->question);
    }
}

static void add_rows(Grid *grid, const Target *target, const SuiteContents *contents) {
    grid_cell(grid, "%s", target->file.name);
    grid_cell(grid, "%s", contents->question ? contents->question : "");
    for (size_t i = 0; i < contents->count; i++) {
        if (target_includes(target, contents->names[i])) {
            grid_cell(grid, "  %s/%s", target->file.name, contents->names[i]);
            grid_cell(grid, "%s", contents->abouts[i] ? contents->abouts[i] : "");
        }
    }
}

static ExitCode list_main(Args *args) {
    Targets targets = args->operands.count ? (Targets){} : targets_builtin(&args->arena);
    for (size_t i = 0; i < args->operands.count; i++)
        targets_add_named(&args->arena, &targets, args->operands.items[i]);
    Json *json = json_new_array(&args->arena);
    Grid grid = {.alignment = "ll"};
    for (size_t i = 0; i < targets.count; i++) {
        Suite *suite = suite_open(&targets.items[i].file, nullptr, EFFORT_NORMAL);
        if (i == 0 && !args_has(args, "json"))
            grid_heading(&grid, "name|what it measures");
        if (args_has(args, "json"))
            add_json(json, &targets.items[i], suite_contents(suite));
        else
            add_rows(&grid, &targets.items[i], suite_contents(suite));
        suite_close(suite);
    }
    if (args_has(args, "json")) {
        Text out = {};
        json_write(&out, json);
        fputs(text_finish(&out, &args->arena), stdout);
    }
    grid_print(&grid, stdout, 0);
    return EXIT_OK;
}

const Command list_command = {
    .name = "list",
    .operands = "[SUITE | FILE.lua]...",
    .summary = "list suites and benchmarks",
    .options = {options},
    .main = list_main,
};
