/* Hands the flags and the source to draft.lua, in a Lua state with a suite's limits on time and memory. */
#include "suite/generate/generate.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/files.h"
#include "suite/locate.h"
#include "suite/state.h"

enum { MOST_KERNEL_MIB = 4 };

typedef struct {
    Arena *arena;
    const char *folder; /* of the suite file, without links */
} Home;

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

/* "" or "../kernels/": a relative way lets the suite file and what it names move together. */
static const char *way_to(const Home *home, const char *folder) {
    Strings from = text_split(home->arena, home->folder, "/"),
            to = text_split(home->arena, real_path(home->arena, folder), "/");
    size_t shared = 0;
    while (shared < from.count && shared < to.count && text_equal(from.items[shared], to.items[shared]))
        shared++;
    Text way = {};
    for (size_t i = shared; i < from.count; i++)
        text_add(&way, "../");
    for (size_t i = shared; i < to.count; i++)
        text_add(&way, "%s/", to.items[i]);
    return text_finish(&way, home->arena);
}

/* A linked file keeps its own name and folder. */
static const char *relative(const Home *home, const char *typed) {
    const char *path = locate_file(home->arena, ".", typed), *slash = strrchr(path, '/');
    if (access(path, R_OK) != 0)
        fail(EXIT_USAGE, "%s: %s", typed, strerror(errno));
    return arena_format(home->arena, "%s%s", way_to(home, path_folder(home->arena, path)),
                        slash ? slash + 1 : path);
}

static const char *relative_folder(const Home *home, const char *typed) {
    const char *way = way_to(home, locate_file(home->arena, ".", typed));
    return *way ? arena_bytes(home->arena, way, strlen(way) - 1) : ".";
}

static int relative_for_lua(lua_State *lua) {
    lua_pushstring(lua, relative(lua_touserdata(lua, lua_upvalueindex(1)), luaL_checkstring(lua, 1)));
    return 1;
}

static void check_kernel_file(Arena *arena, const char *path) {
    const char *text = file_read_text(arena, locate_file(arena, ".", path), (size_t)MOST_KERNEL_MIB << 20);
    if (!text && errno == EFBIG)
        fail(EXIT_USAGE, "%s: a kernel file has at most %d MiB, unless a suite file names it", path,
             MOST_KERNEL_MIB);
    if (!text)
        fail(EXIT_USAGE, "%s: %s", path, strerror(errno));
}

static void add_option(Text *options, const char *flag, const char *operand) {
    if (!*operand || operand[strcspn(operand, " \t\r\n")])
        fail(EXIT_USAGE, "%s '%s': a build option cannot be empty or hold blanks", flag, operand);
    text_add(options, "%s%s%s", options->length ? " " : "", flag, operand);
}

/* With the folders of -I as seen from the suite file. */
static const char *options_from(const Home *home, const GenerateRequest *request) {
    Text options = {};
    for (size_t i = 0; i < request->defines.count; i++)
        add_option(&options, "-D", request->defines.items[i]);
    for (size_t i = 0; i < request->include_folders.count; i++)
        add_option(&options, "-I", relative_folder(home, request->include_folders.items[i]));
    for (size_t i = 0; i < request->options.count; i++) {
        Strings words = text_split(home->arena, request->options.items[i], " \t\r\n");
        for (size_t j = 0; j < words.count; j++) {
            const char *word = words.items[j];
            if (!text_starts_with(word, "-I")) {
                add_option(&options, "", word);
                continue;
            }
            const char *folder = word[2] || j + 1 == words.count ? word + 2 : words.items[++j];
            add_option(&options, "-I", relative_folder(home, folder));
        }
    }
    return text_finish(&options, home->arena);
}

static void put_text(lua_State *lua, const char *key, const char *text) {
    lua_pushstring(lua, text);
    lua_setfield(lua, -2, key);
}

static void put_flag(lua_State *lua, const char *key, bool flag) {
    lua_pushboolean(lua, flag);
    lua_setfield(lua, -2, key);
}

static void put_strings(lua_State *lua, const char *key, Strings strings) {
    lua_newtable(lua);
    for (size_t i = 0; i < strings.count; i++) {
        lua_pushstring(lua, strings.items[i]);
        lua_rawseti(lua, -2, (lua_Integer)i + 1);
    }
    lua_setfield(lua, -2, key);
}

static Strings paths_from(const Home *home, const GenerateRequest *request) {
    Strings paths = {};
    for (size_t i = 0; i <= request->sources.count; i++)
        *ARENA_PUSH(home->arena, paths.items, paths.count) =
            relative(home, i < request->sources.count ? request->sources.items[i] : request->path);
    return paths;
}

static void push_job(Suite *suite, const Home *home, const GenerateRequest *request) {
    lua_State *lua = suite->lua;
    Home kernel_home = {home->arena, real_path(home->arena, path_folder(home->arena, suite->file.path))};
    Routine routine = {};
    lua_newtable(lua);
    put_strings(lua, "files", paths_from(&kernel_home, request));
    put_text(lua, "options", options_from(&kernel_home, request));
    source_read(suite, home->arena, &routine);
    put_text(lua, "text", routine.text);
    put_strings(lua, "paths", paths_from(home, request));
    put_text(lua, "suite_options", options_from(home, request));
    put_text(lua, "global", request->global);
    put_text(lua, "bytes", request->bytes);
    put_text(lua, "flops", request->flops);
    put_text(lua, "answer_flags", request->answer_flags);
    put_strings(lua, "kernel_names", request->kernels);
    put_strings(lua, "arg_texts", request->args);
    put_strings(lua, "set_texts", request->sets);
    put_strings(lua, "locals", request->locals);
    put_strings(lua, "wheres", request->wheres);
    put_flag(lua, "round_up", request->round_up);
    put_flag(lua, "guesses", request->guesses);
    put_flag(lua, "is_alone", request->is_alone);
}

static void load_drafting(Suite *suite, Home *home) {
    lua_State *lua = suite->lua;
    lua_newtable(lua);
    lua_pushlightuserdata(lua, home);
    lua_pushcclosure(lua, relative_for_lua, 1);
    lua_setfield(lua, -2, "relative");
    lua_setfield(lua, 1, "draft");
    state_load(suite, "draft");
}

GeneratedSuite generate_suite(Arena *arena, const GenerateRequest *request, const char *folder) {
    static const char stand_in[] = "benchmark 'draft' { code = '', args = {}, global_size = 1 }";
    check_kernel_file(arena, request->path);
    for (size_t i = 0; i < request->sources.count; i++)
        check_kernel_file(arena, request->sources.items[i]);
    Home home = {arena, real_path(arena, folder)};
    Suite *suite =
        suite_open(&(SuiteFile){"draft", generate_kernel_path(arena, request), stand_in, false, nullptr},
                   nullptr, EFFORT_NORMAL);
    load_drafting(suite, &home);
    state_push(suite, "draft_suite");
    push_job(suite, &home, request);
    state_call(suite, 1, 1, LIMIT_COMPUTING_S);
    GeneratedSuite draft = {field_text(suite->lua, arena, "text"),
                            field_strings(suite->lua, arena, "remarks")};
    suite_close(suite);
    return draft;
}
