#include "worker/compare.h"

#include <math.h>
#include <string.h>

#include "analysis/summary.h"
#include "base/hash.h"
#include "base/numbers.cl.h"
#include "worker/stage.h"

enum { RUN_NUMBERS = 16, SKIP_ELEMENTS = 64 };

bool compare_is_poison(Scalar scalar, const void *number, uint32_t word) {
    const uint32_t words[] = {word, word, word};
    size_t size_bytes = scalar_facts[scalar].size_bytes;
    return memcmp(number, words, size_bytes) == 0 || memcmp(number, (const char *)words + 1, size_bytes) == 0;
}

bool compare_close(Scalar scalar, const void *got, const void *want, Tolerance tolerance) {
    if (memcmp(got, want, scalar_facts[scalar].size_bytes) == 0)
        return true;
    Number a = scalar_load(scalar, got), b = scalar_load(scalar, want);
    if (!a.is_real) {
        uint64_t distance = (uint64_t)a.whole - (uint64_t)b.whole;
        bool is_above = scalar == SCALAR_ULONG ? (uint64_t)a.whole > (uint64_t)b.whole : a.whole > b.whole;
        return (double)(is_above ? distance : -distance) <= tolerance.absolute;
    }
    if (isnan(a.real) && isnan(b.real))
        return !compare_is_poison(scalar, got, POISON) && !compare_is_poison(scalar, got, OTHER_POISON) &&
               !compare_is_poison(scalar, want, POISON) && !compare_is_poison(scalar, want, OTHER_POISON);
    return NUMBERS_CLOSE(a.real, b.real, tolerance.absolute, tolerance.relative);
}

uint64_t compare_next_difference(const Arg *arg, const char *got, const char *want, Tolerance tolerance,
                                 uint64_t from) {
    uint64_t numbers = arg_numbers(arg), stretch = SKIP_ELEMENTS * arg->type.part_count;
    for (uint64_t i = from; i < numbers; i++) {
        uint64_t offset = arg_offset(arg, i);
        if (i % stretch == 0 && i + stretch <= numbers &&
            memcmp(got + offset, want + offset, SKIP_ELEMENTS * arg->type.size_bytes) == 0)
            i += stretch - 1;
        else if (!compare_close(arg_part(arg, i)->scalar, got + offset, want + offset, tolerance))
            return i;
    }
    return numbers;
}

/* Run 0 is the start and run 1 the end. Of the others, half lie across the end of a row, where there are
 * rows. */
static uint64_t run_start(const Arg *arg, uint64_t run, uint64_t last) {
    uint64_t row = arg->shape[0] * arg->type.part_count, start = hash_bytes(0, &run, sizeof run) % (last + 1);
    if (run < 2)
        return run * last;
    if (arg->dimensions > 1 && run % 8 == 2)
        return start % row < last ? start % row : last;
    if (arg->dimensions > 1 && run % 8 == 3)
        return last - (start % row < last ? start % row : last);
    return arg->dimensions > 1 && run % 2 && start >= row && row >= RUN_NUMBERS
               ? start / row * row - RUN_NUMBERS / 2
               : start;
}

Spread compare_read_spread(const Arg *arg, const Buffer *buffer, size_t runs) {
    uint64_t numbers = arg_numbers(arg), length = numbers < RUN_NUMBERS ? numbers : RUN_NUMBERS;
    size_t count = runs * (size_t)length;
    Spread spread = {ARENA_NEW(&session.arena, uint64_t, count),
                     arena_zeroed(&session.arena, count, sizeof(double)), count};
    for (size_t run = 0; run < runs; run++) {
        uint64_t first = run_start(arg, run, numbers - length), last = first + length - 1,
                 base = arg_offset(arg, first);
        size_t size_bytes =
            (size_t)(arg_offset(arg, last) - base) + scalar_facts[arg_part(arg, last)->scalar].size_bytes;
        char *bytes = arena_zeroed(&session.arena, size_bytes, 1);
        buffer_read(buffer, (size_t)base, size_bytes, bytes);
        /* Interleaved, so that any leading part of the spread reaches many runs. */
        for (uint64_t i = 0; i < length; i++) {
            uint64_t index = run == 1
                                 ? last - i
                                 : first + (i + (run ? length / 2 - run / 2 % 2 * (length > 1) : 0)) % length;
            size_t at = (size_t)i * runs + run;
            spread.indices[at] = index;
            memcpy(spread.numbers[at], bytes + arg_offset(arg, index) - base,
                   scalar_facts[arg_part(arg, index)->scalar].size_bytes);
        }
    }
    return spread;
}

double compare_typical_size(const Arg *arg, Spread spread) {
    double *sizes = ARENA_NEW(&session.arena, double, spread.count);
    size_t count = 0;
    for (size_t i = 0; i < spread.count; i++) {
        Number number = scalar_load(arg_part(arg, spread.indices[i])->scalar, spread.numbers[i]);
        if (number.is_real && isfinite(number.real) && number.real != 0)
            sizes[count++] = fabs(number.real);
    }
    return count ? summary_median(sizes, count) : 0;
}

Tolerance compare_tolerance(Tolerance tolerance, double typical_size) {
    return (Tolerance){tolerance.absolute + (tolerance.has_floor ? tolerance.relative * typical_size : 0),
                       tolerance.relative, false};
}
