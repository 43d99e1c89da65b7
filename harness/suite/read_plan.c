/* Reads the table that plan.lua makes into a Plan. */
#include <math.h>

#include "base/hash.h"
#include "suite/interpreter.h"
#include "suite/marshal.h"
#include "suite/source.h"

static double get_real_or_zero(lua_State *lua, const char *key) {
    double real = marshal_get_real(lua, key);
    return isnan(real) ? 0 : real;
}

static void read_integer(lua_State *lua, Arena *arena, void *item) {
    (void)arena;
    *(uint64_t *)item = (uint64_t)lua_tointeger(lua, -1);
}

static void read_index(lua_State *lua, Arena *arena, void *item) {
    (void)arena;
    *(size_t *)item = (size_t)lua_tointeger(lua, -1);
}

static void read_number(lua_State *lua, Arena *arena, void *item) {
    (void)arena;
    *(Number *)item = marshal_to_number(lua);
}

/* Returns the number of dimensions. The extents past it are set to 1. */
static size_t read_extents(lua_State *lua, Arena *arena, const char *key, uint64_t extents[3]) {
    size_t count;
    const uint64_t *given = marshal_get_list(lua, arena, key, sizeof *given, read_integer, &count);
    for (size_t i = 0; i < 3; i++)
        extents[i] = i < count ? given[i] : 1;
    return count;
}

static void read_part(lua_State *lua, Arena *arena, void *item) {
    *(ElementPart *)item =
        (ElementPart){scalar_from_name(marshal_get_text(lua, arena, "scalar"), nullptr),
                      (size_t)marshal_get_integer(lua, "offset"), marshal_get_text(lua, arena, "label")};
}

static ElementType read_type(lua_State *lua, Arena *arena) {
    lua_getfield(lua, -1, "type");
    ElementType type = {.name = marshal_get_text(lua, arena, "name"),
                        .size_bytes = (size_t)marshal_get_integer(lua, "size"),
                        .is_struct = marshal_get_bool(lua, "fields")};
    type.parts = marshal_get_list(lua, arena, "parts", sizeof(ElementPart), read_part, &type.part_count);
    type.is_dense = !type.is_struct && type.part_count != 3;
    lua_pop(lua, 1);
    return type;
}

static DataSource read_data(lua_State *lua, Arena *arena, const char *key) {
    DataSource data = {};
    if (lua_getfield(lua, -1, key) == LUA_TTABLE) {
        const char *seed = marshal_get_text(lua, arena, "seed"),
                   *rounding = marshal_get_text(lua, arena, "rounding");
        data = (DataSource){.kind = (DataKind)marshal_get_integer(lua, "data_kind"),
                            .low = get_real_or_zero(lua, "low"),
                            .high = get_real_or_zero(lua, "high"),
                            .seed = seed ? (uint32_t)hash_text(0, seed) : 0,
                            .path = marshal_get_text(lua, arena, "path"),
                            .is_rounded = rounding != nullptr,
                            .rounding = rounding ? scalar_from_name(rounding, nullptr) : SCALAR_CHAR};
    }
    lua_pop(lua, 1);
    return data;
}

static Tolerance read_tolerance(lua_State *lua) {
    Tolerance tolerance = {};
    if (lua_getfield(lua, -1, "tolerance") == LUA_TTABLE)
        tolerance = (Tolerance){get_real_or_zero(lua, "abs"), get_real_or_zero(lua, "rel"),
                                marshal_get_bool(lua, "floor"), get_real_or_zero(lua, "reordering")};
    lua_pop(lua, 1);
    return tolerance;
}

static const void *read_value(lua_State *lua, Arena *arena, const ElementType *type) {
    size_t count;
    const Number *numbers = marshal_get_list(lua, arena, "numbers", sizeof *numbers, read_number, &count);
    char *bytes = arena_zeroed(arena, 1, type->size_bytes);
    for (size_t i = 0; i < count && i < type->part_count; i++)
        scalar_store(type->parts[i].scalar, bytes + type->parts[i].offset_bytes, numbers[i]);
    return bytes;
}

static void read_arg(lua_State *lua, Arena *arena, void *item) {
    Arg *arg = item;
    *arg = (Arg){
        .name = marshal_get_text(lua, arena, "name"),
        .role = (Role)marshal_get_integer(lua, "role"),
        .place = (Place)marshal_get_integer(lua, "place"),
        .type = read_type(lua, arena),
        .count = marshal_get_integer(lua, "count"),
        .initial = read_data(lua, arena, "initial"),
        .expected = read_data(lua, arena, "expected"),
        .tolerance = read_tolerance(lua),
        .is_read = marshal_get_bool(lua, "is_read"),
        .is_unordered = marshal_get_bool(lua, "unordered"),
        .is_guessed = marshal_get_bool(lua, "is_guessed"),
        .is_normalized = marshal_get_bool(lua, "normalized"),
        .is_linear = marshal_get_bool(lua, "linear"),
        .addressing = (Addressing)marshal_get_integer(lua, "addressing"),
    };
    arg->dimensions = read_extents(lua, arena, "shape", arg->shape);
    if (arg->role == ROLE_VALUE)
        arg->value = read_value(lua, arena, &arg->type);
}

static void read_step(lua_State *lua, Arena *arena, void *item) {
    Step *step = item;
    *step = (Step){
        .kind = (StepKind)marshal_get_integer(lua, "step_kind"),
        .label = marshal_get_text(lua, arena, "name"),
        .kernel = marshal_get_text(lua, arena, "kernel"),
        .may_slice = marshal_get_bool(lua, "slice"),
    };
    step->label = step->label ? step->label : step->kernel;
    step->args = marshal_get_list(lua, arena, "indices", sizeof(size_t), read_index, &step->arg_count);
    step->dimensions = read_extents(lua, arena, "global", step->global);
    if (!read_extents(lua, arena, "local_extents", step->local))
        step->local[0] = 0;
}

static Routine read_routine(Suite *suite, Arena *arena, const char *key) {
    Routine routine = {.text = "", .options = ""};
    if (lua_getfield(suite->lua, -1, key) == LUA_TTABLE) {
        source_read(suite, arena, &routine);
        routine.steps =
            marshal_get_list(suite->lua, arena, "steps", sizeof(Step), read_step, &routine.step_count);
    }
    lua_pop(suite->lua, 1);
    return routine;
}

static void read_layout_check(lua_State *lua, Arena *arena, void *item) {
    *(LayoutCheck *)item =
        (LayoutCheck){marshal_get_text(lua, arena, "what"), (uint32_t)marshal_get_integer(lua, "expected")};
}

Plan suite_plan(Suite *suite, Arena *arena, Point point, size_t variant) {
    lua_State *lua = suite->lua;
    interpreter_push_function(suite, "suite.plan", "make");
    marshal_push_point(lua, point);
    lua_pushinteger(lua, (lua_Integer)variant);
    interpreter_call(suite, 4, 1, LIMIT_DESCRIBING_S);
    Plan plan = {
        .point = point,
        .variant = variant,
        .variant_count = (size_t)marshal_get_integer(lua, "variant_count"),
        .variant_name = marshal_get_text(lua, arena, "variant_name"),
        .skip = marshal_get_text(lua, arena, "skip"),
        .lacks_feature = marshal_get_bool(lua, "lacks_feature"),
        .routine = read_routine(suite, arena, "routine"),
        .reference = read_routine(suite, arena, "reference"),
        .has_own_steps = marshal_get_bool(lua, "has_own_steps"),
        .has_verify = marshal_get_bool(lua, "has_verify"),
        .has_trust = marshal_get_bool(lua, "has_trust"),
        .uses_host_clock = marshal_get_bool(lua, "host_clock"),
        .global_size = marshal_get_text(lua, arena, "global_size"),
        .local_size = marshal_get_text(lua, arena, "local_size"),
    };
    plan.args = marshal_get_list(lua, arena, "args", sizeof(Arg), read_arg, &plan.arg_count);
    plan.layout =
        marshal_get_list(lua, arena, "layout", sizeof(LayoutCheck), read_layout_check, &plan.layout_count);
    interpreter_clear_stack(suite);
    return plan;
}
