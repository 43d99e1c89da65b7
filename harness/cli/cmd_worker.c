#include "cli/command.h"
#include "worker/serve.h"

static ExitCode worker_main(Args *args) {
    (void)args;
    serve_requests();
}

const Command worker_command = {.name = "worker", .main = worker_main};
