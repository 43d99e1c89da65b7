/* The flags that describe a kernel file, for the commands that measure and for `init`. */
#pragma once

#include "cli/command.h"
#include "suite/generate/generate.h"
#include "suite/targets.h"

/* Rows for a table of options, which needs a --set of its own as well. */
// clang-format off
#define KERNEL_FILE_OPTIONS \
    {"global", 0, "SIZE", "of a kernel file: 4096, 4096x4096, or a formula such as n/VEC"}, \
    {"local", 0, "SIZE[,SIZE...]", "the local sizes to try, such as 64,128 or 16x16; or the names of defines"}, \
    {"kernel", 0, "NAME[,NAME...]", "which of the file's kernels, or all"}, \
    {"arg", 0, "NAME=VALUE", "a scalar's value, or an array's length, type, data or file; may be repeated"}, \
    {"where", 0, "CONDITION", "only configurations for which it holds, such as 'BX*BY<=256'"}, \
    {"round-up", 0, nullptr, "the kernel guards its bounds, so any local size will do"}, \
    {"bytes", 0, "FORMULA", "what one launch reads and writes, for GB/s"}, \
    {"flops", 0, "FORMULA", "its arithmetic, for GFLOP/s"}, \
    {"define", 'D', "NAME[=VALUE]", "a define that is not tuned"}, \
    {"include", 'I', "DIR", "where #include looks"}, \
    {"options", 0, "TEXT", "further build options"}, \
    {"source", 0, "FILE", "a file that is compiled in front of the kernel file"}

/* These apply to suite files too. */
#define ANSWER_OPTIONS \
    {"trust", 0, "NAME=V[,NAME=V...]", "this configuration's output is right; local_size is a name too"}, \
    {"expect", 0, "ARRAY=FILE.npy", "the right contents of an output; may be repeated"}, \
    {"reference", 0, "KERNEL", "a plain kernel of the same source, whose output is right"}, \
    {"tolerance", 0, "[ARRAY:]abs=A,rel=R", "how far an output may be from the answer, or from the others"}
// clang-format on

/* Whether `name` is one of KERNEL_FILE_OPTIONS; of ANSWER_OPTIONS. */
bool kernel_file_has_option(const char *name);
bool kernel_file_has_answer_option(const char *name);

/* Every --set, each checked to be NAME=V[,V...]. */
Strings kernel_file_sets(Args *args);

GenerateRequest kernel_file_request(Args *args, const char *path);

/* What the operands name: suites, suite files and kernel files; with none, every built-in suite. */
Targets kernel_file_targets(Args *args);
