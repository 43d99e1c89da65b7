/* Hands the flags and the source to generate.lua, in an interpreter with a suite's limits on time
 * and memory. */
#include "suite/generate/generate.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/files.h"
#include "suite/interpreter.h"
#include "suite/locate.h"
#include "suite/marshal.h"
#include "suite/source.h"

static constexpr int MOST_KERNEL_MIB = 4;

/* The folder that paths are made relative to. */
typedef struct {
    Arena *arena;
    const char *folder; /* absolute, and without symbolic links */
} BaseFolder;

const char *generate_kernel_path(Arena *arena, const GenerateRequest *request) {
    const char *located = locate_file(arena, ".", request->path);
    return *request->path == '/' ? located : request->path;
}

static const char *real_path(Arena *arena, const char *path) {
    char resolved[PATH_MAX];
    if (!realpath(path, resolved))
        fail(EXIT_USAGE, "%s: %s", path, strerror(errno));
    return arena_text(arena, resolved);
}

/* Returns the path from the base to `folder`, such as "" or "../kernels/". Relative paths let a suite file
 * and the files that it names move together. */
static const char *relative_prefix(const BaseFolder *base, const char *folder) {
    Strings from = text_split(base->arena, base->folder, "/"),
            to = text_split(base->arena, real_path(base->arena, folder), "/");
    size_t shared = 0;
    while (shared < from.count && shared < to.count && text_equal(from.items[shared], to.items[shared]))
        shared++;
    Text prefix = {};
    for (size_t i = shared; i < from.count; i++)
        text_add(&prefix, "../");
    for (size_t i = shared; i < to.count; i++)
        text_add(&prefix, "%s/", to.items[i]);
    return text_finish(&prefix, base->arena);
}

/* A file that is a symbolic link keeps its own name and folder. */
static const char *relative_path(const BaseFolder *base, const char *typed) {
    const char *path = locate_file(base->arena, ".", typed), *slash = strrchr(path, '/');
    if (access(path, R_OK) != 0)
        fail(EXIT_USAGE, "%s: %s", typed, strerror(errno));
    return arena_format(base->arena, "%s%s", relative_prefix(base, path_folder(base->arena, path)),
                        slash ? slash + 1 : path);
}

static const char *relative_folder(const BaseFolder *base, const char *typed) {
    const char *prefix = relative_prefix(base, locate_file(base->arena, ".", typed));
    return *prefix ? arena_bytes(base->arena, prefix, strlen(prefix) - 1) : ".";
}

static int relative_path_for_lua(lua_State *lua) {
    lua_pushstring(lua, relative_path(lua_touserdata(lua, lua_upvalueindex(1)), luaL_checkstring(lua, 1)));
    return 1;
}

static void check_kernel_file(Arena *arena, const char *path) {
    const char *text = file_read_text(arena, locate_file(arena, ".", path), (size_t)MOST_KERNEL_MIB << 20);
    if (!text && errno == EFBIG)
        fail(EXIT_USAGE, "%s: a kernel file may have at most %d MiB, unless a suite file names it", path,
             MOST_KERNEL_MIB);
    if (!text)
        fail(EXIT_USAGE, "%s: %s", path, strerror(errno));
}

static void add_option(Text *options, const char *flag, const char *operand) {
    if (!*operand || operand[strcspn(operand, " \t\r\n")])
        fail(EXIT_USAGE, "%s '%s': a build option cannot be empty or hold blanks", flag, operand);
    text_add(options, "%s%s%s", options->length ? " " : "", flag, operand);
}

/* Returns the build options, with the folders of -I made relative to the base. */
static const char *build_options(const BaseFolder *base, const GenerateRequest *request) {
    Text options = {};
    for (size_t i = 0; i < request->defines.count; i++)
        add_option(&options, "-D", request->defines.items[i]);
    for (size_t i = 0; i < request->include_folders.count; i++)
        add_option(&options, "-I", relative_folder(base, request->include_folders.items[i]));
    for (size_t i = 0; i < request->options.count; i++) {
        Strings words = text_split(base->arena, request->options.items[i], " \t\r\n");
        for (size_t j = 0; j < words.count; j++) {
            const char *word = words.items[j];
            if (!text_starts_with(word, "-I")) {
                add_option(&options, "", word);
                continue;
            }
            const char *folder = word[2] || j + 1 == words.count ? word + 2 : words.items[++j];
            add_option(&options, "-I", relative_folder(base, folder));
        }
    }
    return text_finish(&options, base->arena);
}

static Strings source_paths(const BaseFolder *base, const GenerateRequest *request) {
    Strings paths = {};
    for (size_t i = 0; i <= request->sources.count; i++)
        *ARENA_PUSH(base->arena, paths.items, paths.count) =
            relative_path(base, i < request->sources.count ? request->sources.items[i] : request->path);
    return paths;
}

static void push_job(Suite *suite, const BaseFolder *base, const GenerateRequest *request) {
    lua_State *lua = suite->lua;
    BaseFolder kernel_base = {base->arena,
                              real_path(base->arena, path_folder(base->arena, suite->file.path))};
    Routine routine = {};
    lua_newtable(lua);
    marshal_set_strings(lua, "files", source_paths(&kernel_base, request));
    marshal_set_text(lua, "options", build_options(&kernel_base, request));
    source_read(suite, base->arena, &routine);
    marshal_set_text(lua, "text", routine.text);
    marshal_set_strings(lua, "paths", source_paths(base, request));
    marshal_set_text(lua, "suite_options", build_options(base, request));
    marshal_set_text(lua, "global", request->global);
    marshal_set_text(lua, "bytes", request->bytes);
    marshal_set_text(lua, "flops", request->flops);
    marshal_set_text(lua, "answer_flags", request->answer_flags);
    marshal_set_strings(lua, "kernel_names", request->kernels);
    marshal_set_strings(lua, "arg_texts", request->args);
    marshal_set_strings(lua, "set_texts", request->sets);
    marshal_set_strings(lua, "locals", request->locals);
    marshal_set_strings(lua, "wheres", request->wheres);
    marshal_set_bool(lua, "round_up", request->round_up);
    marshal_set_bool(lua, "may_guess", request->may_guess);
    marshal_set_bool(lua, "is_only_operand", request->is_only_operand);
}

/* Gives Lua the function paths.relative(typed), which returns a data file's path relative to the
 * suite file. */
static void add_paths_module(Suite *suite, BaseFolder *base) {
    lua_State *lua = suite->lua;
    lua_newtable(lua);
    lua_pushlightuserdata(lua, base);
    lua_pushcclosure(lua, relative_path_for_lua, 1);
    lua_setfield(lua, -2, "relative");
    interpreter_add_module(suite, "suite.generate.paths");
}

GeneratedSuite generate_suite(Arena *arena, const GenerateRequest *request, const char *folder) {
    static const char placeholder[] = "benchmark 'placeholder' { code = '', args = {}, global_size = 1 }";
    check_kernel_file(arena, request->path);
    for (size_t i = 0; i < request->sources.count; i++)
        check_kernel_file(arena, request->sources.items[i]);
    BaseFolder base = {arena, real_path(arena, folder)};
    Suite *suite = suite_open(
        &(SuiteFile){"placeholder", generate_kernel_path(arena, request), placeholder, false, nullptr},
        nullptr, EFFORT_NORMAL);
    add_paths_module(suite, &base);
    interpreter_push_function(suite, "suite.generate.generate", "suite");
    push_job(suite, &base, request);
    interpreter_call(suite, 1, 1, LIMIT_COMPUTING_S);
    GeneratedSuite generated = {marshal_get_text(suite->lua, arena, "text"),
                                marshal_get_strings(suite->lua, arena, "notices")};
    suite_close(suite);
    return generated;
}
