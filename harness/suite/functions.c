#include "suite/functions.h"

#include <math.h>
#include <string.h>

#include "base/hash.h"
#include "base/host.h"
#include "suite/formula.h"

enum { GRAIN = 1 << 15, FINGERPRINT_NUMBERS = 48, PROOF_NUMBERS = 256 };
static constexpr double PIECE_NS = 10e6; /* so that a few slow numbers are shared among the cores too */

/* One function of an index, to be called for a range that goes into `bytes`, or for each of `wanted`. */
typedef struct {
    Suite *suite;
    const Plan *plan;
    size_t arg;
    const View *inputs; /* nullptr for an input's function */
    char *bytes;
    Expectation *wanted;
    const Formula *formula; /* or nullptr */
    atomic_size_t unstated; /* numbers of the range for which it gave nil */
    bool is_planned[PARALLEL_MOST_THREADS];
} Batch;

static void push_views(lua_State *lua, const Plan *plan, const View *views) {
    lua_newtable(lua);
    for (size_t i = 0; i < plan->arg_count; i++) {
        if (views[i].arg) {
            natives_push_view(lua, &views[i]);
            lua_rawseti(lua, -2, (lua_Integer)i + 1);
        }
    }
}

/* The stack holds the batch, the range, the function, and the two things that it takes after the index. */
static int call_each(lua_State *lua) {
    Batch *batch = lua_touserdata(lua, 1);
    size_t unstated = 0;
    const Arg *arg = &batch->plan->args[batch->arg];
    Suite *suite = state_suite(lua);
    for (lua_Integer i = lua_tointeger(lua, 2), end = lua_tointeger(lua, 3); i < end;
         i++, lua_settop(lua, 6)) {
        uint64_t index = batch->wanted ? batch->wanted[i].index : (uint64_t)i;
        state_tick(suite);
        lua_pushvalue(lua, 4);
        lua_pushinteger(lua, (lua_Integer)index);
        lua_pushvalue(lua, 5);
        lua_pushvalue(lua, 6);
        lua_call(lua, 3, 1);
        int kind = lua_type(lua, -1);
        if (kind != LUA_TNUMBER && kind != LUA_TBOOLEAN && (kind != LUA_TNIL || !batch->inputs))
            return luaL_error(lua, "the function for '%s%s' must give a number, but gave %s at index %I",
                              arg->name, arg_part(arg, index)->label, luaL_typename(lua, -1),
                              (lua_Integer)(arg->type.is_struct ? index / arg->type.part_count : index));
        Number number = kind == LUA_TBOOLEAN ? number_whole(lua_toboolean(lua, -1)) : value_number(lua);
        if (batch->wanted)
            batch->wanted[i] = (Expectation){index, kind != LUA_TNIL, number};
        else if (kind != LUA_TNIL)
            scalar_store(arg_part(arg, index)->scalar, batch->bytes + arg_offset(arg, index), number);
        unstated += kind == LUA_TNIL;
    }
    batch->unstated += unstated;
    return 0;
}

static Suite *suite_for_thread(Batch *batch, size_t thread) {
    Suite *suite = batch->suite;
    if (!thread)
        return suite;
    if (!suite->clones[thread])
        suite->clones[thread] = suite_open(&suite->file, suite->device, suite->effort);
    suite = suite->clones[thread];
    if (!batch->is_planned[thread]) {
        state_push(suite, "plan");
        push_point(suite->lua, batch->plan->point);
        lua_pushinteger(suite->lua, (lua_Integer)batch->plan->variant);
        state_call(suite, 4, 0, LIMIT_DESCRIBING_S);
        batch->is_planned[thread] = true;
    }
    return suite;
}

/* Pushes the function, and the two things that it takes after the index. */
static void push_function(Suite *suite, const Batch *batch) {
    state_push(suite, batch->inputs ? "expect_function" : "input_function");
    lua_pushinteger(suite->lua, (lua_Integer)batch->plan->variant);
    lua_pushinteger(suite->lua, (lua_Integer)batch->arg);
    if (batch->inputs)
        push_views(suite->lua, batch->plan, batch->inputs);
    state_call(suite, batch->inputs ? 3 : 2, 3, LIMIT_DESCRIBING_S);
}

static double run_range(Batch *batch, size_t thread, uint64_t first, uint64_t end) {
    Suite *suite = suite_for_thread(batch, thread);
    lua_State *lua = suite->lua;
    lua_pushcfunction(lua, call_each);
    lua_pushlightuserdata(lua, batch);
    lua_pushinteger(lua, (lua_Integer)first);
    lua_pushinteger(lua, (lua_Integer)end);
    push_function(suite, batch);
    double start_ns = host_now_ns();
    state_call(suite, 6, 0, LIMIT_COMPUTING_S);
    return host_now_ns() - start_ns;
}

static void run_piece(void *context, size_t thread, uint64_t first, uint64_t end) {
    Batch *batch = context;
    if (!batch->formula ||
        !formula_store(batch->formula, first, end, &batch->plan->args[batch->arg], batch->bytes))
        run_range(batch, thread, first, end);
}

/* The recording runs in a state of its own, so that a function which keeps values keeps no stand-in. It must
 * then give what Lua gives for the first numbers. */
static bool record(const Batch *batch, Formula *formula) {
    const Arg *arg = &batch->plan->args[batch->arg];
    Batch apart = {.suite = batch->suite, .plan = batch->plan, .arg = batch->arg, .inputs = batch->inputs};
    Suite *suite = suite_for_thread(&apart, 1);
    push_function(suite, batch);
    bool is_recorded = formula_record(suite, formula);
    suite_close(suite);
    batch->suite->clones[1] = nullptr;
    if (!is_recorded)
        return false;
    Arena arena = {};
    size_t size_bytes = PROOF_NUMBERS * arg->type.size_bytes;
    char *bytes = arena_zeroed(&arena, size_bytes, 1);
    apart.bytes = arena_zeroed(&arena, size_bytes, 1);
    run_range(&apart, 0, 0, PROOF_NUMBERS);
    is_recorded =
        formula_store(formula, 0, PROOF_NUMBERS, arg, bytes) && memcmp(bytes, apart.bytes, size_bytes) == 0;
    arena_free(&arena);
    return is_recorded;
}

void functions_fill(Suite *suite, const Plan *plan, size_t arg, void *bytes) {
    functions_expect_all(suite, plan, nullptr, arg, bytes, 0);
}

uint64_t functions_expect_all(Suite *suite, const Plan *plan, const View *inputs, size_t arg, void *bytes,
                              double cost_ns) {
    Batch batch = {.suite = suite, .plan = plan, .arg = arg, .inputs = inputs, .bytes = bytes};
    uint64_t numbers = arg_numbers(&plan->args[arg]);
    Formula formula;
    batch.formula = numbers > GRAIN && record(&batch, &formula) ? &formula : nullptr;
    uint64_t grain = batch.formula ? GRAIN : (uint64_t)fmin(GRAIN, 1 + PIECE_NS / fmax(cost_ns, 1));
    parallel_for(numbers, grain, run_piece, &batch);
    return batch.unstated;
}

double functions_expect(Suite *suite, const Plan *plan, const View *inputs, size_t arg, Expectation *wanted,
                        size_t count) {
    return run_range(&(Batch){.suite = suite, .plan = plan, .arg = arg, .inputs = inputs, .wanted = wanted},
                     0, 0, count);
}

uint64_t functions_fingerprint(Suite *suite, const Plan *plan, size_t arg) {
    Expectation some[FINGERPRINT_NUMBERS];
    uint64_t numbers = arg_numbers(&plan->args[arg]), hash = 0;
    for (uint64_t i = 0; i < FINGERPRINT_NUMBERS; i++)
        some[i].index = (i < 4 ? numbers + i - 1 : hash_bytes(0, &i, sizeof i)) % numbers;
    functions_expect(suite, plan, nullptr, arg, some, FINGERPRINT_NUMBERS);
    for (size_t i = 0; i < FINGERPRINT_NUMBERS; i++)
        hash = hash_bytes(hash + (uint64_t)some[i].number.whole, &some[i].number.real, sizeof(double));
    return hash;
}

const char *functions_verify(Suite *suite, Arena *arena, const Plan *plan, const View *inputs,
                             const View *outputs, Settings *metrics) {
    lua_State *lua = suite->lua;
    state_push(suite, "verify");
    lua_pushinteger(lua, (lua_Integer)plan->variant);
    push_views(lua, plan, inputs);
    push_views(lua, plan, outputs);
    suite->nan_source = nullptr;
    state_call(suite, 3, 1, LIMIT_COMPUTING_S);
    const char *fault = field_text(lua, arena, "fault");
    if (!fault && suite->nan_source)
        fault = arena_format(arena,
                             "'verify' read NaN from '%s', which is also what was never written. If NaN is "
                             "right, state it with 'expect'",
                             suite->nan_source->arg->name);
    *metrics = field_settings(lua, arena, "metrics");
    lua_settop(lua, 1);
    return fault;
}
