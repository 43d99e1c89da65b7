#include "report/best/best_json.h"

#include "base/json.h"
#include "model/doubts.h"
#include "model/settings.h"

static void add_trial(Json *object, Arena *arena, const TrialRecord *trial) {
    json_add(object, "config", json_parse(arena, trial->config));
    json_add_text(object, "local_size", trial->local_size);
    json_add_text(object, "global_size", trial->global_size);
    json_add_text(object, "build_options", trial->build_options);
    json_add_number(object, "median_ns", trial->median_ns);
    json_add_number(object, "ci_low_ns", trial->ci_low_ns);
    json_add_number(object, "ci_high_ns", trial->ci_high_ns);
}

static void add_best(Json *object, Arena *arena, const BestConfig *best) {
    const Result *result = best->result;
    json_add_integer(object, "run_id", result->run->id);
    json_add_text(object, "suite", result->problem->suite);
    json_add_text(object, "benchmark", result->problem->benchmark);
    json_add_text(object, "device", result->device->name);
    json_add_text(object, "device_id", result->device->device_id);
    json_add_text(object, "driver", result->device->driver);
    json_add_text(object, "origin", run_origin_names[result->run->origin]);
    json_add_text(object, "status", status_name(result->trial.status));
    json_add_text(object, "source_hash", result->problem->source_hash);
    json_add(object, "size", json_parse(arena, result->problem->size));
    add_trial(object, arena, &result->trial);
    json_add_number(object, "gb_per_s", result->problem->bytes / result->trial.median_ns);
    json_add_number(object, "gflop_per_s", result->problem->flops / result->trial.median_ns);
    json_add_number(object, "gain", best_config_gain(best));
    json_add_number(object, "loss", best_config_loss(best));
    json_add(object, "launch_sizes", json_parse(arena, result->trial.launch_sizes));
    json_add(object, "doubts", settings_object(arena, doubts_of(arena, result)));
    Json *ties = json_add_array(object, "ties");
    for (size_t i = 0; i < best->trials.count && !best->is_common; i++)
        if (best->trials.rows[i].trial.is_tie)
            add_trial(json_add_object(ties, nullptr), arena, &best->trials.rows[i].trial);
}

void best_json_write(Text *out, BestConfigs configs) {
    Arena arena = {};
    Json *array = json_new_array(&arena);
    for (size_t i = 0; i < configs.count; i++)
        add_best(json_add_object(array, nullptr), &arena, &configs.items[i]);
    json_write(out, array);
    arena_free(&arena);
}
