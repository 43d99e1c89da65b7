/* A command and its options. The file cmd_NAME.c defines `const Command NAME_command`; the build lists it. */
#pragma once

#include "base/text.h"

/* A table of these ends with {}. It feeds both the parser and --help. */
typedef struct {
    const char *name;  /* without the dashes */
    char letter;       /* the short form, or 0 */
    const char *value; /* what it takes, such as "FILE", or the choices, "a|b|c"; nullptr for a switch */
    const char *help;
} Option;

typedef struct Args Args;

static constexpr size_t COMMAND_OPTION_TABLES = 4;

typedef struct {
    const char *name;
    const char *operands; /* as --help shows them; nullptr where it takes none */
    const char *summary;  /* one line; nullptr hides the command */
    const char *details;  /* further text for its own --help, or nullptr */
    const Option *options[COMMAND_OPTION_TABLES];
    ExitCode (*main)(Args *args);
} Command;

struct Args {
    const Command *command;
    Strings operands;
    Arena arena; /* lasts as long as the command */
    struct Given {
        const Option *option;
        const char *value;
    } *given;
    size_t given_count;
};

/* Every command in order of name; ends with nullptr. */
extern const Command *const commands[];

/* argv[0] is the command's name. Exits after --help, and on bad usage. */
void args_parse(Args *args, const Command *command, int argc, char **argv);

/* Adds "--name=value" or "--name" as if it had been given; an option that the command lacks is ignored. */
void args_add(Args *args, const char *word);

bool args_has(const Args *args, const char *name);
/* The last value given, else `fallback`. */
const char *args_text(const Args *args, const char *name, const char *fallback);
/* Every value given. */
Strings args_all(Args *args, const char *name);
/* These fail with EXIT_USAGE unless the value is a number from `least` to `most`. */
double args_real(const Args *args, const char *name, double fallback, double least, double most);
long long args_integer(const Args *args, const char *name, long long fallback, long long least,
                       long long most);
/* The position of the value among the option's "a|b|c", in any letter case. */
int args_choice(Args *args, const char *name, int fallback);

/* --db, for every command that touches results. */
extern const Option database_options[];
const char *args_database(const Args *args);
