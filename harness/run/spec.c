#include "run/spec.h"

static void ignore_number(double) {}
static void ignore_text(const char *) {}
static void ignore_call(void) {}

const ProgressCallbacks *run_spec_progress(const RunSpec *spec) {
    static const ProgressCallbacks silent = {.start = ignore_number,
                                             .begin_benchmark = ignore_text,
                                             .begin_problem = ignore_number,
                                             .update = ignore_number,
                                             .stop = ignore_call};
    return spec->progress && !spec->is_quiet ? spec->progress : &silent;
}

RunSpec run_spec_open_scratch(const RunSpec *parent, Devices devices,
                              ChosenConfigs (*choose_configs)(void *, ProblemContext), void *context) {
    RunSpec scratch = *parent;
    scratch.store = store_open(":memory:", STORE_WRITE);
    scratch.devices = devices;
    scratch.selection = scratch.dump_folder = nullptr;
    scratch.resumed = nullptr;
    scratch.is_quiet = true;
    scratch.choose_configs = choose_configs;
    scratch.is_in_shard = nullptr;
    scratch.context = context;
    return scratch;
}

bool run_spec_is_scratch(const RunSpec *spec) {
    return !spec->selection;
}
