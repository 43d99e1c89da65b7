#include "cli/command.h"
#include "report/text/grid.h"
#include "suite/targets.h"

static const Option options[] = {
    {"json", 0, nullptr, "print JSON"},
    {},
};

static void add_json(Text *json, const Target *target, const SuiteContents *contents) {
    for (size_t i = 0; i < contents->count; i++) {
        const char *fields[][2] = {{"suite", target->file.name},
                                   {"benchmark", contents->names[i]},
                                   {"about", contents->abouts[i]},
                                   {"question", contents->question}};
        for (size_t j = 0; j < COUNT_OF(fields) && target_includes(target, contents->names[i]); j++) {
            text_add(json, "%s\"%s\": ", j ? ", " : json->length ? ",\n  {" : "\n  {", fields[j][0]);
            text_add_json(json, fields[j][1]);
            text_add(json, "%s", j + 1 == COUNT_OF(fields) ? "}" : "");
        }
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
    Text json = {};
    Grid grid = {.alignment = "ll"};
    for (size_t i = 0; i < targets.count; i++) {
        Suite *suite = suite_open(&targets.items[i].file, nullptr, EFFORT_NORMAL);
        if (i == 0 && !args_has(args, "json"))
            grid_heading(&grid, "name|what it measures");
        if (args_has(args, "json"))
            add_json(&json, &targets.items[i], suite_contents(suite));
        else
            add_rows(&grid, &targets.items[i], suite_contents(suite));
        suite_close(suite);
    }
    if (args_has(args, "json"))
        printf("[%s\n]\n", text_finish(&json, &args->arena));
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
