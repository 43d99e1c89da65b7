/* The list of diagnoses that `clsweep doctor` prints. Each of the other files in this folder examines one
 * thing and adds to the list. Only worker processes load drivers. */
#pragma once

#include "model/inventory.h"

typedef enum : uint8_t {
    LEVEL_OK,
    LEVEL_NOTE,    /* worth knowing, and often intended */
    LEVEL_WARNING, /* measurements may be unreliable */
    LEVEL_PROBLEM, /* a device is missing, or cannot be measured */
} DiagnosisLevel;

typedef struct {
    DiagnosisLevel level;
    const char *check; /* a fixed word, for scripts; docs/doctor.md lists them */
    const char *subject, *cause;
    const char *fix; /* or nullptr */
} Diagnosis;

typedef struct {
    Arena *arena;
    Inventory inventory;
    Diagnosis *diagnoses;
    size_t diagnosis_count;
} Doctor;

/* Adds the diagnosis, unless the list has one with the same subject and cause. */
void doctor_add(Doctor *doctor, Diagnosis diagnosis);
/* Returns whether any device has `piece` in its name, platform or vendor. */
bool doctor_has_device(const Doctor *doctor, const char *piece);
bool doctor_has_gpu(const Doctor *doctor);
/* Returns nullptr for a real GPU. For any other device, returns what it is, such as "the CPU". */
const char *doctor_describe_non_gpu(const char *type, const char *name);

/* Returns the first file that matches `pattern` in the folders where vendors put libraries, or nullptr. */
const char *doctor_find_library(Arena *arena, const char *pattern);
