/* The drivers that the ICD loader is told of. Reading this loads none of them. */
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

/* Empty where $CLSWEEP_OPENCL_LIBRARY names a library to use in place of the loader. */
Registry registry_read(Arena *arena);
