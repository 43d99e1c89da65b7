#include "worker/stage.h"

#include <stdlib.h>
#include <string.h>

#include "base/hash.h"
#include "suite/functions.h"
#include "worker/bulk.h"

enum { MOST_ARRAYS = 512 };

static Array arrays[MOST_ARRAYS];
static uint64_t loads; /* counts the calls of stage_load */
static void (*forget_others)(void);

void stage_on_shortage(void (*forget)(void)) {
    forget_others = forget;
}

static void release(Array *array) {
    mirror_release(&array->mirror);
    buffer_release(&array->buffer);
    buffer_release(&array->first_contents);
    free(array->host_contents);
    *array = (Array){};
}

/* Equal for arrays that hold the same values, as far as their types can. A function's may differ by
 * configuration, which its fingerprint shows. */
static uint64_t values_key(const Plan *plan, size_t index) {
    const Arg *arg = &plan->args[index];
    const Data *data = &arg->initial;
    Scalar scalar = data->is_rounded ? data->rounding : arg->type.parts->scalar;
    uint64_t facts[] = {arg->role,
                        arg_numbers(arg),
                        data->kind,
                        data->seed,
                        data->kind == DATA_RANDOM && scalar_is_real(scalar),
                        data->kind == DATA_RAW ? scalar : 0,
                        data->kind == DATA_FUNCTION ? functions_fingerprint(session.suite, plan, index) : 0};
    uint64_t key =
        hash_bytes(hash_bytes(0, facts, sizeof facts), (double[]){data->low, data->high}, 2 * sizeof(double));
    return hash_text(hash_text(hash_text(key, arg->name), arg->type.is_struct ? arg->type.name : ""),
                     data->path ? data->path : "");
}

/* Equal for the same bytes too. */
static uint64_t bytes_key(const Arg *arg, uint64_t of_values) {
    uint64_t facts[] = {arg->type.parts->scalar, arg_bytes(arg), arg->initial.is_rounded,
                        arg->initial.rounding};
    return hash_bytes(of_values, facts, sizeof facts);
}

/* Equal for the same kind of memory too. Generated data is the same in any problem. */
static uint64_t array_key(const Plan *plan, const Arg *arg, uint64_t of_bytes) {
    bool is_own =
        (arg->initial.kind != DATA_NONE && !data_is_generated(&arg->initial)) || arg->type.is_struct;
    uint64_t facts[] = {arg->place,
                        arg->is_normalized,
                        arg->dimensions,
                        arg->shape[0],
                        arg->shape[1],
                        arg->shape[2],
                        is_own ? session.problem_key + plan->variant : 0};
    return hash_text(hash_bytes(of_bytes, facts, sizeof facts), arg->type.name);
}

static Array *find(uint64_t key) {
    for (Array *array = arrays; array < arrays + MOST_ARRAYS; array++)
        if (array->key == key)
            return array;
    return nullptr;
}

/* With what the host holds for the arrays, where that comes out of the device's memory. */
static uint64_t bytes_in_use(void) {
    uint64_t total = buffer_bytes_in_use();
    for (const Array *array = arrays; session.device.has_unified_memory && array < arrays + MOST_ARRAYS;
         array++)
        total += (uint64_t)array->buffer.size_bytes *
                 ((array->host_contents ? 1U : 0) + (array->mirror.place ? 1U : 0));
    return total;
}

static void make_room(uint64_t needed_bytes, size_t needed_arrays) {
    size_t vacant = 0;
    for (Array *array = arrays; array < arrays + MOST_ARRAYS; array++) {
        if (array->key && (array->problem_key != session.problem_key || !array->is_ready))
            release(array);
        vacant += !array->key;
    }
    uint64_t most_bytes = (uint64_t)session.device.usable_bytes;
    if (vacant >= needed_arrays + MOST_ARRAYS - 64 && bytes_in_use() + needed_bytes <= most_bytes)
        return;
    if (bytes_in_use() + needed_bytes > most_bytes && forget_others)
        forget_others();
    for (Array *array = arrays; array < arrays + MOST_ARRAYS; array++)
        if (array->last_used != loads)
            release(array);
}

static void write_first_contents(Array *array, const Plan *plan, size_t index) {
    const Arg *arg = &plan->args[index];
    if (bulk_generate(&array->buffer, arg, &arg->initial))
        return;
    session_announce(PHASE_HOST);
    array->host_contents = memory_zeroed(array->buffer.size_bytes, 1);
    if (arg->initial.kind == DATA_FUNCTION)
        functions_fill(session.suite, plan, index, array->host_contents);
    else
        data_write(arg, &arg->initial, array->host_contents);
    session_announce(PHASE_CHECK);
    buffer_write(&array->buffer, array->host_contents);
    buffer_write_guards(&array->buffer);
}

static Array *make(uint64_t key, const Plan *plan, size_t index) {
    const Arg *arg = &plan->args[index];
    Array *array = find(0);
    if (!array)
        session_give_up(STATUS_SKIPPED, "a benchmark has at most %d arrays", MOST_ARRAYS);
    session_announce(PHASE_CHECK);
    *array = (Array){.key = key, .problem_key = session.problem_key, .first_used = loads, .last_used = loads};
    array->mirror = mirror_new(arg);
    array->buffer = buffer_new((size_t)arg_bytes(arg), arg->name);
    if (arg->initial.kind == DATA_NONE)
        bulk_fill(&array->buffer, POISON);
    else
        write_first_contents(array, plan, index);
    mirror_push(&array->mirror, &array->buffer);
    if (arg->role == ROLE_INPUT) {
        array->hash = bulk_hash(&array->buffer);
    } else if (arg->initial.kind != DATA_NONE) {
        array->first_contents = buffer_new(array->buffer.size_bytes, arg->name);
        buffer_copy(&array->first_contents, &array->buffer);
        buffer_write_guards(&array->first_contents);
        array->hash = bulk_hash(&array->first_contents);
    }
    array->is_ready = true;
    return array;
}

Stage stage_load(const Plan *plan) {
    Arena *arena = &session.arena;
    Stage stage = {plan, ARENA_NEW(arena, Array *, plan->arg_count), ARENA_NEW(arena, View, plan->arg_count),
                   session.problem_key + plan->variant, 0};
    uint64_t *keys = ARENA_NEW(arena, uint64_t, plan->arg_count), needed_bytes = 0;
    size_t needed_arrays = 0;
    loads++;
    session_announce(PHASE_HOST);
    for (size_t i = 0; i < plan->arg_count; i++) {
        const Arg *arg = &plan->args[i];
        if (arg->is_read)
            stage.key = hash_bytes(stage.key, arg->value, arg->type.size_bytes);
        if (!arg_is_array(arg))
            continue;
        uint64_t of_values = values_key(plan, i), of_bytes = bytes_key(arg, of_values);
        Array *kept = find(keys[i] = array_key(plan, arg, of_bytes));
        if (kept && kept->is_ready) {
            kept->problem_key = session.problem_key;
            kept->last_used = loads;
            stage.arrays[i] = kept;
        } else {
            needed_bytes += arg_bytes(arg) * (arg->role == ROLE_INPUT ? 1 : arg->role == ROLE_INOUT ? 3 : 2);
            needed_arrays++;
        }
        if (arg->role != ROLE_SCRATCH) {
            stage.key = hash_bytes(stage.key, &of_bytes, sizeof of_bytes);
            stage.layout = hash_bytes(stage.layout, &of_values, sizeof of_values);
        }
    }
    session_announce(PHASE_CHECK);
    if (needed_arrays)
        make_room(needed_bytes, needed_arrays);
    for (size_t i = 0; i < plan->arg_count; i++) {
        const Arg *arg = &plan->args[i];
        if (arg_is_array(arg) && !stage.arrays[i])
            stage.arrays[i] = make(keys[i], plan, i);
        if (arg->role == ROLE_VALUE)
            stage.inputs[i] = (View){arg, arg->value};
        else if (arg->initial.kind != DATA_NONE && arg_is_array(arg))
            stage.inputs[i] = (View){arg, stage.arrays[i]->host_contents};
    }
    return stage;
}

cl_mem stage_handle(const Array *array) {
    return array->mirror.handle ? array->mirror.handle : array->buffer.handle;
}

void stage_restore(const Stage *stage) {
    for (size_t i = 0; i < stage->plan->arg_count; i++) {
        const Array *array = stage->arrays[i];
        if (array && array->first_contents.handle) {
            buffer_copy(&array->buffer, &array->first_contents);
            mirror_push(&array->mirror, &array->buffer);
        }
    }
}

void stage_poison(const Stage *stage, uint32_t word, bool with_scratch) {
    for (size_t i = 0; i < stage->plan->arg_count; i++) {
        Array *array = stage->arrays[i];
        const Arg *arg = &stage->plan->args[i];
        if (array && arg->initial.kind == DATA_NONE && (with_scratch || arg->role != ROLE_SCRATCH)) {
            array->poison = word;
            bulk_fill(&array->buffer, word);
            mirror_push(&array->mirror, &array->buffer);
        }
    }
    stage_restore(stage);
}

void stage_collect(const Stage *stage) {
    session_announce(PHASE_CHECK);
    for (size_t i = 0; i < stage->plan->arg_count; i++)
        if (arg_is_result(&stage->plan->args[i]))
            mirror_pull(&stage->arrays[i]->mirror, &stage->arrays[i]->buffer);
}

void stage_check_intact(const Stage *stage) {
    session_announce(PHASE_CHECK);
    for (size_t i = 0; i < stage->plan->arg_count; i++) {
        const Arg *arg = &stage->plan->args[i];
        const Array *array = stage->arrays[i];
        if (!array)
            continue;
        const char *place =
            buffer_broken_guard(array->mirror.shared.handle ? &array->mirror.shared : &array->buffer);
        if (arg->role == ROLE_INPUT)
            mirror_pull(&array->mirror, &array->buffer);
        if (!place && (arg->role != ROLE_INPUT || bulk_hash(&array->buffer) == array->hash))
            continue;
        session.reply.is_unfit = true;
        if (place)
            session_give_up(STATUS_WRONG, "it wrote out of bounds, into the guard zone %s of '%s'", place,
                            arg->name);
        session_give_up(STATUS_WRONG, "it changed its input '%s'; use inout() if that is meant", arg->name);
    }
}

/* A function's fingerprint is only a sample of its numbers. */
static bool is_made_anew_alike(const Stage *stage, size_t index) {
    const Array *array = stage->arrays[index];
    void *bytes = memory_zeroed(array->buffer.size_bytes, 1);
    session_announce(PHASE_HOST);
    functions_fill(session.suite, stage->plan, index, bytes);
    session_announce(PHASE_CHECK);
    bool is_alike = memcmp(bytes, array->host_contents, array->buffer.size_bytes) == 0;
    free(bytes);
    return is_alike;
}

void stage_check_kept(const Stage *stage) {
    for (size_t i = 0; i < stage->plan->arg_count; i++) {
        const Arg *arg = &stage->plan->args[i];
        const Array *array = stage->arrays[i];
        if (!array || array->first_used == loads)
            continue;
        if ((array->first_contents.handle && bulk_hash(&array->first_contents) != array->hash) ||
            (arg->initial.kind == DATA_FUNCTION && !is_made_anew_alike(stage, i))) {
            session.reply.is_unfit = true;
            session_give_up(STATUS_WRONG, "the first contents of '%s' have changed", arg->name);
        }
    }
}
