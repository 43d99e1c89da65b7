#include "suite/native.h"

#include <errno.h>
#include <string.h>

#include "base/c_lexer.h"
#include "base/npy.h"
#include "suite/interpreter.h"
#include "suite/locate.h"
#include "suite/marshal.h"
#include "suite/source.h"

/* source_text(routine) returns a routine's source with its includes in place, or nil if one is left to the
 * driver. */
static int source_text(lua_State *lua) {
    Arena arena = {};
    Routine routine = {};
    source_read(interpreter_suite(lua), &arena, &routine);
    lua_pushstring(lua, routine.is_whole ? routine.text : nullptr);
    arena_free(&arena);
    return 1;
}

static void push_token(lua_State *lua, CToken token) {
    luaL_Buffer buffer;
    char *bytes = luaL_buffinitsize(lua, &buffer, (size_t)(token.end - token.start));
    luaL_pushresultsize(&buffer, c_token_copy(token, bytes));
}

/* Pushes the line that starts with `token`, and reads up to its end. */
static void push_line(lua_State *lua, CLexer *lexer, CToken token) {
    bool is_directive = token.kind == C_TOKEN_DIRECTIVE;
    lua_newtable(lua);
    if (is_directive)
        marshal_set_bool(lua, "is_directive", true);
    for (lua_Integer position = 1; !c_token_ends_line(token); position++, token = c_lexer_next(lexer)) {
        if (is_directive && position == 4 && c_token_is(token, "(") && !token.follows_blank)
            marshal_set_bool(lua, "has_parameters", true);
        push_token(lua, token);
        lua_rawseti(lua, -2, position);
    }
}

/* lex_c(text) returns the lines of C text that are not empty, each as a list of tokens. A line that starts
 * with # has `is_directive`, and one like #define NAME(x) also has `has_parameters`. */
static int lex_c(lua_State *lua) {
    CLexer lexer = {.next = luaL_checkstring(lua, 1)};
    lua_Integer count = 0;
    lua_newtable(lua);
    for (CToken token; (token = c_lexer_next(&lexer)).kind != C_TOKEN_END;) {
        if (token.kind != C_TOKEN_NEWLINE) {
            push_line(lua, &lexer, token);
            lua_rawseti(lua, -2, ++count);
        }
    }
    return 1;
}

/* nearest_word(word, candidates) returns the candidate that `word` is most likely a misspelling of. */
static int nearest_word(lua_State *lua) {
    Arena arena = {};
    lua_newtable(lua);
    lua_pushvalue(lua, 2);
    lua_setfield(lua, -2, "words");
    Strings words = marshal_get_strings(lua, &arena, "words");
    lua_pushstring(lua, text_nearest(lua_tostring(lua, 1), words.items, words.count));
    arena_free(&arena);
    return 1;
}

/* value_text(value) is like tostring, but keeps all the digits of a float. */
static int value_text(lua_State *lua) {
    Arena arena = {};
    lua_pushstring(lua, marshal_to_setting(lua, &arena, nullptr).text);
    arena_free(&arena);
    return 1;
}

/* inspect_file(name, is_npy, is_from_flag) returns { path, error } or { path, bytes, count, shape }. A name
 * from a flag is relative to the current folder, and any other to the suite file. */
static int inspect_file(lua_State *lua) {
    Arena arena = {};
    const char *path = locate_file(
        &arena, lua_toboolean(lua, 3) ? "." : path_folder(&arena, interpreter_suite(lua)->file.path),
        lua_tostring(lua, 1));
    Mapping file = file_map(path);
    Npy npy = {};
    const char *error = !file.bytes             ? strerror(errno)
                        : lua_toboolean(lua, 2) ? npy_parse(&npy, file.bytes, file.size_bytes)
                                                : nullptr;
    file_unmap(file);
    lua_newtable(lua);
    lua_pushstring(lua, path);
    lua_setfield(lua, -2, "path");
    lua_pushstring(lua, error);
    lua_setfield(lua, -2, "error");
    marshal_set_integer(lua, "bytes", file.size_bytes);
    if (npy.numbers) {
        marshal_set_integer(lua, "count", npy.count);
        lua_newtable(lua);
        for (size_t i = 0; i < npy.dimensions; i++) {
            lua_pushinteger(lua, (lua_Integer)npy.shape[i]);
            lua_rawseti(lua, -2, (lua_Integer)i + 1);
        }
        lua_setfield(lua, -2, "shape");
    }
    arena_free(&arena);
    return 1;
}

/* scalars[name] has the size, epsilon and signedness of each scalar type. */
static void push_scalars(lua_State *lua) {
    lua_newtable(lua);
    for (const ScalarFacts *facts = scalar_facts; facts < scalar_facts + SCALAR_COUNT; facts++) {
        lua_newtable(lua);
        marshal_set_integer(lua, "size", facts->size_bytes);
        lua_pushnumber(lua, facts->epsilon);
        lua_setfield(lua, -2, "epsilon");
        lua_pushboolean(lua, facts->kind != 'u');
        lua_setfield(lua, -2, "signed");
        lua_setfield(lua, -2, facts->name);
    }
}

void native_push_module(lua_State *lua) {
    static const luaL_Reg functions[] = {{"source_text", source_text},   {"lex_c", lex_c},
                                         {"nearest_word", nearest_word}, {"value_text", value_text},
                                         {"inspect_file", inspect_file}, {}};
    luaL_newlib(lua, functions);
    marshal_set_integer(lua, "pointer_bits", 8 * sizeof(size_t));
    push_scalars(lua);
    lua_setfield(lua, -2, "scalars");
}
