/* Reads the table that planning.lua makes into a Plan. */
#include <math.h>

#include "base/hash.h"
#include "suite/state.h"

static double field_or_zero(lua_State *lua, const char *key) {
    double real = field_real(lua, key);
    return isnan(real) ? 0 : real;
}

static void read_whole(lua_State *lua, Arena *arena, void *item) {
    (void)arena;
    *(uint64_t *)item = (uint64_t)lua_tointeger(lua, -1);
}

static void read_index(lua_State *lua, Arena *arena, void *item) {
    (void)arena;
    *(size_t *)item = (size_t)lua_tointeger(lua, -1);
}

static void read_number(lua_State *lua, Arena *arena, void *item) {
    (void)arena;
    *(Number *)item = value_number(lua);
}

/* Returns how many there are; the others are 1. */
static size_t read_extents(lua_State *lua, Arena *arena, const char *key, uint64_t extents[3]) {
    size_t count;
    const uint64_t *given = field_list(lua, arena, key, sizeof *given, read_whole, &count);
    for (size_t i = 0; i < 3; i++)
        extents[i] = i < count ? given[i] : 1;
    return count;
}

static void read_part(lua_State *lua, Arena *arena, void *item) {
    *(Part *)item = (Part){scalar_from_name(field_text(lua, arena, "scalar"), nullptr),
                           (size_t)field_whole(lua, "offset"), field_text(lua, arena, "label")};
}

static Type read_type(lua_State *lua, Arena *arena) {
    lua_getfield(lua, -1, "type");
    Type type = {.name = field_text(lua, arena, "name"),
                 .size_bytes = (size_t)field_whole(lua, "size"),
                 .is_struct = field_flag(lua, "fields")};
    type.parts = field_list(lua, arena, "parts", sizeof(Part), read_part, &type.part_count);
    type.is_dense = !type.is_struct && type.part_count != 3;
    lua_pop(lua, 1);
    return type;
}

static Data read_data(lua_State *lua, Arena *arena, const char *key) {
    Data data = {};
    if (lua_getfield(lua, -1, key) == LUA_TTABLE) {
        const char *seed = field_text(lua, arena, "seed"), *rounding = field_text(lua, arena, "rounding");
        data = (Data){.kind = (DataKind)field_whole(lua, "data"),
                      .low = field_or_zero(lua, "low"),
                      .high = field_or_zero(lua, "high"),
                      .seed = seed ? (uint32_t)hash_text(0, seed) : 0,
                      .path = field_text(lua, arena, "path"),
                      .is_rounded = rounding != nullptr,
                      .rounding = rounding ? scalar_from_name(rounding, nullptr) : SCALAR_CHAR};
    }
    lua_pop(lua, 1);
    return data;
}

static Tolerance read_tolerance(lua_State *lua) {
    Tolerance tolerance = {};
    if (lua_getfield(lua, -1, "tolerance") == LUA_TTABLE)
        tolerance = (Tolerance){field_or_zero(lua, "abs"), field_or_zero(lua, "rel"),
                                field_flag(lua, "floor"), field_or_zero(lua, "reordering")};
    lua_pop(lua, 1);
    return tolerance;
}

static const void *read_value(lua_State *lua, Arena *arena, const Type *type) {
    size_t count;
    const Number *numbers = field_list(lua, arena, "numbers", sizeof *numbers, read_number, &count);
    char *bytes = arena_zeroed(arena, 1, type->size_bytes);
    for (size_t i = 0; i < count && i < type->part_count; i++)
        scalar_store(type->parts[i].scalar, bytes + type->parts[i].offset_bytes, numbers[i]);
    return bytes;
}

static void read_arg(lua_State *lua, Arena *arena, void *item) {
    Arg *arg = item;
    *arg = (Arg){
        .name = field_text(lua, arena, "name"),
        .role = (Role)field_whole(lua, "role"),
        .place = (Place)field_whole(lua, "place"),
        .type = read_type(lua, arena),
        .count = field_whole(lua, "count"),
        .initial = read_data(lua, arena, "initial"),
        .expected = read_data(lua, arena, "expected"),
        .tolerance = read_tolerance(lua),
        .is_read = field_flag(lua, "is_read"),
        .is_unordered = field_flag(lua, "unordered"),
        .is_guessed = field_flag(lua, "is_guessed"),
        .is_normalized = field_flag(lua, "normalized"),
        .is_linear = field_flag(lua, "linear"),
        .addressing = (Addressing)field_whole(lua, "addressing"),
    };
    arg->dimensions = read_extents(lua, arena, "shape", arg->shape);
    if (arg->role == ROLE_VALUE)
        arg->value = read_value(lua, arena, &arg->type);
}

static void read_step(lua_State *lua, Arena *arena, void *item) {
    Step *step = item;
    *step = (Step){
        .kind = (StepKind)field_whole(lua, "step"),
        .label = field_text(lua, arena, "name"),
        .kernel = field_text(lua, arena, "kernel"),
        .may_slice = field_flag(lua, "slice"),
    };
    step->label = step->label ? step->label : step->kernel;
    step->args = field_list(lua, arena, "indices", sizeof(size_t), read_index, &step->arg_count);
    step->dimensions = read_extents(lua, arena, "global", step->global);
    if (!read_extents(lua, arena, "local_extents", step->local))
        step->local[0] = 0;
}

static Routine read_routine(Suite *suite, Arena *arena, const char *key) {
    Routine routine = {.text = "", .options = ""};
    if (lua_getfield(suite->lua, -1, key) == LUA_TTABLE) {
        source_read(suite, arena, &routine);
        routine.steps = field_list(suite->lua, arena, "steps", sizeof(Step), read_step, &routine.step_count);
    }
    lua_pop(suite->lua, 1);
    return routine;
}

static void read_layout_fact(lua_State *lua, Arena *arena, void *item) {
    *(LayoutFact *)item =
        (LayoutFact){field_text(lua, arena, "what"), (uint32_t)field_whole(lua, "expected")};
}

Plan suite_plan(Suite *suite, Arena *arena, Point point, size_t variant) {
    lua_State *lua = suite->lua;
    state_push(suite, "plan");
    push_point(lua, point);
    lua_pushinteger(lua, (lua_Integer)variant);
    state_call(suite, 4, 1, LIMIT_DESCRIBING_S);
    Plan plan = {
        .point = point,
        .variant = variant,
        .variant_count = (size_t)field_whole(lua, "variant_count"),
        .variant_name = field_text(lua, arena, "variant_name"),
        .skip = field_text(lua, arena, "skip"),
        .lacks_feature = field_flag(lua, "lacks_feature"),
        .routine = read_routine(suite, arena, "routine"),
        .reference = read_routine(suite, arena, "reference"),
        .has_own_steps = field_flag(lua, "has_own_steps"),
        .has_verify = field_flag(lua, "has_verify"),
        .has_trust = field_flag(lua, "has_trust"),
        .uses_host_clock = field_flag(lua, "host_clock"),
        .global_size = field_text(lua, arena, "global_size"),
        .local_size = field_text(lua, arena, "local_size"),
    };
    plan.args = field_list(lua, arena, "args", sizeof(Arg), read_arg, &plan.arg_count);
    plan.layout = field_list(lua, arena, "layout", sizeof(LayoutFact), read_layout_fact, &plan.layout_count);
    lua_settop(lua, 1);
    return plan;
}
