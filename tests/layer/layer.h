/* Declarations that the parts of the layer share. layer.c explains how to use the layer. */
#pragma once

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_layer.h>

#include "base/fail.h"

/* Each of these saves a copy of the table to forward calls to, and then puts its own functions in the
 * table. */
void clock_install(cl_icd_dispatch *table);
void board_install(cl_icd_dispatch *table);
void faults_install(cl_icd_dispatch *table);

/* Makes the next launch or copy be accepted, not run, and then fail. */
void clock_fail_next_command(void);

/* These return an environment variable's value, or "" or `otherwise` if it is not set. */
const char *layer_text(const char *name);
double layer_number(const char *name, double otherwise);
[[noreturn]] void layer_refuse(const char *name);

/* Appends one line to LAYER_LOG. */
void layer_log(const char *format, ...) PRINTF_LIKE(1, 2);

/* Where a clGet...Info call wants its answer. */
typedef struct {
    size_t room_bytes;
    void *value;
    size_t *size_bytes;
} Answer;
cl_int layer_answer(Answer answer, const void *value, size_t size_bytes);
