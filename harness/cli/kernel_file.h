/* The flags that describe a kernel file, for the commands that measure and for `init`. */
#pragma once

#include "cli/command.h"
#include "suite/generate/generate.h"
#include "suite/targets.h"

/* Rows for a command's table of options. That table must also have a --set option. */
// clang-format off
#define KERNEL_FILE_OPTIONS \
    {"global", 0, "SIZE", "a kernel file's global size: 4096, 4096x4096, or a formula such as n/VEC"}, \
    {"local", 0, "SIZE[,SIZE...]", "the local sizes to try, such as 64,128 or 16x16; or the names of defines"}, \
    {"kernel", 0, "NAME[,NAME...]", "the kernels of the file to measure, or all"}, \
    {"arg", 0, "NAME=VALUE", "a scalar's value, or an array's length, type, data or file; may be repeated"}, \
    {"where", 0, "CONDITION", "measure only configurations that meet it, such as 'BX*BY<=256'"}, \
    {"round-up", 0, nullptr, "the kernel guards its bounds, so any local size will do"}, \
    {"bytes", 0, "FORMULA", "the bytes that one launch reads and writes, for GB/s"}, \
    {"flops", 0, "FORMULA", "the floating-point operations of one launch, for GFLOP/s"}, \
    {"define", 'D', "NAME[=VALUE]", "a define that is not tuned"}, \
    {"include", 'I', "DIR", "a folder to search for #include files"}, \
    {"options", 0, "TEXT", "further build options"}, \
    {"source", 0, "FILE", "a file that is compiled in front of the kernel file"}

/* These apply to suite files too. */
#define ANSWER_OPTIONS \
    {"trust", 0, "NAME=V[,NAME=V...]", "a configuration whose output is right; a NAME may be local_size"}, \
    {"expect", 0, "ARRAY=FILE.npy", "the right contents of an output; may be repeated"}, \
    {"reference", 0, "KERNEL", "a plain kernel of the same source, whose output is right"}, \
    {"tolerance", 0, "[ARRAY:]abs=A,rel=R", "how far an output may be from the answer, or from the others"}
// clang-format on

/* Whether `name` is one of KERNEL_FILE_OPTIONS. */
bool kernel_file_has_option(const char *name);
/* Whether `name` is one of ANSWER_OPTIONS. */
bool kernel_file_has_answer_option(const char *name);

/* Returns every --set. Fails with EXIT_USAGE unless each has the form NAME=V[,V...]. */
Strings kernel_file_sets(Args *args);

/* Collects the flags that describe the kernel file at `path`. */
GenerateRequest kernel_file_request(Args *args, const char *path);

/* Returns the suites, suite files and kernel files that the operands name. Without operands, it returns every
 * built-in suite. */
Targets kernel_file_targets(Args *args);
