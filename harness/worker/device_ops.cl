/* clsweep's internal kernels: fill, hash and compare whole buffers, and keep the device busy for the clock
 * check. base/numbers.cl.h precedes this file. A launch takes the indices `first` to `end` of an array that
 * begins at `start`, all in vectors of WIDTH words.
 *
 * ON_HOST  each work-item takes one contiguous range, in wide vectors; otherwise accesses are coalesced
 * DOUBLES  the device has fp64 */
#ifdef ON_HOST
#define WIDTH 16
#define HALF_WIDTH 8
#define SHARE ((end - first + get_global_size(0) - 1) / get_global_size(0))
#define FOR_EACH(i) \
    for (size_t i = first + get_global_id(0) * SHARE, stop = min((ulong)i + SHARE, end); i < stop; i++)
#else
#define WIDTH 4
#define HALF_WIDTH 2
#define FOR_EACH(i) for (size_t i = first + get_global_id(0); i < end; i += get_global_size(0))
#endif

#define PASTE(a, b) a##b
#define VECTOR(name, width) PASTE(name, width)
typedef VECTOR(uint, WIDTH) Words;

/* Adds a vector's words to one of 64 totals, so that the atomics seldom contend. A 65th word counts the
 * launches that ran, since a launch that did not run would otherwise look like one that found no
 * difference. */
void add_to_totals(__global uint *totals, Words words) {
    uint lanes[WIDTH], sum = 0;
    VECTOR(vstore, WIDTH)(words, 0, lanes);
    for (int lane = 0; lane < WIDTH; lane++)
        sum += lanes[lane];
    if (sum)
        atomic_add(totals + get_global_id(0) % 64, sum);
    if (get_global_id(0) == get_global_size(0) - 1)
        totals[64]++;
}

__kernel void fill(__global Words *words, ulong start, ulong first, ulong end, uint word) {
    FOR_EACH(i) {
        words[start + i] = word;
    }
}

/* Here the indices are in words. `kind`: 0 random floats, 1 integers, 2 nonzero integers. */
__kernel void generate(__global uint *words, ulong start, ulong first, ulong end, uint seed, uint kind,
                       uint is_float, uint low, uint range) {
    FOR_EACH(i) {
        Word word = random_word(seed, i);
        int whole = kind == 1 ? (int)(low + random_up_to(word, range)) : random_nonzero(word, range);
        float real = kind == 0 ? random_float(word, as_float(low), as_float(range)) : (float)whole;
        words[start + i] = is_float ? as_uint(real) : as_uint(whole);
    }
}

/* Each word is multiplied by its own odd number, so the hash changes if one word changes or two swap. */
__kernel void hash(__global const Words *words, ulong start, ulong first, ulong end, __global uint *totals) {
    uint odd[WIDTH];
    for (uint lane = 0; lane < WIDTH; lane++)
        odd[lane] = 2 * lane + 1;
    Words lanes = VECTOR(vload, WIDTH)(0, odd), sum = 0;
    FOR_EACH(i) {
        Words word = words[start + i];
        sum += (word ^ (word >> 15)) * (lanes + (uint)i * (2 * WIDTH));
    }
    add_to_totals(totals, sum);
}

#define COMPARISON(name, Real, differs)                                                                 \
    __kernel void name(__global const Words *got, ulong start, ulong first, ulong end,                  \
                       __global uint *totals, __global const Words *want, Real absolute, Real relative, \
                       uint must_be_finite) {                                                           \
        Words found = 0;                                                                                \
        FOR_EACH(i) {                                                                                   \
            Words a = got[start + i], b = want[start + i];                                              \
            found |= (VECTOR(as_uint, WIDTH)(a != b) | must_be_finite) & (differs);                     \
        }                                                                                               \
        add_to_totals(totals, found & 1);                                                               \
    }
#define FAR(convert) ~VECTOR(as_uint, WIDTH)(NUMBERS_CLOSE(convert(a), convert(b), absolute, relative))

COMPARISON(compare_bits, float, 1)
COMPARISON(compare_floats, float, FAR(VECTOR(as_float, WIDTH)))
#ifdef DOUBLES
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
COMPARISON(compare_doubles, double, FAR(VECTOR(as_double, HALF_WIDTH)))
#endif

/* A chain of dependent steps that the compiler cannot shorten, so its time grows with `count`. */
__kernel void work(__global uint *totals, ulong count) {
    Word word = 1;
    for (ulong i = 0; i < count; i++)
        word = random_word(word, i);
    totals[0] = word;
}
