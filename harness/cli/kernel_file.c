#include "cli/kernel_file.h"

#include <string.h>

#include "base/files.h"
#include "base/utf8.h"

static bool has_option(const Option *options, const char *name) {
    while (options->name && !text_equal(options->name, name))
        options++;
    return options->name != nullptr;
}

bool kernel_file_has_option(const char *name) {
    return has_option((const Option[]){KERNEL_FILE_OPTIONS, {}}, name);
}

bool kernel_file_has_answer_option(const char *name) {
    return has_option((const Option[]){ANSWER_OPTIONS, {}}, name);
}

/* Returns the text for SuiteFile.answer_flags. */
static const char *join_answer_flags(Args *args) {
    Text lines = {};
    for (const struct Given *given = args->given; given && given < args->given + args->given_count; given++)
        if (kernel_file_has_answer_option(given->option->name))
            text_add(&lines, "%s=%s\n", given->option->name, given->value);
    return lines.length ? text_finish(&lines, &args->arena) : nullptr;
}

Strings kernel_file_sets(Args *args) {
    Strings sets = args_all(args, "set");
    for (size_t i = 0; i < sets.count; i++) {
        const char *equals = strchr(sets.items[i], '=');
        if (!equals || equals == sets.items[i] || !text_split(&args->arena, equals + 1, ",").count)
            fail(EXIT_USAGE, "--set takes NAME=VALUE or NAME=VALUE,VALUE,..., not '%s'", sets.items[i]);
    }
    return sets;
}

GenerateRequest kernel_file_request(Args *args, const char *path) {
    return (GenerateRequest){.path = path,
                             .global = args_text(args, "global", nullptr),
                             .bytes = args_text(args, "bytes", nullptr),
                             .flops = args_text(args, "flops", nullptr),
                             .answer_flags = join_answer_flags(args),
                             .sources = args_all(args, "source"),
                             .kernels = args_all(args, "kernel"),
                             .args = args_all(args, "arg"),
                             .locals = args_all(args, "local"),
                             .sets = kernel_file_sets(args),
                             .wheres = args_all(args, "where"),
                             .defines = args_all(args, "define"),
                             .include_folders = args_all(args, "include"),
                             .options = args_all(args, "options"),
                             .round_up = args_has(args, "round-up"),
                             .is_only_operand = args->operands.count == 1};
}

/* The result's path names no real file. It has the kernel file's folder, and tells the reader of a message
 * that its line numbers are those of the generated suite. */
static SuiteFile generate_suite_file(Args *args, const char *path) {
    Arena *arena = &args->arena;
    GenerateRequest request = kernel_file_request(args, path);
    path = generate_kernel_path(arena, &request);
    GeneratedSuite generated = generate_suite(arena, &request, path_folder(arena, path));
    for (size_t i = 0; i < generated.notices.count && !args_has(args, "quiet"); i++)
        note("%s",
             utf8_make_printable(arena_format(arena, "%s: %s", path, generated.notices.items[i]), false));
    return (SuiteFile){path_stem(arena, path), arena_format(arena, "%s (as 'init' writes it)", path),
                       generated.text, false, nullptr};
}

Targets kernel_file_targets(Args *args) {
    Targets targets = args->operands.count ? (Targets){} : targets_builtin(&args->arena);
    bool has_kernel_file = false;
    for (size_t i = 0; i < args->operands.count; i++) {
        const char *name = args->operands.items[i];
        has_kernel_file |= is_kernel_file_name(name);
        if (is_kernel_file_name(name))
            targets_add(&args->arena, &targets, generate_suite_file(args, name), nullptr);
        else
            targets_add_named(&args->arena, &targets, name);
    }
    for (size_t i = 0; i < targets.count; i++) /* a generated suite has these flags as fields */
        if (text_ends_with(targets.items[i].file.path, ".lua"))
            targets.items[i].file.answer_flags = join_answer_flags(args);
    for (size_t i = 0; i < args->given_count && !has_kernel_file; i++)
        if (kernel_file_has_option(args->given[i].option->name))
            fail(EXIT_USAGE,
                 "--%s describes a kernel file, such as blur.cl; --set changes a suite's sizes, "
                 "axes and local_size",
                 args->given[i].option->name);
    return targets;
}
