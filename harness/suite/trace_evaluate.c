#include "suite/trace_evaluate.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static constexpr size_t BLOCK_LENGTH = 256;

typedef union {
    int64_t whole[BLOCK_LENGTH];
    uint64_t bits[BLOCK_LENGTH]; /* whole numbers wrap around */
    double real[BLOCK_LENGTH];
} ValueBlock;

#define RETURN_EACH(member, expression)       \
    for (size_t i = 0; i < BLOCK_LENGTH; i++) \
        out->member[i] = (expression);        \
    return true

static double real_modulo(double left, double right) {
    double rest = fmod(left, right);
    return (rest > 0 ? right < 0 : rest < 0 && right > 0) ? rest + right : rest;
}

static bool real_arithmetic(TermKind kind, ValueBlock *restrict out, const double *left,
                            const double *right) {
    // clang-format off
    switch (kind) {
    case TERM_ADD: RETURN_EACH(real, left[i] + right[i]);
    case TERM_SUBTRACT: RETURN_EACH(real, left[i] - right[i]);
    case TERM_MULTIPLY: RETURN_EACH(real, left[i] * right[i]);
    case TERM_DIVIDE: RETURN_EACH(real, left[i] / right[i]);
    case TERM_FLOOR_DIVIDE: RETURN_EACH(real, floor(left[i] / right[i]));
    case TERM_MODULO: RETURN_EACH(real, real_modulo(left[i], right[i]));
    case TERM_POWER: RETURN_EACH(real, right[i] == 2 ? left[i] * left[i] : pow(left[i], right[i]));
    case TERM_MIN: RETURN_EACH(real, right[i] < left[i] ? right[i] : left[i]);
    case TERM_MAX: RETURN_EACH(real, left[i] < right[i] ? right[i] : left[i]);
    case TERM_NEGATE: RETURN_EACH(real, -left[i]);
    default: RETURN_EACH(real, fabs(left[i]));
    }
    // clang-format on
}

/* Returns false for a divisor below 1, which is left to Lua. */
static bool divide(bool wants_remainder, ValueBlock *restrict out, const int64_t *left,
                   const int64_t *right) {
    for (size_t i = 0; i < BLOCK_LENGTH; i++) {
        if (right[i] < 1)
            return false;
        bool is_narrow = (uint64_t)(left[i] | right[i]) <=
                         UINT32_MAX; /* older processors divide 32-bit numbers far faster */
        int64_t quotient = is_narrow ? (uint32_t)left[i] / (uint32_t)right[i]
                                     : left[i] / right[i] - (left[i] % right[i] < 0);
        out->bits[i] = wants_remainder ? (uint64_t)left[i] - (uint64_t)quotient * (uint64_t)right[i]
                                       : (uint64_t)quotient;
    }
    return true;
}

static uint64_t shift_left(uint64_t bits, uint64_t by) {
    return by < 64 ? bits << by : -by < 64 ? bits >> -by : 0;
}

static bool whole_arithmetic(TermKind kind, ValueBlock *restrict out, const ValueBlock *left,
                             const ValueBlock *right) {
    // clang-format off
    switch (kind) {
    case TERM_ADD: RETURN_EACH(bits, left->bits[i] + right->bits[i]);
    case TERM_SUBTRACT: RETURN_EACH(bits, left->bits[i] - right->bits[i]);
    case TERM_MULTIPLY: RETURN_EACH(bits, left->bits[i] * right->bits[i]);
    case TERM_AND: RETURN_EACH(bits, left->bits[i] & right->bits[i]);
    case TERM_OR: RETURN_EACH(bits, left->bits[i] | right->bits[i]);
    case TERM_XOR: RETURN_EACH(bits, left->bits[i] ^ right->bits[i]);
    case TERM_SHIFT_LEFT: RETURN_EACH(bits, shift_left(left->bits[i], right->bits[i]));
    case TERM_SHIFT_RIGHT: RETURN_EACH(bits, shift_left(left->bits[i], -right->bits[i]));
    case TERM_MIN: RETURN_EACH(whole, right->whole[i] < left->whole[i] ? right->whole[i] : left->whole[i]);
    case TERM_MAX: RETURN_EACH(whole, left->whole[i] < right->whole[i] ? right->whole[i] : left->whole[i]);
    case TERM_NEGATE: RETURN_EACH(bits, -left->bits[i]);
    case TERM_ABS: RETURN_EACH(bits, left->whole[i] < 0 ? -left->bits[i] : left->bits[i]);
    default: return divide(kind == TERM_MODULO, out, left->whole, right->whole);
    }
    // clang-format on
}

static bool to_whole(ValueBlock *restrict out, const double *reals) {
    for (size_t i = 0; i < BLOCK_LENGTH; i++)
        if (!(fabs(reals[i]) < 0x1p63) || (double)(out->whole[i] = (int64_t)reals[i]) != reals[i])
            return false;
    return true;
}

static bool gather_elements(const ArrayView *view, ValueBlock *restrict out, const uint64_t *indices) {
    uint64_t numbers = arg_numbers(view->arg);
    for (size_t i = 0; i < BLOCK_LENGTH; i++) {
        if (indices[i] >= numbers)
            return false;
        Number number = data_number_at(view, indices[i]);
        if (number.is_real)
            out->real[i] = number.real;
        else
            out->whole[i] = number.whole;
    }
    return true;
}

/* A short last block repeats its last index. */
static bool evaluate_term(const TraceTerm *term, ValueBlock *restrict out, const ValueBlock *blocks,
                          uint64_t first, uint64_t end) {
    const ValueBlock *left = &blocks[term->left], *right = &blocks[term->right];
    // clang-format off
    switch (term->kind) {
    case TERM_INDEX: RETURN_EACH(bits, first + i < end ? first + i : end - 1);
    case TERM_CONSTANT: return true;
    case TERM_ELEMENT: return gather_elements(term->view, out, left->bits);
    case TERM_NOISE: RETURN_EACH(real, data_noise(left->bits[i], term->constant.whole));
    case TERM_TO_REAL: RETURN_EACH(real, (double)left->whole[i]);
    case TERM_TO_WHOLE: return to_whole(out, left->real);
    case TERM_CALL: RETURN_EACH(real, term->function(left->real[i]));
    default: return term->is_real ? real_arithmetic(term->kind, out, left->real, right->real)
                                  : whole_arithmetic(term->kind, out, left, right);
    }
    // clang-format on
}

static void store_block(const ValueBlock *values, bool is_real, uint64_t first, size_t count, const Arg *arg,
                        char *bytes) {
    if (arg->type.is_dense && arg->type.parts->scalar == SCALAR_FLOAT) {
        for (size_t i = 0; i < count; i++)
            ((float *)bytes)[first + i] = (float)(is_real ? values->real[i] : (double)values->whole[i]);
        return;
    }
    for (size_t i = 0; i < count; i++)
        scalar_store(arg->type.parts->scalar, bytes + arg_offset(arg, first + i),
                     is_real ? number_real(values->real[i]) : number_whole(values->whole[i]));
}

bool trace_evaluate(const Trace *trace, uint64_t first, uint64_t end, const Arg *arg, char *bytes) {
    ValueBlock *blocks = memory_resize(nullptr, trace->count, sizeof(ValueBlock));
    for (size_t t = 0; t < trace->count; t++) {
        const TraceTerm *term = &trace->terms[t];
        for (size_t i = 0; i < BLOCK_LENGTH && term->kind == TERM_CONSTANT; i++)
            memcpy(&blocks[t].bits[i],
                   term->is_real ? (const void *)&term->constant.real : &term->constant.whole,
                   sizeof(uint64_t));
    }
    bool is_valid = true;
    for (; first < end && is_valid; first += BLOCK_LENGTH) {
        for (size_t t = 0; t < trace->count && is_valid; t++)
            is_valid = evaluate_term(&trace->terms[t], &blocks[t], blocks, first, end);
        if (is_valid)
            store_block(&blocks[trace->count - 1], trace->terms[trace->count - 1].is_real, first,
                        end - first < BLOCK_LENGTH ? (size_t)(end - first) : BLOCK_LENGTH, arg, bytes);
    }
    free(blocks);
    return is_valid;
}
