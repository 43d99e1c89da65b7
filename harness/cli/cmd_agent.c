#include <stdio.h>

#include "cli/command.h"
#include "remote/agent.h"
#include "remote/deploy.h"

static const Option options[] = {
    {"fingerprint", 0, nullptr, "print a hash of this executable's version and built-in files, and exit"},
    {},
};

static ExitCode agent_main(Args *args) {
    if (args_has(args, "fingerprint"))
        printf("fingerprint %s\n", deploy_fingerprint(&args->arena));
    else
        agent_serve(&args->arena);
    return EXIT_OK;
}

const Command agent_command = {.name = "agent", .options = {options}, .main = agent_main};
