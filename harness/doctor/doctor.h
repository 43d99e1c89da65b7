/* Why a device is missing or its numbers are doubtful. Each examination adds what it finds to one list.
 * Drivers are loaded by workers only. */
#pragma once

#include "model/inventory.h"
#include "store/store.h"

typedef enum {
    LEVEL_OK,
    LEVEL_NOTE,    /* worth knowing, and often meant */
    LEVEL_WARNING, /* numbers may be doubtful */
    LEVEL_PROBLEM, /* a device is missing, or cannot be measured */
} Level;

typedef struct {
    Level level;
    const char *check; /* a fixed word, for scripts; docs/doctor.md lists them */
    const char *subject, *cause;
    const char *fix; /* or nullptr */
} Symptom;

typedef struct {
    Arena *arena;
    Inventory inventory;
    Symptom *symptoms;
    size_t symptom_count;
} Doctor;

void doctor_add(Doctor *doctor, Symptom symptom);
/* Whether any device has `piece` in its name, platform or vendor. */
bool doctor_has_device(const Doctor *doctor, const char *piece);
bool doctor_has_gpu(const Doctor *doctor);
/* nullptr for what its driver calls a GPU and is one; else what it is in truth, such as "the CPU". */
const char *doctor_unless_gpu(const char *type, const char *name);

/* The first file that matches in the folders where vendors put libraries, or nullptr. */
const char *doctor_find_library(Arena *arena, const char *pattern);

/* The loader, the registered drivers, and vendors' libraries that are not registered. */
void doctor_examine_drivers(Doctor *doctor);
/* Access to the GPUs' device files. */
void doctor_examine_access(Doctor *doctor);
/* Why a Mali library gives no device. `error` is what it answered, or 0. */
void doctor_examine_mali(Doctor *doctor, const char *library, int64_t error);
/* Other work on the machine. It comes before the doctor's own. */
void doctor_examine_load(Doctor *doctor);
/* Runs a short kernel on it, checks the answer and the timer, and reads its governor and heat. */
void doctor_examine_device(Doctor *doctor, const Device *device);
/* What the stored facts say of where a run was measured. */
void doctor_examine_run(Doctor *doctor, Store *store, const RunRecord *run);
