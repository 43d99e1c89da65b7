#include "suite/callbacks.h"

#include <math.h>
#include <string.h>

#include "base/hash.h"
#include "base/host.h"
#include "suite/builtins.h"
#include "suite/interpreter.h"
#include "suite/marshal.h"
#include "suite/trace_evaluate.h"
#include "suite/trace_record.h"

static constexpr size_t PIECE_NUMBERS = 1 << 15;
static constexpr size_t FINGERPRINT_NUMBERS = 48;
static constexpr size_t TRACE_CHECK_NUMBERS = 256;
static constexpr double PIECE_NS = 10e6; /* A piece of work takes about this long, so that even a few slow
                                            numbers are shared among the cores. */

/* Calls to one function of an index: either for a range of indices whose values go into `bytes`, or for each
 * of `wanted`. */
typedef struct {
    Suite *suite;
    const Plan *plan;
    size_t arg;
    const ArrayView *inputs; /* nullptr for an input's function */
    char *bytes;
    Expectation *wanted;
    const Trace *trace;     /* or nullptr */
    atomic_size_t unstated; /* how many calls returned nil */
    bool is_planned[PARALLEL_MOST_THREADS];
} CallBatch;

static void push_views(lua_State *lua, const Plan *plan, const ArrayView *views) {
    lua_newtable(lua);
    for (size_t i = 0; i < plan->arg_count; i++) {
        if (views[i].arg) {
            builtins_push_array(lua, &views[i]);
            lua_rawseti(lua, -2, (lua_Integer)i + 1);
        }
    }
}

/* The stack holds the batch, the first and end index, the function, and the two arguments that follow the
 * index. */
static int call_for_each_index(lua_State *lua) {
    CallBatch *batch = lua_touserdata(lua, 1);
    size_t unstated = 0;
    const Arg *arg = &batch->plan->args[batch->arg];
    Suite *suite = interpreter_suite(lua);
    for (lua_Integer i = lua_tointeger(lua, 2), end = lua_tointeger(lua, 3); i < end;
         i++, lua_settop(lua, 6)) {
        uint64_t index = batch->wanted ? batch->wanted[i].index : (uint64_t)i;
        interpreter_restart_timer(suite);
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
        Number number = kind == LUA_TBOOLEAN ? number_whole(lua_toboolean(lua, -1)) : marshal_to_number(lua);
        if (batch->wanted)
            batch->wanted[i] = (Expectation){index, kind != LUA_TNIL, number};
        else if (kind != LUA_TNIL)
            scalar_store(arg_part(arg, index)->scalar, batch->bytes + arg_offset(arg, index), number);
        unstated += kind == LUA_TNIL;
    }
    batch->unstated += unstated;
    return 0;
}

/* Returns the thread's own copy of the suite, in which the batch's plan has been made. */
static Suite *suite_for_thread(CallBatch *batch, size_t thread) {
    Suite *suite = batch->suite;
    if (!thread)
        return suite;
    if (!suite->clones[thread])
        suite->clones[thread] = suite_open(&suite->file, suite->device, suite->effort);
    suite = suite->clones[thread];
    if (!batch->is_planned[thread]) {
        interpreter_push_function(suite, "suite.plan", "make");
        marshal_push_point(suite->lua, batch->plan->point);
        lua_pushinteger(suite->lua, (lua_Integer)batch->plan->variant);
        interpreter_call(suite, 4, 0, LIMIT_DESCRIBING_S);
        batch->is_planned[thread] = true;
    }
    return suite;
}

/* Pushes the function, and the two arguments that follow the index. */
static void push_function(Suite *suite, const CallBatch *batch) {
    interpreter_push_function(suite, "suite.callbacks", batch->inputs ? "expect_function" : "input_function");
    lua_pushinteger(suite->lua, (lua_Integer)batch->plan->variant);
    lua_pushinteger(suite->lua, (lua_Integer)batch->arg);
    if (batch->inputs)
        push_views(suite->lua, batch->plan, batch->inputs);
    interpreter_call(suite, batch->inputs ? 3 : 2, 3, LIMIT_DESCRIBING_S);
}

/* Returns the nanoseconds that the calls took. */
static double run_range(CallBatch *batch, size_t thread, uint64_t first, uint64_t end) {
    Suite *suite = suite_for_thread(batch, thread);
    lua_State *lua = suite->lua;
    lua_pushcfunction(lua, call_for_each_index);
    lua_pushlightuserdata(lua, batch);
    lua_pushinteger(lua, (lua_Integer)first);
    lua_pushinteger(lua, (lua_Integer)end);
    push_function(suite, batch);
    double start_ns = host_now_ns();
    interpreter_call(suite, 6, 0, LIMIT_COMPUTING_S);
    return host_now_ns() - start_ns;
}

static void run_piece(void *context, size_t thread, uint64_t first, uint64_t end) {
    CallBatch *batch = context;
    if (!batch->trace ||
        !trace_evaluate(batch->trace, first, end, &batch->plan->args[batch->arg], batch->bytes))
        run_range(batch, thread, first, end);
}

/* Records in a separate interpreter, so that a function which keeps values between calls cannot keep a
 * tracer. The trace is used only if it gives the same first numbers as Lua. */
static bool record_trace(const CallBatch *batch, Trace *trace) {
    const Arg *arg = &batch->plan->args[batch->arg];
    CallBatch trial = {
        .suite = batch->suite, .plan = batch->plan, .arg = batch->arg, .inputs = batch->inputs};
    Suite *suite = suite_for_thread(&trial, 1);
    push_function(suite, batch);
    bool is_recorded = trace_record(suite, trace);
    suite_close(suite);
    batch->suite->clones[1] = nullptr;
    if (!is_recorded)
        return false;
    Arena arena = {};
    size_t size_bytes = TRACE_CHECK_NUMBERS * arg->type.size_bytes;
    char *bytes = arena_zeroed(&arena, size_bytes, 1);
    trial.bytes = arena_zeroed(&arena, size_bytes, 1);
    run_range(&trial, 0, 0, TRACE_CHECK_NUMBERS);
    is_recorded = trace_evaluate(trace, 0, TRACE_CHECK_NUMBERS, arg, bytes) &&
                  memcmp(bytes, trial.bytes, size_bytes) == 0;
    arena_free(&arena);
    return is_recorded;
}

void callbacks_fill_input(Suite *suite, const Plan *plan, size_t arg, void *bytes) {
    callbacks_expect_all(suite, plan, nullptr, arg, bytes, 0);
}

uint64_t callbacks_expect_all(Suite *suite, const Plan *plan, const ArrayView *inputs, size_t arg,
                              void *bytes, double cost_ns) {
    CallBatch batch = {.suite = suite, .plan = plan, .arg = arg, .inputs = inputs, .bytes = bytes};
    uint64_t numbers = arg_numbers(&plan->args[arg]);
    Trace trace;
    batch.trace = numbers > PIECE_NUMBERS && record_trace(&batch, &trace) ? &trace : nullptr;
    uint64_t grain =
        batch.trace ? PIECE_NUMBERS : (uint64_t)fmin(PIECE_NUMBERS, 1 + PIECE_NS / fmax(cost_ns, 1));
    parallel_for(numbers, grain, run_piece, &batch);
    return batch.unstated;
}

double callbacks_expect_some(Suite *suite, const Plan *plan, const ArrayView *inputs, size_t arg,
                             Expectation *wanted, size_t count) {
    return run_range(
        &(CallBatch){.suite = suite, .plan = plan, .arg = arg, .inputs = inputs, .wanted = wanted}, 0, 0,
        count);
}

uint64_t callbacks_fingerprint_input(Suite *suite, const Plan *plan, size_t arg) {
    Expectation samples[FINGERPRINT_NUMBERS];
    uint64_t numbers = arg_numbers(&plan->args[arg]), hash = 0;
    for (uint64_t i = 0; i < FINGERPRINT_NUMBERS; i++)
        samples[i].index = (i < 4 ? numbers + i - 1 : hash_bytes(0, &i, sizeof i)) % numbers;
    callbacks_expect_some(suite, plan, nullptr, arg, samples, FINGERPRINT_NUMBERS);
    for (size_t i = 0; i < FINGERPRINT_NUMBERS; i++)
        hash = hash_bytes(hash + (uint64_t)samples[i].number.whole, &samples[i].number.real, sizeof(double));
    return hash;
}

const char *callbacks_verify(Suite *suite, Arena *arena, const Plan *plan, const ArrayView *inputs,
                             const ArrayView *outputs, Settings *metrics) {
    lua_State *lua = suite->lua;
    interpreter_push_function(suite, "suite.callbacks", "verify");
    lua_pushinteger(lua, (lua_Integer)plan->variant);
    push_views(lua, plan, inputs);
    push_views(lua, plan, outputs);
    suite->nan_source = nullptr;
    interpreter_call(suite, 3, 1, LIMIT_COMPUTING_S);
    const char *error = marshal_get_text(lua, arena, "error");
    if (!error && suite->nan_source)
        error = arena_format(
            arena,
            "'verify' read NaN from '%s', so the kernel may not have written all of it. If NaN is "
            "right, state it with 'expect'",
            suite->nan_source->arg->name);
    *metrics = marshal_get_settings(lua, arena, "metrics");
    interpreter_clear_stack(suite);
    return error;
}
