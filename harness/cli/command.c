#include "cli/command.h"

#include <getopt.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define COMMAND(name) extern const Command name##_command;
#include "commands.inc"
#undef COMMAND

const Command *const commands[] = {
#define COMMAND(name) &name##_command,
#include "commands.inc"
    nullptr};

const Option database_options[] = {
    {"db", 0, "FILE", "the database (default: $CLSWEEP_DB, else results/clsweep.db)"},
    {},
};

static const Option help_option = {"help", 'h', nullptr, "print this help"};

static constexpr int FIRST_LONG_OPTION = 256;
static constexpr int HELP_COLUMN = 30;

typedef struct {
    const Option **items;
    size_t count;
} OptionList;

static OptionList options_of(Arena *arena, const Command *command) {
    OptionList all = {};
    for (size_t i = 0; i < COMMAND_OPTION_TABLES && command->options[i]; i++)
        for (const Option *option = command->options[i]; option->name; option++)
            *ARENA_PUSH(arena, all.items, all.count) = option;
    *ARENA_PUSH(arena, all.items, all.count) = &help_option;
    return all;
}

static void print_help(const Command *command, OptionList options) {
    printf("usage: clsweep %s [OPTION]... %s\n\n%s\n\n", command->name,
           command->operands ? command->operands : "",
           command->summary ? command->summary : "for clsweep's own use");
    if (command->details)
        printf("%s\n\n", command->details);
    for (size_t i = 0; i < options.count; i++) {
        const Option *option = options.items[i];
        int width = option->letter ? printf("  -%c, ", option->letter) : printf("      ");
        width += printf("--%s %s", option->name, option->value ? option->value : "");
        if (width >= HELP_COLUMN)
            printf("\n%*s%s\n", HELP_COLUMN, "", option->help);
        else
            printf("%*s%s\n", HELP_COLUMN - width, "", option->help);
    }
}

[[noreturn]] static void refuse_option(Args *args, OptionList options, const char *word) {
    const char **names = ARENA_NEW(&args->arena, const char *, options.count);
    for (size_t i = 0; i < options.count; i++)
        names[i] = options.items[i]->name;
    fail(EXIT_USAGE, "%s: bad option '%s'; did you mean '--%s'? See 'clsweep %s --help'.",
         args->command->name, word, text_nearest(word + strspn(word, "-"), names, options.count),
         args->command->name);
}

static const Option *option_for(OptionList options, int code) {
    for (size_t i = 0; i < options.count; i++)
        if (code == FIRST_LONG_OPTION + (int)i || code == options.items[i]->letter)
            return options.items[i];
    return nullptr;
}

void args_parse(Args *args, const Command *command, int argc, char **argv) {
    *args = (Args){.command = command};
    OptionList options = options_of(&args->arena, command);
    struct option *longs = ARENA_NEW(&args->arena, struct option, options.count + 1);
    const char *letters = ":";
    for (size_t i = 0; i < options.count; i++) {
        const Option *option = options.items[i];
        longs[i] =
            (struct option){option->name, option->value != nullptr, nullptr, FIRST_LONG_OPTION + (int)i};
        if (option->letter)
            letters = arena_format(&args->arena, "%s%c%s", letters, option->letter, option->value ? ":" : "");
    }
    optind = 0;
    for (int code; (code = getopt_long(argc, argv, letters, longs, nullptr)) != -1;) {
        const Option *option = option_for(options, code);
        if (code == ':')
            fail(EXIT_USAGE, "%s: '%s' needs a value", command->name, argv[optind - 1]);
        if (!option)
            refuse_option(args, options,
                          optopt > 0 && optopt < FIRST_LONG_OPTION ? arena_format(&args->arena, "-%c", optopt)
                                                                   : argv[optind - 1]);
        if (option == &help_option) {
            print_help(command, options);
            exit(EXIT_OK);
        }
        *ARENA_PUSH(&args->arena, args->given, args->given_count) = (struct Given){option, optarg};
    }
    args->operands = (Strings){(const char **)argv + optind, (size_t)(argc - optind)};
    if (args->operands.count && !command->operands)
        fail(EXIT_USAGE, "%s takes no operand, but got '%s'", command->name, args->operands.items[0]);
}

void args_add(Args *args, const char *word) {
    OptionList options = options_of(&args->arena, args->command);
    const char *equals = strchr(word, '=');
    for (size_t i = 0; i < options.count; i++) {
        const Option *option = options.items[i];
        const char *spelling = arena_format(&args->arena, "--%s%s", option->name, option->value ? "=" : "");
        if (option->value ? text_starts_with(word, spelling) : text_equal(word, spelling))
            *ARENA_PUSH(&args->arena, args->given, args->given_count) =
                (struct Given){option, equals ? equals + 1 : nullptr};
    }
}

static const struct Given *last_given(const Args *args, const char *name) {
    for (size_t i = args->given_count; i-- > 0;)
        if (text_equal(args->given[i].option->name, name))
            return &args->given[i];
    return nullptr;
}

bool args_has(const Args *args, const char *name) {
    return last_given(args, name) != nullptr;
}

const char *args_text(const Args *args, const char *name, const char *fallback) {
    const struct Given *given = last_given(args, name);
    return given ? given->value : fallback;
}

Strings args_all(Args *args, const char *name) {
    Strings values = {};
    for (size_t i = 0; i < args->given_count; i++)
        if (text_equal(args->given[i].option->name, name))
            *ARENA_PUSH(&args->arena, values.items, values.count) = args->given[i].value;
    return values;
}

double args_real(const Args *args, const char *name, double fallback, double least, double most) {
    const char *text = args_text(args, name, nullptr);
    if (!text)
        return fallback;
    char *end;
    double number = strtod(text, &end);
    if (end == text || *end || !(number >= least && number <= most))
        fail(EXIT_USAGE, "--%s takes a number from %.15g to %.15g, not '%s'", name, least, most, text);
    return number;
}

long long args_integer(const Args *args, const char *name, long long fallback, long long least,
                       long long most) {
    double number = args_real(args, name, (double)fallback, (double)least, (double)most);
    if (number != floor(number))
        fail(EXIT_USAGE, "--%s takes a whole number, not '%s'", name, args_text(args, name, ""));
    return (long long)number;
}

int args_choice(Args *args, const char *name, int fallback) {
    const struct Given *given = last_given(args, name);
    if (!given)
        return fallback;
    Strings choices = text_split(&args->arena, given->option->value, "|");
    for (size_t i = 0; i < choices.count; i++)
        if (strcasecmp(choices.items[i], given->value) == 0)
            return (int)i;
    fail(EXIT_USAGE, "--%s takes %s, not '%s'", name, given->option->value, given->value);
}

const char *args_database(const Args *args) {
    const char *preset = getenv("CLSWEEP_DB");
    const char *path = args_text(args, "db", preset && *preset ? preset : "results/clsweep.db");
    if (!*path)
        fail(EXIT_USAGE, "--db needs a file name");
    return path;
}
