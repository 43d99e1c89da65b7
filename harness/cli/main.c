/* Finds the command and runs it. No locale is ever set, so numbers read and print alike everywhere. */
#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "base/host.h"
#include "cli/command.h"

static void print_overview(FILE *out) {
    fputs("usage: clsweep COMMAND [OPTION]...\n\n"
          "Sweeps OpenCL kernels over launch sizes and code variants on every device, checks each answer,\n"
          "times it, stores it in SQLite and charts it.\n\n",
          out);
    for (const Command *const *command = commands; *command; command++)
        if ((*command)->summary)
            fprintf(out, "  %-10s %s\n", (*command)->name, (*command)->summary);
    fputs("\n'clsweep COMMAND --help' lists a command's options.\n"
          "Exit codes: 0 success; 1 a wrong result or a regression; 2 bad usage or input; 3 a fault of the\n"
          "environment, such as no device or a full disk.\n",
          out);
}

static const Command *find_command(const char *name) {
    const char *names[64];
    size_t count = 0;
    for (const Command *const *command = commands; *command; command++) {
        if (text_equal((*command)->name, name))
            return *command;
        if ((*command)->summary && count < COUNT_OF(names))
            names[count++] = (*command)->name;
    }
    fail(EXIT_USAGE, "unknown command '%s'; did you mean '%s'? See 'clsweep --help'.", name,
         text_nearest(name, names, count));
}

int main(int argc, char **argv) {
    static Args args; /* static, so that what it owns is still reachable after fail() */
    ExitCode code = EXIT_OK;
    host_set_executable(argv[0]);
    if (argc < 2) {
        print_overview(stderr);
        return EXIT_USAGE;
    }
    if (text_equal(argv[1], "help") && argc > 2) {
        args_parse(&args, find_command(argv[2]), 2, (char *[]){argv[2], "--help", nullptr});
    } else if (text_equal(argv[1], "--help") || text_equal(argv[1], "-h") || text_equal(argv[1], "help")) {
        print_overview(stdout);
    } else if (text_equal(argv[1], "--version")) {
        puts("clsweep " CLSWEEP_VERSION);
    } else {
        args_parse(&args, find_command(argv[1]), argc - 1, argv + 1);
        code = args.command->main(&args);
    }
    if (fflush(stdout) != 0 || ferror(stdout))
        fail(EXIT_ENVIRONMENT, "cannot write to standard output: %s", strerror(errno));
    arena_free(&args.arena);
    return (int)code;
}
