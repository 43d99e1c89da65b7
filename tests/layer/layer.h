/* What the parts of the layer share. layer.c explains its use. */
#pragma once

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_layer.h>

#include "base/fail.h"

/* Each keeps a copy of the table, to call on, and puts its own functions in. */
void clock_install(cl_icd_dispatch *table);
void board_install(cl_icd_dispatch *table);
void faults_install(cl_icd_dispatch *table);

/* The next launch or copy is accepted, does not run, and fails. */
void clock_fail_next_command(void);

/* A variable's value; "" or `otherwise` where it is not set. */
const char *layer_text(const char *name);
double layer_number(const char *name, double otherwise);
[[noreturn]] void layer_refuse(const char *name);

/* One line of LAYER_LOG. */
void layer_log(const char *format, ...) PRINTF_LIKE(1, 2);

/* Where a clGet...Info call wants its answer. */
typedef struct {
    size_t room_bytes;
    void *value;
    size_t *size_bytes;
} Answer;
cl_int layer_answer(Answer answer, const void *value, size_t size_bytes);
