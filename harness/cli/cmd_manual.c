/* Prints the man page and the bash completion from the commands' option tables, for `make install`. */
#include <stdio.h>
#include <string.h>

#include "base/embedded.h"
#include "cli/command.h"

/* One line of roff: `request`, then `text` with nothing in it that roff would act on. */
static void print_roff(const char *request, const char *text) {
    printf("%s\\&", request);
    for (; *text; text++) {
        const char *escape = *text == '\\'   ? "\\e"
                             : *text == '-'  ? "\\-"
                             : *text == '\'' ? "\\(aq"
                             : *text == '"'  ? "\\(dq"
                             : *text == '\n' ? "\n\\&"
                                             : nullptr;
        if (escape)
            fputs(escape, stdout);
        else
            putchar(*text);
    }
    putchar('\n');
}

static void print_man_command(Arena *arena, const Command *command) {
    const char *operands = command->operands ? command->operands : "";
    print_roff(".SS ", arena_format(arena, "clsweep %s [OPTION]... %s", command->name, operands));
    print_roff("", command->summary);
    if (command->details)
        print_roff(".PP\n", command->details);
    for (size_t i = 0; i < COMMAND_OPTION_TABLES && command->options[i]; i++)
        for (const Option *option = command->options[i]; option->name; option++) {
            const char *letter = option->letter ? arena_format(arena, "-%c, ", option->letter) : "";
            const char *value = option->value ? option->value : "";
            print_roff(".TP\n.B ", arena_format(arena, "%s--%s %s", letter, option->name, value));
            print_roff("", option->help);
        }
}

static void print_man_page(Arena *arena) {
    fputs(embedded_find("harness/cli/manual/head.roff")->bytes, stdout);
    for (const Command *const *command = commands; *command; command++)
        if ((*command)->summary)
            print_man_command(arena, *command);
    fputs(embedded_find("harness/cli/manual/tail.roff")->bytes, stdout);
}

static void print_suite_names(void) {
    static const char folder[] = "suites/", ending[] = ".lua";
    for (const Embedded *file = embedded_files; file->path; file++) {
        if (!text_starts_with(file->path, folder) || !text_ends_with(file->path, ending))
            continue;
        const char *name = file->path + strlen(folder);
        if (!strchr(name, '/'))
            printf("%.*s ", (int)(strlen(name) - strlen(ending)), name);
    }
}

/* Rows of the table that completion.bash reads. */
static void print_completion_rows(const Command *command) {
    printf("    ['%s']='", command->name);
    if (command->operands && strstr(command->operands, "SUITE"))
        print_suite_names();
    printf("'\n    ['%s --help']=''\n", command->name);
    for (size_t i = 0; i < COMMAND_OPTION_TABLES && command->options[i]; i++)
        for (const Option *option = command->options[i]; option->name; option++) {
            const char *value = option->value ? option->value : "";
            bool is_choice = strchr(value, '|') && !strpbrk(value, "'ABCDEFGHIJKLMNOPQRSTUVWXYZ");
            printf("    ['%s --%s']='%s'\n", command->name, option->name,
                   is_choice ? value
                   : *value  ? "?"
                             : "");
        }
}

static void print_completion(void) {
    puts("declare -gA _clsweep_words=(");
    for (const Command *const *command = commands; *command; command++)
        if ((*command)->summary)
            print_completion_rows(*command);
    puts(")");
    fputs(embedded_find("harness/cli/manual/completion.bash")->bytes, stdout);
}

static const Option options[] = {
    {"format", 0, "man|bash", "the man page (the default), or the completion for bash"},
    {},
};

static ExitCode manual_main(Args *args) {
    if (args_choice(args, "format", 0) == 0)
        print_man_page(&args->arena);
    else
        print_completion();
    return EXIT_OK;
}

const Command manual_command = {.name = "manual", .options = {options}, .main = manual_main};
