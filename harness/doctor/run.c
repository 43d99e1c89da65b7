/* Did this really run on the GPU? */
#include "doctor/doctor.h"
#include "model/metrics.h"
#include "model/settings.h"
#include "store/read.h"

typedef struct {
    size_t timed, checked, by_events, throttled, bad_timer;
} Tally;

static void add_row(Doctor *doctor, Tally *tally, const Result *row) {
    tally->bad_timer += row->trial.status == STATUS_BAD_TIMER;
    if (!status_has_time(row->trial.status))
        return;
    tally->timed++;
    tally->checked += row->trial.status == STATUS_OK;
    tally->by_events += text_equal(row->problem->clock, "event");
    tally->throttled += metrics_value(settings_from_json(doctor->arena, row->trial.metrics), "throttled") > 0;
}

static const char *presence_of(Doctor *doctor, const DeviceRecord *record) {
    Devices all = doctor->inventory.devices;
    for (size_t i = 0; i < all.count; i++)
        if (text_equal(all.items[i].device_id, record->device_id))
            return arena_format(doctor->arena, "It is device %lld:%lld here, %s",
                                (long long)all.items[i].platform_index, (long long)all.items[i].device_index,
                                text_equal(all.items[i].driver, record->driver) ? "with the same driver"
                                                                                : "now with another driver");
    return "It is not among this machine's devices now";
}

static Symptom verdict_of(Doctor *doctor, const Result *row, const char *subject, Tally tally) {
    Arena *arena = doctor->arena;
    const char *truth = doctor_unless_gpu(row->device->type, row->device->name);
    Symptom symptom = {LEVEL_NOTE, "run", subject, nullptr, nullptr};
    if (row->run->origin == ORIGIN_IMPORTED) {
        symptom.cause = "unknown: its figures were imported, and not measured by clsweep";
    } else if (!tally.timed) {
        symptom.cause = "no: nothing in it got a time";
    } else {
        symptom.level = truth ? LEVEL_NOTE : LEVEL_OK;
        symptom.cause = arena_format(arena,
                                     "%s %s, with driver %s on %s. Of %zu times, %zu have a checked answer "
                                     "and %zu come from the device's own timer. %s",
                                     truth ? "no: it ran on" : "yes: it ran on", truth ? truth : "a GPU",
                                     row->device->driver, row->run->host, tally.timed, tally.checked,
                                     tally.by_events, presence_of(doctor, row->device));
    }
    return symptom;
}

static void report(Doctor *doctor, const Result *row, Tally tally) {
    Arena *arena = doctor->arena;
    const char *subject = arena_format(arena, "run %lld on %s", (long long)row->run->id, row->device->name);
    doctor_add(doctor, verdict_of(doctor, row, arena_format(arena, "%s, on the GPU?", subject), tally));
    if (tally.throttled)
        doctor_add(doctor,
                   (Symptom){LEVEL_WARNING, "run-throttled", subject,
                             arena_format(arena, "%zu of its %zu times were taken while it was throttled",
                                          tally.throttled, tally.timed),
                             "Cool it, or let CLSWEEP_COOLING_TIMEOUT allow a longer wait, and run again."});
    if (tally.bad_timer)
        doctor_add(doctor,
                   (Symptom){LEVEL_WARNING, "run-timer", subject,
                             arena_format(arena, "%zu of its rows have no time, since the timer was wrong",
                                          tally.bad_timer),
                             "'clsweep show --configs' has the figures."});
}

void doctor_examine_run(Doctor *doctor, Store *store, const RunRecord *run) {
    Results all = store_results(store, doctor->arena, (ResultScope){.run = run->id});
    Tally tally = {};
    for (size_t i = 0; i < all.count; i++) {
        add_row(doctor, &tally, &all.rows[i]);
        if (i + 1 < all.count && all.rows[i + 1].device == all.rows[i].device)
            continue;
        report(doctor, &all.rows[i], tally);
        tally = (Tally){};
    }
    if (!all.count)
        doctor_add(doctor,
                   (Symptom){LEVEL_NOTE, "run", arena_format(doctor->arena, "run %lld", (long long)run->id),
                             "it has no results", nullptr});
}
