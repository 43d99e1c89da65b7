#include "base/json.h"
#include "cli/command.h"
#include "report/text/table.h"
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
        json_add_text(benchmark, "about", contents->descriptions[i]);
        json_add_text(benchmark, "question", contents->question);
    }
}

static void add_rows(Table *table, const Target *target, const SuiteContents *contents) {
    table_add(table, target->file.name);
    table_add(table, contents->question ? contents->question : "");
    for (size_t i = 0; i < contents->count; i++) {
        if (target_includes(target, contents->names[i])) {
            table_add_format(table, "  %s/%s", target->file.name, contents->names[i]);
            table_add(table, contents->descriptions[i] ? contents->descriptions[i] : "");
        }
    }
}

static ExitCode list_main(Args *args) {
    Targets targets = args->operands.count ? (Targets){} : targets_builtin(&args->arena);
    for (size_t i = 0; i < args->operands.count; i++)
        targets_add_named(&args->arena, &targets, args->operands.items[i]);
    Json *json = json_new_array(&args->arena);
    Table table = {&args->arena, .alignment = "ll"};
    for (size_t i = 0; i < targets.count; i++) {
        Suite *suite = suite_open(&targets.items[i].file, nullptr, EFFORT_NORMAL);
        if (i == 0 && !args_has(args, "json"))
            table_add_heading(&table, "name|what it measures");
        if (args_has(args, "json"))
            add_json(json, &targets.items[i], suite_contents(suite));
        else
            add_rows(&table, &targets.items[i], suite_contents(suite));
        suite_close(suite);
    }
    if (args_has(args, "json")) {
        Text out = {};
        json_write(&out, json);
        fputs(text_finish(&out, &args->arena), stdout);
    }
    table_print(&table, stdout, 0);
    return EXIT_OK;
}

const Command list_command = {
    .name = "list",
    .operands = "[SUITE | FILE.lua]...",
    .summary = "list suites and benchmarks",
    .options = {options},
    .main = list_main,
};
