#include "doctor/stored_run.h"

#include "model/metrics.h"
#include "model/settings.h"
#include "store/results.h"

typedef struct {
    size_t timed, checked, by_events, throttled, bad_timer;
} RunCounts;

static void count_row(Doctor *doctor, RunCounts *counts, const Result *row) {
    counts->bad_timer += row->trial.status == STATUS_BAD_TIMER;
    if (!status_has_time(row->trial.status))
        return;
    counts->timed++;
    counts->checked += row->trial.status == STATUS_OK;
    counts->by_events += text_equal(row->problem->clock, "event");
    counts->throttled +=
        metrics_value(settings_from_json(doctor->arena, row->trial.metrics), "throttled") > 0;
}

static const char *describe_presence(Doctor *doctor, const DeviceRecord *record) {
    Devices all = doctor->inventory.devices;
    for (size_t i = 0; i < all.count; i++)
        if (text_equal(all.items[i].device_id, record->device_id))
            return arena_format(doctor->arena, "It is device %lld:%lld here, %s",
                                (long long)all.items[i].platform_index, (long long)all.items[i].device_index,
                                text_equal(all.items[i].driver, record->driver) ? "with the same driver"
                                                                                : "now with another driver");
    return "It is not among this machine's devices now";
}

static Diagnosis diagnose_device_type(Doctor *doctor, const Result *row, const char *subject,
                                      RunCounts counts) {
    Arena *arena = doctor->arena;
    const char *non_gpu = doctor_describe_non_gpu(row->device->type, row->device->name);
    Diagnosis diagnosis = {LEVEL_NOTE, "run", subject, nullptr, nullptr};
    if (row->run->origin == ORIGIN_IMPORTED) {
        diagnosis.cause = "unknown: its figures were imported, and not measured by clsweep";
    } else if (!counts.timed) {
        diagnosis.cause = "no: none of its configurations was timed";
    } else {
        diagnosis.level = non_gpu ? LEVEL_NOTE : LEVEL_OK;
        diagnosis.cause =
            arena_format(arena,
                         "%s %s, with driver %s on %s. Of its %zu timed configurations, %zu passed a check "
                         "of their output and %zu were timed by the device's own timer. %s",
                         non_gpu ? "no: it ran on" : "yes: it ran on", non_gpu ? non_gpu : "a GPU",
                         row->device->driver, row->run->host, counts.timed, counts.checked, counts.by_events,
                         describe_presence(doctor, row->device));
    }
    return diagnosis;
}

static void diagnose_device(Doctor *doctor, const Result *row, RunCounts counts) {
    Arena *arena = doctor->arena;
    const char *subject = arena_format(arena, "run %lld on %s", (long long)row->run->id, row->device->name);
    doctor_add(doctor,
               diagnose_device_type(doctor, row, arena_format(arena, "Did %s use a GPU?", subject), counts));
    if (counts.throttled)
        doctor_add(
            doctor,
            (Diagnosis){
                LEVEL_WARNING, "run-throttled", subject,
                arena_format(arena, "%zu of its %zu configurations were timed while the device was throttled",
                             counts.throttled, counts.timed),
                "Cool the device, or raise CLSWEEP_COOLING_TIMEOUT to wait longer, and run again."});
    if (counts.bad_timer)
        doctor_add(doctor,
                   (Diagnosis){LEVEL_WARNING, "run-timer", subject,
                               arena_format(
                                   arena, "%zu of its configurations have no time, since the timer was wrong",
                                   counts.bad_timer),
                               "'clsweep show --configs' shows what the timer reported."});
}

void doctor_examine_run(Doctor *doctor, Store *store, const RunRecord *run) {
    Results all = store_results(store, doctor->arena, (ResultScope){.run = run->id});
    RunCounts counts = {};
    for (size_t i = 0; i < all.count; i++) {
        count_row(doctor, &counts, &all.rows[i]);
        if (i + 1 < all.count && all.rows[i + 1].device == all.rows[i].device)
            continue;
        diagnose_device(doctor, &all.rows[i], counts);
        counts = (RunCounts){};
    }
    if (!all.count)
        doctor_add(doctor,
                   (Diagnosis){LEVEL_NOTE, "run", arena_format(doctor->arena, "run %lld", (long long)run->id),
                               "it has no results", nullptr});
}
