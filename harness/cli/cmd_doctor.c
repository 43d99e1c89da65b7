#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/json.h"
#include "base/utf8.h"
#include "cli/command.h"
#include "doctor/doctor.h"
#include "doctor/drivers.h"
#include "doctor/machine.h"
#include "doctor/stored_run.h"
#include "doctor/test_launch.h"
#include "store/runs.h"
#include "supervisor/probe.h"

static const Option options[] = {
    {"device", 0, "SEL", "launch the test kernel on these devices only"},
    {"json", 0, nullptr, "print JSON"},
    {},
};

static const char *const levels[] = {"ok", "note", "warning", "problem"};

static void print_text(Arena *arena, const Diagnosis *diagnosis) {
    printf("%-8s %s\n", levels[diagnosis->level],
           utf8_make_printable(arena_text(arena, diagnosis->subject), false));
    printf("         %s\n", utf8_make_printable(arena_text(arena, diagnosis->cause), false));
    if (diagnosis->fix)
        printf("         fix: %s\n", utf8_make_printable(arena_text(arena, diagnosis->fix), false));
}

static void print_json(const Doctor *doctor) {
    Json *list = json_new_array(doctor->arena);
    for (size_t i = 0; i < doctor->diagnosis_count; i++) {
        const Diagnosis *diagnosis = &doctor->diagnoses[i];
        Json *item = json_add_object(list, nullptr);
        json_add_text(item, "level", levels[diagnosis->level]);
        json_add_text(item, "check", diagnosis->check);
        json_add_text(item, "subject", diagnosis->subject);
        json_add_text(item, "cause", diagnosis->cause);
        json_add_text(item, "fix", diagnosis->fix);
    }
    Text text = {};
    json_write(&text, list);
    fputs(text_finish(&text, doctor->arena), stdout);
}

static ExitCode examine_machine(Doctor *doctor, const char *selection) {
    doctor_examine_load(doctor);
    setenv("CLSWEEP_COOLING_TIMEOUT", "0", 1); /* report throttling instead of waiting for it to end */
    doctor->inventory = probe_devices(doctor->arena);
    doctor_examine_drivers(doctor);
    doctor_examine_access(doctor);
    Devices chosen = doctor->inventory.devices;
    if (!chosen.count)
        return EXIT_ENVIRONMENT;
    chosen = device_select(doctor->arena, chosen, selection);
    for (size_t i = 0; i < chosen.count; i++)
        doctor_examine_device(doctor, &chosen.items[i]);
    if (!doctor_has_gpu(doctor))
        doctor_add(doctor, (Diagnosis){LEVEL_NOTE, "no-gpu", "this machine",
                                       "no driver offers a GPU, so nothing here runs on one",
                                       "If it has one, install its vendor's OpenCL driver."});
    for (size_t i = 0; i < doctor->diagnosis_count; i++)
        if (doctor->diagnoses[i].level == LEVEL_PROBLEM)
            return EXIT_FINDING;
    return EXIT_OK;
}

static ExitCode doctor_main(Args *args) {
    if (args->operands.count > 1)
        fail(EXIT_USAGE, "doctor takes at most one run");
    Doctor doctor = {.arena = &args->arena};
    const char *name = args->operands.count ? args->operands.items[0] : nullptr, *path = args_database(args);
    Store *store = name || access(path, F_OK) == 0 ? store_open(path, STORE_READ) : nullptr;
    bool has_run = name || (store && store_latest_run(store, (RunFilter){}));
    const RunRecord *run = has_run ? store_find_run(store, &args->arena, name) : nullptr;
    ExitCode code = examine_machine(&doctor, args_text(args, "device", "all"));
    if (run)
        doctor_examine_run(&doctor, store, run);
    if (store)
        store_close(store);
    if (args_has(args, "json"))
        print_json(&doctor);
    else
        for (size_t i = 0; i < doctor.diagnosis_count; i++)
            print_text(&args->arena, &doctor.diagnoses[i]);
    return code;
}

const Command doctor_command = {
    .name = "doctor",
    .operands = "[RUN]",
    .summary = "explain a missing device or unreliable times, and how to fix them",
    .details = "It runs a short kernel on each device, and says whether RUN was measured on a GPU. RUN is an "
               "id or a label; by default the latest run.",
    .options = {options, database_options},
    .main = doctor_main,
};
