#include "suite/targets.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "base/embedded.h"
#include "base/files.h"
#include "suite/locate.h"

bool is_kernel_file_name(const char *path) {
    return text_ends_with(path, ".cl") || text_ends_with(path, ".opencl") || text_ends_with(path, ".ocl");
}

Targets targets_builtin(Arena *arena) {
    static const char *const passes[] = {"suites/stream.lua", "suites/peak.lua", "suites/"};
    Targets targets = {};
    for (size_t pass = 0; pass < COUNT_OF(passes); pass++)
        for (const Embedded *file = embedded_files; file->path; file++)
            if (text_starts_with(file->path, passes[pass]) && text_ends_with(file->path, ".lua"))
                targets_add(arena, &targets,
                            (SuiteFile){path_stem(arena, file->path), file->path, file->bytes, true, nullptr},
                            nullptr);
    return targets;
}

bool target_includes(const Target *target, const char *benchmark) {
    for (size_t i = 0; i < target->benchmarks.count; i++)
        if (text_equal(target->benchmarks.items[i], benchmark))
            return true;
    return !target->benchmarks.count;
}

void targets_add(Arena *arena, Targets *targets, SuiteFile file, const char *benchmark) {
    Target *target = nullptr;
    for (size_t i = 0; i < targets->count; i++)
        target = text_equal(targets->items[i].file.name, file.name) ? &targets->items[i] : target;
    if (target && !(text_equal(target->file.path, file.path) && text_equal(target->file.text, file.text)))
        fail(EXIT_USAGE, "%s and %s would both be stored as the suite '%s'; rename one", target->file.path,
             file.path, file.name);
    if (target && !target->benchmarks.count)
        return;
    if (!target)
        *(target = ARENA_PUSH(arena, targets->items, targets->count)) = (Target){.file = file};
    if (benchmark)
        *ARENA_PUSH(arena, target->benchmarks.items, target->benchmarks.count) = benchmark;
    else
        target->benchmarks = (Strings){};
}

static SuiteFile read_suite_file(Arena *arena, const char *path) {
    const char *text = file_read_text(arena, path, SUITE_MOST_FILE_BYTES);
    if (!text && errno == EFBIG)
        fail(EXIT_USAGE, "%s: a suite file may have at most %d MiB; data belongs in npy() files", path,
             SUITE_MOST_FILE_BYTES >> 20);
    if (!text)
        fail(EXIT_USAGE, "%s: %s", path, strerror(errno));
    return (SuiteFile){path_stem(arena, path), path, text, false, nullptr};
}

static SuiteFile find_builtin(Arena *arena, const char *name) {
    static const char *const endings[] = {".lua", ".cl"};
    Targets all = targets_builtin(arena);
    const char **names = ARENA_NEW(arena, const char *, all.count);
    for (size_t i = 0; i < all.count; i++)
        if (text_equal(names[i] = all.items[i].file.name, name))
            return all.items[i].file;
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        if (access(arena_format(arena, "%s%s", name, endings[i]), F_OK) == 0)
            fail(EXIT_USAGE, "there is no built-in suite '%s'; did you mean the file '%s%s'?", name, name,
                 endings[i]);
    fail(EXIT_USAGE,
         "there is no suite '%s'; did you mean '%s'? 'clsweep list' shows the built-in suites. A file's name "
         "must end in "
         ".lua or .cl.",
         name, all.count ? text_nearest(name, names, all.count) : "");
}

static void require_benchmark(const SuiteFile *file, const char *benchmark) {
    Suite *suite = suite_open(file, nullptr, EFFORT_NORMAL);
    const SuiteContents *contents = suite_contents(suite);
    if (benchmark && !target_includes(&(Target){.benchmarks = {contents->names, contents->count}}, benchmark))
        fail(EXIT_USAGE, "suite '%s' has no benchmark '%s'; did you mean '%s'?", file->name, benchmark,
             text_nearest(benchmark, contents->names, contents->count));
    suite_close(suite);
}

void targets_add_named(Arena *arena, Targets *targets, const char *name) {
    if (is_kernel_file_name(name))
        fail(EXIT_USAGE, "%s is a kernel file; 'clsweep init' writes a suite file for it", name);
    const char *benchmark_part = text_ends_with(name, ".lua") ? nullptr : strstr(name, ".lua/");
    bool is_file = benchmark_part || text_ends_with(name, ".lua");
    size_t length = benchmark_part ? (size_t)(benchmark_part - name) + strlen(".lua")
                    : is_file      ? strlen(name)
                                   : strcspn(name, "/");
    const char *suite = arena_bytes(arena, name, length),
               *benchmark = name[length] && name[length + 1] ? name + length + 1 : nullptr;
    SuiteFile file =
        is_file ? read_suite_file(arena, locate_file(arena, ".", suite)) : find_builtin(arena, suite);
    require_benchmark(&file, benchmark);
    targets_add(arena, targets, file, benchmark);
}

const char *targets_plain_name(Arena *arena, const char *target) {
    if (text_ends_with(target, ".lua") || is_kernel_file_name(target))
        return path_stem(arena, target);
    const char *benchmark_part = strstr(target, ".lua/");
    if (!benchmark_part)
        return target;
    benchmark_part += strlen(".lua");
    return arena_format(arena, "%s%s",
                        path_stem(arena, arena_bytes(arena, target, (size_t)(benchmark_part - target))),
                        benchmark_part);
}
