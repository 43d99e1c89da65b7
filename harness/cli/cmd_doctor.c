#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/utf8.h"
#include "cli/command.h"
#include "doctor/doctor.h"
#include "report/regression/wording.h"
#include "store/merge.h"
#include "store/read.h"
#include "supervisor/probe.h"

static const Option options[] = {
    {"device", 0, "SEL", "launch a kernel on these devices only"},
    {"json", 0, nullptr, "print JSON"},
    {},
};

static const char *const levels[] = {"ok", "note", "warning", "problem"};

static void print_text(Arena *arena, const Symptom *symptom) {
    printf("%-8s %s\n", levels[symptom->level],
           utf8_make_printable(arena_text(arena, symptom->subject), false));
    printf("         %s\n", utf8_make_printable(arena_text(arena, symptom->cause), false));
    if (symptom->fix)
        printf("         fix: %s\n", utf8_make_printable(arena_text(arena, symptom->fix), false));
}

static void print_json(const Doctor *doctor) {
    Text json = {};
    for (size_t i = 0; i < doctor->symptom_count; i++) {
        const Symptom *symptom = &doctor->symptoms[i];
        text_add(&json, "%s\n  {\"level\":\"%s\"", i ? "," : "", levels[symptom->level]);
        wording_json_text(&json, "check", symptom->check);
        wording_json_text(&json, "subject", symptom->subject);
        wording_json_text(&json, "cause", symptom->cause);
        wording_json_text(&json, "fix", symptom->fix);
        text_add(&json, "}");
    }
    printf("[%s\n]\n", text_finish(&json, doctor->arena));
}

static ExitCode examine(Doctor *doctor, const char *selection) {
    doctor_examine_load(doctor);
    setenv("CLSWEEP_COOLING_TIMEOUT", "0", 1); /* heat is reported here, not waited out */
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
        doctor_add(doctor, (Symptom){LEVEL_NOTE, "no-gpu", "this machine",
                                     "no driver offers a GPU, so nothing here runs on one",
                                     "If it has one, install its vendor's OpenCL driver."});
    for (size_t i = 0; i < doctor->symptom_count; i++)
        if (doctor->symptoms[i].level == LEVEL_PROBLEM)
            return EXIT_FINDING;
    return EXIT_OK;
}

static ExitCode doctor_main(Args *args) {
    if (args->operands.count > 1)
        fail(EXIT_USAGE, "doctor takes one run at most");
    Doctor doctor = {.arena = &args->arena};
    const char *name = args->operands.count ? args->operands.items[0] : nullptr, *path = args_database(args);
    Store *store = name || access(path, F_OK) == 0 ? store_open(path, STORE_READ) : nullptr;
    bool has_run = name || (store && store_latest_run(store, (RunFilter){}));
    const RunRecord *run = has_run ? store_find_run(store, &args->arena, name) : nullptr;
    ExitCode code = examine(&doctor, args_text(args, "device", "all"));
    if (run)
        doctor_examine_run(&doctor, store, run);
    if (store)
        store_close(store);
    if (args_has(args, "json"))
        print_json(&doctor);
    else
        for (size_t i = 0; i < doctor.symptom_count; i++)
            print_text(&args->arena, &doctor.symptoms[i]);
    return code;
}

const Command doctor_command = {
    .name = "doctor",
    .operands = "[RUN]",
    .summary = "say why a device is missing or its numbers are doubtful, and the fix",
    .details = "It runs a short kernel on each device, and says whether RUN was measured on a GPU. RUN is an "
               "id or a label; by default the latest run.",
    .options = {options, database_options},
    .main = doctor_main,
};
