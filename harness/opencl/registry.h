/* Lists the drivers that are registered with the ICD loader, without loading any of them. */
#pragma once

#include "base/memory.h"

#define REGISTRY_FOLDER "/etc/OpenCL/vendors"

typedef struct {
    const char *file;    /* the .icd file, or the variable that names the library */
    const char *library; /* "" where the file is empty or cannot be read */
} Registration;

typedef struct {
    Registration *items;
    size_t count;
} Registry;

/* Returns the library that $CLSWEEP_OPENCL_LIBRARY names, or nullptr. */
const char *registry_chosen_library(void);

/* The list is empty if registry_chosen_library() replaces the loader. */
Registry registry_read(Arena *arena);
