#include "suite/data.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/npy.h"
#include "base/numbers.cl.h"
#include "base/parallel.h"

static constexpr size_t PIECE_NUMBERS = 1 << 20;
static constexpr size_t CHUNK_LENGTH = 128;
static constexpr size_t LANES = 4;

#if defined(__x86_64__) && defined(__GLIBC__) && !defined(NO_TARGET_CLONES)
#define WIDE_VECTORS __attribute__((target_clones("avx2", "default")))
#else
#define WIDE_VECTORS
#endif

bool data_is_generated(const DataSource *data) {
    return data->kind >= DATA_CONSTANT && data->kind <= DATA_NONZERO;
}

static Number generate_as(const DataSource *data, Scalar scalar, uint64_t index) {
    Word word = random_word(data->seed, index);
    if (data->kind == DATA_CONSTANT)
        return number_real(data->low);
    if (data->kind == DATA_NONZERO)
        return number_whole(random_nonzero(word, (Word)data->high));
    if (data->kind == DATA_RANDOM && scalar == SCALAR_DOUBLE)
        return number_real(data->low + (data->high - data->low) *
                                           (word + random_word(~data->seed, index) * 0x1p-32) * 0x1p-32);
    if (data->kind == DATA_RANDOM && scalar_is_real(scalar))
        return number_real(random_float(word, (float)data->low, (float)(data->high - data->low)));
    double last = data->high - data->low;
    if (last <= UINT32_MAX)
        return number_whole((int64_t)data->low + random_up_to(word, (Word)last));
    return number_real(data->low + last * (word + random_word(~data->seed, index) * 0x1p-32) * 0x1p-32);
}

static Number generate_number(const DataSource *data, Scalar scalar, uint64_t index) {
    if (!data->is_rounded)
        return generate_as(data, scalar, index);
    return scalar_rounded(data->rounding, generate_as(data, data->rounding, index));
}

double data_noise(uint64_t index, int64_t seed) {
    return random_word((Word)seed * 0x85EBCA6BU + 1, index) * 0x1p-32;
}

Number data_number_at(const ArrayView *view, uint64_t index) {
    Scalar scalar = arg_part(view->arg, index)->scalar;
    if (view->bytes)
        return scalar_load(scalar, (const char *)view->bytes + arg_offset(view->arg, index));
    const DataSource *data = &view->arg->initial;
    if (scalar == SCALAR_FLOAT && data->kind == DATA_RANDOM &&
        !data->is_rounded) /* the usual case needs no rounding */
        return generate_number(data, scalar, index);
    return scalar_rounded(scalar, generate_number(data, scalar, index));
}

typedef struct {
    const Arg *arg;
    const DataSource *data;
    const Npy *file; /* nullptr for generated data */
    char *bytes;
} FillJob;

static void fill_piece(void *context, size_t thread, uint64_t first, uint64_t end) {
    const FillJob *fill = context;
    (void)thread;
    for (uint64_t i = first; i < end; i++) {
        Scalar scalar = arg_part(fill->arg, i)->scalar;
        Number number = fill->file ? npy_at(fill->file, i) : generate_number(fill->data, scalar, i);
        char *target = fill->bytes + arg_offset(fill->arg, i);
        scalar_store(scalar, target, number);
        if (fill->file && !scalar_is_real(scalar) && scalar_load(scalar, target).real != number.real)
            fail(EXIT_USAGE, "%s: number %llu is %.17g, which '%s' cannot hold as %s", fill->data->path,
                 (unsigned long long)i, number.real, fill->arg->name, scalar_facts[scalar].name);
    }
}

static void read_raw(const Arg *arg, const char *path, void *bytes) {
    Mapping file = file_map(path);
    if (!file.bytes)
        fail(EXIT_USAGE, "%s: %s", path, strerror(errno));
    if (file.size_bytes != arg_bytes(arg))
        fail(EXIT_USAGE, "%s has %zu bytes, but '%s' needs %llu", path, file.size_bytes, arg->name,
             (unsigned long long)arg_bytes(arg));
    memcpy(bytes, file.bytes, file.size_bytes);
    file_unmap(file);
}

void data_write(const Arg *arg, const DataSource *data, void *bytes) {
    if (data->kind == DATA_RAW) {
        read_raw(arg, data->path, bytes);
        return;
    }
    Npy file = {};
    const char *error = data->kind == DATA_NPY ? npy_open(&file, data->path) : nullptr;
    if (error)
        fail(EXIT_USAGE, "%s: %s", data->path, error);
    if (data->kind == DATA_NPY && file.count != arg_numbers(arg))
        fail(EXIT_USAGE, "%s has %llu numbers, but '%s' needs %llu", data->path,
             (unsigned long long)file.count, arg->name, (unsigned long long)arg_numbers(arg));
    if (data->kind == DATA_NPY && arg->type.is_dense && npy_is_plain(&file, arg->type.parts->scalar))
        memcpy(bytes, file.numbers, (size_t)arg_bytes(arg));
    else
        parallel_for(arg_numbers(arg), PIECE_NUMBERS, fill_piece,
                     &(FillJob){arg, data, file.numbers ? &file : nullptr, bytes});
    file_unmap(file.mapping);
}

/* Sums over 2^28 generated numbers are the host's largest job. These loops have a fixed length and no calls,
 * so that the compiler vectorizes them. */
WIDE_VECTORS static void load_chunk(StridedView strided, uint64_t step, size_t count,
                                    double *restrict chunk) {
    const DataSource data = strided.view->arg->initial;
    const ElementType *type = &strided.view->arg->type;
    Scalar scalar = !strided.view->bytes && type->is_dense && !data.is_rounded && count > CHUNK_LENGTH / 8
                        ? type->parts->scalar
                        : SCALAR_COUNT;
    uint64_t stride = (uint64_t)strided.stride, first = strided.first + step * stride;
    float low = (float)data.low, span = (float)(data.high - data.low);
    bool is_small = data.low >= (scalar == SCALAR_UINT ? 0 : -0x1p24) && data.high <= 0x1p24;
    if (scalar == SCALAR_FLOAT && data.kind == DATA_RANDOM)
        for (size_t i = 0; i < CHUNK_LENGTH; i++)
            chunk[i] = random_float(random_word(data.seed, first + i * stride), low, span);
    else if (scalar == SCALAR_FLOAT && data.kind == DATA_NONZERO && is_small)
        for (size_t i = 0; i < CHUNK_LENGTH; i++)
            chunk[i] = random_nonzero(random_word(data.seed, first + i * stride), (Word)data.high);
    else if ((scalar == SCALAR_INT || scalar == SCALAR_UINT) && data.kind == DATA_RANDOM && is_small)
        for (size_t i = 0; i < CHUNK_LENGTH; i++)
            chunk[i] = (int)data.low + (int)random_up_to(random_word(data.seed, first + i * stride),
                                                         (Word)(data.high - data.low));
    else
        for (size_t i = 0; i < count; i++)
            chunk[i] = data_number_at(strided.view, first + i * stride).real;
}

typedef struct {
    StridedView left, right;
    double *sums; /* one for each piece, so that the total does not depend on the number of threads */
} DotJob;

static void dot_piece(void *context, size_t thread, uint64_t first, uint64_t end) {
    const DotJob *dot = context;
    double left[CHUNK_LENGTH], right[CHUNK_LENGTH], sums[LANES] = {};
    (void)thread;
    for (uint64_t step = first; step < end; step += CHUNK_LENGTH) {
        size_t count = end - step < CHUNK_LENGTH ? (size_t)(end - step) : CHUNK_LENGTH;
        load_chunk(dot->left, step, count, left);
        if (dot->right.view)
            load_chunk(dot->right, step, count, right);
        for (size_t i = count; i % LANES; i++)
            left[i] = right[i] = 0;
        for (size_t i = 0; i < count; i += LANES)
            for (size_t lane = 0; lane < LANES; lane++)
                sums[lane] += dot->right.view ? left[i + lane] * right[i + lane] : left[i + lane];
    }
    dot->sums[first / PIECE_NUMBERS] = sums[0] + sums[1] + sums[2] + sums[3];
}

double data_dot(StridedView left, StridedView right, uint64_t count) {
    size_t pieces = (size_t)(count / PIECE_NUMBERS) + 1;
    DotJob dot = {left, right, memory_zeroed(pieces, sizeof(double))};
    parallel_for(count, PIECE_NUMBERS, dot_piece, &dot);
    double total = 0;
    for (size_t i = 0; i < pieces; i++)
        total += dot.sums[i];
    free(dot.sums);
    return total;
}
