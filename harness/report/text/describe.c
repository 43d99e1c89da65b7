#include "report/text/describe.h"

#include "model/display.h"
#include "model/settings.h"

static char *describe_settings(Arena *arena, const char *json) {
    return display_settings(arena, settings_from_json(arena, json));
}

static char *join_name(Arena *arena, const char *suite, const char *benchmark, const char *size) {
    return arena_format(arena, "%s/%s%s%s", suite, benchmark, *size ? " " : "", size);
}

char *describe_config(Arena *arena, const TrialRecord *trial) {
    char *values = describe_settings(arena, trial->config);
    return *trial->local_size
               ? arena_format(arena, "%s%slocal=%s", values, *values ? " " : "", trial->local_size)
               : values;
}

char *describe_size(Arena *arena, const ProblemRecord *problem) {
    return describe_settings(arena, problem->size);
}

char *describe_problem(Arena *arena, const ProblemRecord *problem) {
    return join_name(arena, problem->suite, problem->benchmark, describe_size(arena, problem));
}

char *describe_workload(Arena *arena, const Workload *workload) {
    return join_name(arena, workload->suite, workload->benchmark, describe_settings(arena, workload->size));
}
