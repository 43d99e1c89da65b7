/* An OpenCL layer that makes PoCL behave like a Mali board, or like a faulty driver. It is for tests: no time
 * taken through it says anything about a Mali.
 *
 *   make build/tests/layer.so
 *   OPENCL_LAYERS=$PWD/build/tests/layer.so OCL_ICD_VENDORS=/etc/OpenCL/vendors/pocl.icd LAYER_BOARD=t628 ...
 *
 * The loader ignores a wrong path silently. All variables combine; with none, calls pass through.
 *
 * LAYER_BOARD=t628      two GPUs of one name, with 4 and 2 units; OpenCL 1.1, where any later call aborts
 * LAYER_BOARD=g52       one GPU without fp64
 *                       Both have: 1 GiB, shared with the process's own memory (past what the system leaves,
 *                       an allocation fails and a launch is killed); a work-group limit for each kernel, with
 *                       -5 past it; 1-D images of 65,536 pixels; a 1000 ns tick; a 500 ms watchdog
 * LAYER_KERNEL_LIMIT=N  on a board, every kernel's work-group limit, in place of one drawn from its name
 * LAYER_SLOWDOWN=N      kernels take N times as long, by their events and in fact. The processor time that a
 *                       launch used is what is scaled, so that a busy machine's pauses are not
 * LAYER_WATCHDOG_MS=N   a longer launch fails late; where it has no event, the next read fails. 0 is none
 * LAYER_TIMER=constant  every event has START=2 and END=3
 * LAYER_TIMER=backwards END is before START
 * LAYER_TIMER_SCALE=X   event times are multiplied by X: 42, or 0.0238
 * LAYER_TICK_NS=N       event times are multiples of N; the driver claims 1000 ns at most
 * LAYER_DRIVER=TEXT     the driver's version
 * LAYER_INFO=QUERY:V    the answer to one query of clGetDeviceInfo, such as 0x1028:0; V is a number or a text
 * LAYER_CHATTER=1       every call prints a line on standard output
 * LAYER_LOG=FILE        appends "PID clFunction" for each call, and "PID WORD ..." for each `fault`,
 *                       `watchdog` and `out-of-memory`, and for each `launch KERNEL NS` under a watchdog.
 *                       `unwatched` follows a call that a worker makes in the phase of the suite's functions
 *
 * LAYER_FAULT=FUNCTION:WHEN:WHAT[,...]
 *   FUNCTION  clBuildProgram and so on; `any`; or `kernel=NAME` for the launches of that kernel
 *   WHEN      N for the Nth call, counted from 1; N+ for that and all later ones; N-M for those between
 *   WHAT      `error` (-5), an error code such as -6, `crash`, `kill`, `hang`, or `late`. A `late`
 *             launch or copy is accepted, does not run, and its event fails with garbage timestamps
 *
 * LAYER_COUNTER=FILE    counts calls in this file, across processes, so that a fault happens only once.
 *                       Without it each process has its own count, and a worker's replacement fails too */
#include "layer.h"

#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int log_file = -1;

const char *layer_text(const char *name) {
    const char *text = getenv(name);
    return text ? text : "";
}

void layer_refuse(const char *name) {
    fprintf(stderr, "layer: cannot use %s=%s\n", name, layer_text(name));
    abort();
}

double layer_number(const char *name, double otherwise) {
    char *end;
    double number = strtod(layer_text(name), &end);
    if (*end)
        layer_refuse(name);
    return *layer_text(name) ? number : otherwise;
}

void layer_log(const char *format, ...) {
    char line[256];
    if (log_file < 0)
        return;
    va_list values;
    va_start(values, format);
    vsnprintf(line, sizeof line, format, values);
    va_end(values);
    dprintf(log_file, "%d %s\n", (int)getpid(), line);
}

cl_int layer_answer(Answer answer, const void *value, size_t size_bytes) {
    if (answer.value && answer.room_bytes < size_bytes)
        return CL_INVALID_VALUE;
    if (answer.value)
        memcpy(answer.value, value, size_bytes);
    if (answer.size_bytes)
        *answer.size_bytes = size_bytes;
    return CL_SUCCESS;
}

cl_int clGetLayerInfo(cl_layer_info param_name, size_t param_value_size, void *param_value,
                      size_t *param_value_size_ret) {
    cl_layer_api_version version = CL_LAYER_API_VERSION_100;
    if (param_name != CL_LAYER_API_VERSION)
        return CL_INVALID_VALUE;
    return layer_answer((Answer){param_value_size, param_value, param_value_size_ret}, &version,
                        sizeof version);
}

cl_int clInitLayer(cl_uint num_entries, const cl_icd_dispatch *target_dispatch, cl_uint *num_entries_ret,
                   const cl_icd_dispatch **layer_dispatch_ret) {
    static cl_icd_dispatch table;
    cl_uint known = sizeof table / sizeof(void *);
    *num_entries_ret = num_entries < known ? num_entries : known;
    memcpy(&table, target_dispatch, *num_entries_ret * sizeof(void *));
    log_file = open(layer_text("LAYER_LOG"), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
    clock_install(&table);
    board_install(&table);
    faults_install(&table);
    *layer_dispatch_ret = &table;
    return CL_SUCCESS;
}
