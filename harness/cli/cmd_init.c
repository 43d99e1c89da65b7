#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/files.h"
#include "cli/kernel_file.h"

static const Option options[] = {
    KERNEL_FILE_OPTIONS,
    ANSWER_OPTIONS,
    {"set", 0, "NAME=V[,V...]", "a define to tune, or the values of a size; may be repeated"},
    {"output", 'o', "FILE.lua", "where to write it; - is standard output (default: beside the kernel file)"},
    {"force", 0, nullptr, "replace that file if it exists"},
    {},
};

/* Returns the path to write to, after making its folder. Returns nullptr for standard output. */
static const char *prepare_output_path(Args *args, const char *kernel) {
    Arena *arena = &args->arena;
    const char *path = args_text(args, "output", nullptr);
    if (!path)
        path = arena_format(arena, "%.*s.lua", (int)(strrchr(kernel, '.') - kernel), kernel);
    if (text_equal(path, "-"))
        return nullptr;
    if (!text_ends_with(path, ".lua"))
        fail(EXIT_USAGE, "%s: a suite file's name must end in .lua", path);
    if (access(path, F_OK) == 0 && !args_has(args, "force"))
        fail(EXIT_USAGE, "%s exists; name another file with -o, or replace it with --force", path);
    if (!file_make_folder(path_folder(arena, path)))
        fail(EXIT_ENVIRONMENT, "cannot make the folder of %s: %s", path, strerror(errno));
    return path;
}

static ExitCode init_main(Args *args) {
    if (args->operands.count != 1 || !is_kernel_file_name(args->operands.items[0]))
        fail(EXIT_USAGE, "init takes one kernel file, as in 'clsweep init blur.cl'");
    GenerateRequest request = kernel_file_request(args, args->operands.items[0]);
    request.may_guess = true;
    if (access(request.path, R_OK) != 0)
        fail(EXIT_USAGE, "%s: %s", request.path, strerror(errno));
    const char *path = prepare_output_path(args, request.path);
    const char *text =
        generate_suite(&args->arena, &request, path ? path_folder(&args->arena, path) : ".").text;
    if (!path)
        fputs(text, stdout);
    else if (file_write(path, text, strlen(text)))
        note("wrote %s; 'clsweep run %s' measures it%s", path, path,
             strstr(text, "a guess") ? ". Check the values that its comments mark as a guess." : "");
    else
        fail(EXIT_ENVIRONMENT, "cannot write %s: %s", path, strerror(errno));
    return EXIT_OK;
}

const Command init_command = {
    .name = "init",
    .operands = "FILE.cl",
    .summary = "write a commented suite file for a kernel file",
    .details = "It takes the flags of 'clsweep run FILE.cl', and guesses what they leave out.",
    .options = {options},
    .main = init_main,
};
