/* Evaluates a formula a term at a time over a block of indices, with Lua's own rules for each operation. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "suite/formula.h"

enum { BLOCK = 256 };

typedef union {
    int64_t whole[BLOCK];
    uint64_t bits[BLOCK]; /* whole numbers wrap around */
    double real[BLOCK];
} Block;

#define EACH(member, expression)       \
    for (size_t i = 0; i < BLOCK; i++) \
        out->member[i] = (expression); \
    return true

static double real_modulo(double left, double right) {
    double rest = fmod(left, right);
    return (rest > 0 ? right < 0 : rest < 0 && right > 0) ? rest + right : rest;
}

static bool real_arithmetic(TermKind kind, Block *restrict out, const double *left, const double *right) {
    // clang-format off
    switch (kind) {
    case TERM_ADD: EACH(real, left[i] + right[i]);
    case TERM_SUBTRACT: EACH(real, left[i] - right[i]);
    case TERM_MULTIPLY: EACH(real, left[i] * right[i]);
    case TERM_DIVIDE: EACH(real, left[i] / right[i]);
    case TERM_FLOOR_DIVIDE: EACH(real, floor(left[i] / right[i]));
    case TERM_MODULO: EACH(real, real_modulo(left[i], right[i]));
    case TERM_POWER: EACH(real, right[i] == 2 ? left[i] * left[i] : pow(left[i], right[i]));
    case TERM_MIN: EACH(real, right[i] < left[i] ? right[i] : left[i]);
    case TERM_MAX: EACH(real, left[i] < right[i] ? right[i] : left[i]);
    case TERM_NEGATE: EACH(real, -left[i]);
    default: EACH(real, fabs(left[i]));
    }
    // clang-format on
}

/* A divisor below 1 is left to Lua. */
static bool divide(bool wants_rest, Block *restrict out, const int64_t *left, const int64_t *right) {
    for (size_t i = 0; i < BLOCK; i++) {
        if (right[i] < 1)
            return false;
        bool is_narrow =
            (uint64_t)(left[i] | right[i]) <= UINT32_MAX; /* which older processors divide far faster */
        int64_t quotient = is_narrow ? (uint32_t)left[i] / (uint32_t)right[i]
                                     : left[i] / right[i] - (left[i] % right[i] < 0);
        out->bits[i] =
            wants_rest ? (uint64_t)left[i] - (uint64_t)quotient * (uint64_t)right[i] : (uint64_t)quotient;
    }
    return true;
}

static uint64_t shift_left(uint64_t bits, uint64_t by) {
    return by < 64 ? bits << by : -by < 64 ? bits >> -by : 0;
}

static bool whole_arithmetic(TermKind kind, Block *restrict out, const Block *left, const Block *right) {
    // clang-format off
    switch (kind) {
    case TERM_ADD: EACH(bits, left->bits[i] + right->bits[i]);
    case TERM_SUBTRACT: EACH(bits, left->bits[i] - right->bits[i]);
    case TERM_MULTIPLY: EACH(bits, left->bits[i] * right->bits[i]);
    case TERM_AND: EACH(bits, left->bits[i] & right->bits[i]);
    case TERM_OR: EACH(bits, left->bits[i] | right->bits[i]);
    case TERM_XOR: EACH(bits, left->bits[i] ^ right->bits[i]);
    case TERM_SHIFT_LEFT: EACH(bits, shift_left(left->bits[i], right->bits[i]));
    case TERM_SHIFT_RIGHT: EACH(bits, shift_left(left->bits[i], -right->bits[i]));
    case TERM_MIN: EACH(whole, right->whole[i] < left->whole[i] ? right->whole[i] : left->whole[i]);
    case TERM_MAX: EACH(whole, left->whole[i] < right->whole[i] ? right->whole[i] : left->whole[i]);
    case TERM_NEGATE: EACH(bits, -left->bits[i]);
    case TERM_ABS: EACH(bits, left->whole[i] < 0 ? -left->bits[i] : left->bits[i]);
    default: return divide(kind == TERM_MODULO, out, left->whole, right->whole);
    }
    // clang-format on
}

static bool to_whole(Block *restrict out, const double *reals) {
    for (size_t i = 0; i < BLOCK; i++)
        if (!(fabs(reals[i]) < 0x1p63) || (double)(out->whole[i] = (int64_t)reals[i]) != reals[i])
            return false;
    return true;
}

static bool gather(const View *view, Block *restrict out, const uint64_t *indices) {
    uint64_t numbers = arg_numbers(view->arg);
    for (size_t i = 0; i < BLOCK; i++) {
        if (indices[i] >= numbers)
            return false;
        Number number = data_at(view, indices[i]);
        if (number.is_real)
            out->real[i] = number.real;
        else
            out->whole[i] = number.whole;
    }
    return true;
}

/* A short last block repeats its last index. */
static bool evaluate(const Term *term, Block *restrict out, const Block *blocks, uint64_t first,
                     uint64_t end) {
    const Block *left = &blocks[term->left], *right = &blocks[term->right];
    // clang-format off
    switch (term->kind) {
    case TERM_INDEX: EACH(bits, first + i < end ? first + i : end - 1);
    case TERM_CONSTANT: return true;
    case TERM_ELEMENT: return gather(term->view, out, left->bits);
    case TERM_NOISE: EACH(real, data_noise(left->bits[i], term->constant.whole));
    case TERM_TO_REAL: EACH(real, (double)left->whole[i]);
    case TERM_TO_WHOLE: return to_whole(out, left->real);
    case TERM_CALL: EACH(real, term->function(left->real[i]));
    default: return term->is_real ? real_arithmetic(term->kind, out, left->real, right->real)
                                  : whole_arithmetic(term->kind, out, left, right);
    }
    // clang-format on
}

static void store_block(const Block *values, bool is_real, uint64_t first, size_t count, const Arg *arg,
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

bool formula_store(const Formula *formula, uint64_t first, uint64_t end, const Arg *arg, char *bytes) {
    Block *blocks = memory_resize(nullptr, formula->count, sizeof(Block));
    for (size_t t = 0; t < formula->count; t++) {
        const Term *term = &formula->terms[t];
        for (size_t i = 0; i < BLOCK && term->kind == TERM_CONSTANT; i++)
            memcpy(&blocks[t].bits[i],
                   term->is_real ? (const void *)&term->constant.real : &term->constant.whole,
                   sizeof(uint64_t));
    }
    bool is_sound = true;
    for (; first < end && is_sound; first += BLOCK) {
        for (size_t t = 0; t < formula->count && is_sound; t++)
            is_sound = evaluate(&formula->terms[t], &blocks[t], blocks, first, end);
        if (is_sound)
            store_block(&blocks[formula->count - 1], formula->terms[formula->count - 1].is_real, first,
                        end - first < BLOCK ? (size_t)(end - first) : BLOCK, arg, bytes);
    }
    free(blocks);
    return is_sound;
}
