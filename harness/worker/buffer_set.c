#include "worker/buffer_set.h"

#include <stdlib.h>
#include <string.h>

#include "base/hash.h"
#include "suite/callbacks.h"
#include "worker/device_ops.h"

static constexpr int MOST_ARRAYS = 512;

static DeviceArray arrays[MOST_ARRAYS];
static uint64_t loads; /* counts the calls of buffer_set_load */
static void (*free_other_memory)(void);

void buffer_set_on_shortage(void (*free_memory)(void)) {
    free_other_memory = free_memory;
}

static void release_array(DeviceArray *array) {
    placement_release(&array->placement);
    buffer_release(&array->buffer);
    buffer_release(&array->first_contents);
    free(array->host_contents);
    *array = (DeviceArray){};
}

/* Returns a key that is equal for arrays with the same values, as far as their types can hold them. Values
 * from a function may differ by configuration, so the key includes the function's fingerprint. */
static uint64_t values_key(const Plan *plan, size_t index) {
    const Arg *arg = &plan->args[index];
    const DataSource *data = &arg->initial;
    Scalar scalar = data->is_rounded ? data->rounding : arg->type.parts->scalar;
    uint64_t facts[] = {arg->role,
                        arg_numbers(arg),
                        data->kind,
                        data->seed,
                        data->kind == DATA_RANDOM && scalar_is_real(scalar),
                        data->kind == DATA_RAW ? scalar : 0,
                        data->kind == DATA_FUNCTION ? callbacks_fingerprint_input(session.suite, plan, index)
                                                    : 0};
    uint64_t key =
        hash_bytes(hash_bytes(0, facts, sizeof facts), (double[]){data->low, data->high}, 2 * sizeof(double));
    return hash_text(hash_text(hash_text(key, arg->name), arg->type.is_struct ? arg->type.name : ""),
                     data->path ? data->path : "");
}

/* Returns a key that is equal only if the bytes are the same too. */
static uint64_t bytes_key(const Arg *arg, uint64_t of_values) {
    uint64_t facts[] = {arg->type.parts->scalar, arg_bytes(arg), arg->initial.is_rounded,
                        arg->initial.rounding};
    return hash_bytes(of_values, facts, sizeof facts);
}

/* Returns a key that is equal only if the shape and the kind of memory are the same too. Generated data can
 * be shared between problems, but other data cannot. */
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

static DeviceArray *find_array(uint64_t key) {
    for (DeviceArray *array = arrays; array < arrays + MOST_ARRAYS; array++)
        if (array->key == key)
            return array;
    return nullptr;
}

/* Includes the host's copies of the arrays, if the host and the device share their memory. */
static uint64_t bytes_in_use(void) {
    uint64_t total = buffer_bytes_in_use();
    for (const DeviceArray *array = arrays; session.device.has_unified_memory && array < arrays + MOST_ARRAYS;
         array++)
        total += (uint64_t)array->buffer.size_bytes *
                 ((array->host_contents ? 1U : 0) + (array->placement.place ? 1U : 0));
    return total;
}

static void make_room(uint64_t needed_bytes, size_t needed_arrays) {
    size_t vacant = 0;
    for (DeviceArray *array = arrays; array < arrays + MOST_ARRAYS; array++) {
        if (array->key && (array->problem_key != session.problem_key || !array->is_ready))
            release_array(array);
        vacant += !array->key;
    }
    uint64_t most_bytes = (uint64_t)session.device.usable_bytes;
    if (vacant >= needed_arrays + MOST_ARRAYS - 64 && bytes_in_use() + needed_bytes <= most_bytes)
        return;
    if (bytes_in_use() + needed_bytes > most_bytes && free_other_memory)
        free_other_memory();
    for (DeviceArray *array = arrays; array < arrays + MOST_ARRAYS; array++)
        if (array->last_used != loads)
            release_array(array);
}

static void write_first_contents(DeviceArray *array, const Plan *plan, size_t index) {
    const Arg *arg = &plan->args[index];
    if (device_ops_generate(&array->buffer, arg, &arg->initial))
        return;
    session_enter_phase(PHASE_HOST);
    array->host_contents = memory_zeroed(array->buffer.size_bytes, 1);
    if (arg->initial.kind == DATA_FUNCTION)
        callbacks_fill_input(session.suite, plan, index, array->host_contents);
    else
        data_write(arg, &arg->initial, array->host_contents);
    session_enter_phase(PHASE_CHECK);
    buffer_write(&array->buffer, array->host_contents);
    buffer_write_guards(&array->buffer);
}

static DeviceArray *create_array(uint64_t key, const Plan *plan, size_t index) {
    const Arg *arg = &plan->args[index];
    DeviceArray *array = find_array(0);
    if (!array)
        session_abort(STATUS_SKIPPED, "a benchmark has at most %d arrays", MOST_ARRAYS);
    session_enter_phase(PHASE_CHECK);
    *array = (DeviceArray){
        .key = key, .problem_key = session.problem_key, .first_used = loads, .last_used = loads};
    array->placement = placement_new(arg);
    array->buffer = buffer_new((size_t)arg_bytes(arg), arg->name);
    if (arg->initial.kind == DATA_NONE)
        device_ops_fill(&array->buffer, POISON);
    else
        write_first_contents(array, plan, index);
    placement_copy_from_buffer(&array->placement, &array->buffer);
    if (arg->role == ROLE_INPUT) {
        array->hash = device_ops_hash(&array->buffer);
    } else if (arg->initial.kind != DATA_NONE) {
        array->first_contents = buffer_new(array->buffer.size_bytes, arg->name);
        buffer_copy(&array->first_contents, &array->buffer);
        buffer_write_guards(&array->first_contents);
        array->hash = device_ops_hash(&array->first_contents);
    }
    array->is_ready = true;
    return array;
}

BufferSet buffer_set_load(const Plan *plan) {
    Arena *arena = &session.arena;
    BufferSet buffers = {plan, ARENA_NEW(arena, DeviceArray *, plan->arg_count),
                         ARENA_NEW(arena, ArrayView, plan->arg_count), session.problem_key + plan->variant,
                         0};
    uint64_t *keys = ARENA_NEW(arena, uint64_t, plan->arg_count), needed_bytes = 0;
    size_t needed_arrays = 0;
    loads++;
    session_enter_phase(PHASE_HOST);
    for (size_t i = 0; i < plan->arg_count; i++) {
        const Arg *arg = &plan->args[i];
        if (arg->is_read)
            buffers.key = hash_bytes(buffers.key, arg->value, arg->type.size_bytes);
        if (!arg_is_array(arg))
            continue;
        uint64_t of_values = values_key(plan, i), of_bytes = bytes_key(arg, of_values);
        DeviceArray *kept = find_array(keys[i] = array_key(plan, arg, of_bytes));
        if (kept && kept->is_ready) {
            kept->problem_key = session.problem_key;
            kept->last_used = loads;
            buffers.arrays[i] = kept;
        } else {
            needed_bytes += arg_bytes(arg) * (arg->role == ROLE_INPUT ? 1 : arg->role == ROLE_INOUT ? 3 : 2);
            needed_arrays++;
        }
        if (arg->role != ROLE_SCRATCH) {
            buffers.key = hash_bytes(buffers.key, &of_bytes, sizeof of_bytes);
            buffers.layout = hash_bytes(buffers.layout, &of_values, sizeof of_values);
        }
    }
    session_enter_phase(PHASE_CHECK);
    if (needed_arrays)
        make_room(needed_bytes, needed_arrays);
    for (size_t i = 0; i < plan->arg_count; i++) {
        const Arg *arg = &plan->args[i];
        if (arg_is_array(arg) && !buffers.arrays[i])
            buffers.arrays[i] = create_array(keys[i], plan, i);
        if (arg->role == ROLE_VALUE)
            buffers.inputs[i] = (ArrayView){arg, arg->value};
        else if (arg->initial.kind != DATA_NONE && arg_is_array(arg))
            buffers.inputs[i] = (ArrayView){arg, buffers.arrays[i]->host_contents};
    }
    return buffers;
}

cl_mem buffer_set_handle(const DeviceArray *array) {
    return array->placement.handle ? array->placement.handle : array->buffer.handle;
}

void buffer_set_restore(const BufferSet *buffers) {
    for (size_t i = 0; i < buffers->plan->arg_count; i++) {
        const DeviceArray *array = buffers->arrays[i];
        if (array && array->first_contents.handle) {
            buffer_copy(&array->buffer, &array->first_contents);
            placement_copy_from_buffer(&array->placement, &array->buffer);
        }
    }
}

void buffer_set_poison(const BufferSet *buffers, uint32_t word, bool with_scratch) {
    for (size_t i = 0; i < buffers->plan->arg_count; i++) {
        DeviceArray *array = buffers->arrays[i];
        const Arg *arg = &buffers->plan->args[i];
        if (array && arg->initial.kind == DATA_NONE && (with_scratch || arg->role != ROLE_SCRATCH)) {
            array->poison = word;
            device_ops_fill(&array->buffer, word);
            placement_copy_from_buffer(&array->placement, &array->buffer);
        }
    }
    buffer_set_restore(buffers);
}

void buffer_set_collect(const BufferSet *buffers) {
    session_enter_phase(PHASE_CHECK);
    for (size_t i = 0; i < buffers->plan->arg_count; i++)
        if (arg_is_result(&buffers->plan->args[i]))
            placement_copy_to_buffer(&buffers->arrays[i]->placement, &buffers->arrays[i]->buffer);
}

void buffer_set_check_intact(const BufferSet *buffers) {
    session_enter_phase(PHASE_CHECK);
    for (size_t i = 0; i < buffers->plan->arg_count; i++) {
        const Arg *arg = &buffers->plan->args[i];
        const DeviceArray *array = buffers->arrays[i];
        if (!array)
            continue;
        const char *place =
            buffer_broken_guard(array->placement.shared.handle ? &array->placement.shared : &array->buffer);
        if (arg->role == ROLE_INPUT)
            placement_copy_to_buffer(&array->placement, &array->buffer);
        if (!place && (arg->role != ROLE_INPUT || device_ops_hash(&array->buffer) == array->hash))
            continue;
        session.reply.needs_new_worker = true;
        session.reply.may_have_overrun = place != nullptr;
        if (place)
            session_abort(STATUS_WRONG, "it wrote out of bounds, into the guard zone %s of '%s'", place,
                          arg->name);
        session_abort(STATUS_WRONG, "it changed its input '%s'; declare it with inout() if that is intended",
                      arg->name);
    }
}

/* Fills the array again on the host and compares, since a function's fingerprint is only a sample of its
 * numbers. */
static bool matches_fresh_fill(const BufferSet *buffers, size_t index) {
    const DeviceArray *array = buffers->arrays[index];
    void *bytes = memory_zeroed(array->buffer.size_bytes, 1);
    session_enter_phase(PHASE_HOST);
    callbacks_fill_input(session.suite, buffers->plan, index, bytes);
    session_enter_phase(PHASE_CHECK);
    bool matches = memcmp(bytes, array->host_contents, array->buffer.size_bytes) == 0;
    free(bytes);
    return matches;
}

void buffer_set_check_reused(const BufferSet *buffers) {
    for (size_t i = 0; i < buffers->plan->arg_count; i++) {
        const Arg *arg = &buffers->plan->args[i];
        const DeviceArray *array = buffers->arrays[i];
        if (!array || array->first_used == loads)
            continue;
        if ((array->first_contents.handle && device_ops_hash(&array->first_contents) != array->hash) ||
            (arg->initial.kind == DATA_FUNCTION && !matches_fresh_fill(buffers, i))) {
            session.reply.needs_new_worker = true;
            session_abort(STATUS_WRONG,
                          "the first contents of '%s' have changed since an earlier configuration used them",
                          arg->name);
        }
    }
}
