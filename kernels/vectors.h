/* Vectors whose width is a define, 1 included: VECTOR(float, VEC) is float, float2, ... float16. */
#ifndef VECTORS_H
#define VECTORS_H

/* BUILT_FOR_CPU means that Clang compiles the kernel directly to CPU code, as it does under PoCL. */
#if defined(__x86_64__) || defined(__aarch64__)
#define BUILT_FOR_CPU
#endif

#define VECTOR_SUFFIX_1(name) name
#define VECTOR_SUFFIX_2(name) name##2
#define VECTOR_SUFFIX_4(name) name##4
#define VECTOR_SUFFIX_8(name) name##8
#define VECTOR_SUFFIX_16(name) name##16
#define VECTOR_OF(name, width) VECTOR_SUFFIX_##width(name)
#define VECTOR(name, width) VECTOR_OF(name, width)

/* vloadN and vstoreN at a pointer, which needs only its scalar's alignment. */
#define VLOAD(width, pointer) VECTOR(vload, width)(0, pointer)
#define STORE(width, value, pointer) VECTOR(vstore, width)(value, 0, pointer)
#undef vload /* PoCL 5 renames these, although OpenCL C has no such functions */
#undef vstore
#define vload(offset, pointer) (pointer)[offset]
#define vstore(value, offset, pointer) ((pointer)[offset] = (value))

/* LOAD uses memcpy on CPUs. PoCL's vloadN reads a vector in pieces, and if two loads overlap, LLVM assembles
 * one from the other's pieces instead of loading it whole. */
#ifdef BUILT_FOR_CPU
#define LOAD(width, pointer)                               \
    ({                                                     \
        __typeof__(VLOAD(width, pointer) + 0) whole_;      \
        __builtin_memcpy(&whole_, pointer, sizeof whole_); \
        whole_;                                            \
    })
#else
#define LOAD VLOAD
#endif

/* The sum of a vector's lanes. */
#define SUM_1(v) (v)
#define SUM_2(v) ((v).s0 + (v).s1)
#define SUM_4(v) SUM_2((v).lo + (v).hi)
#define SUM_8(v) SUM_4((v).lo + (v).hi)
#define SUM_16(v) SUM_8((v).lo + (v).hi)
#define SUM_OF(width, v) SUM_##width(v)
#define SUM_LANES(width, v) SUM_OF(width, v)

/* 0, 1, 2, ... as the literal of a vector: (VECTOR(uint, VEC))(LANES(VEC)). */
#define LANES_1 0
#define LANES_2 0, 1
#define LANES_4 LANES_2, 2, 3
#define LANES_8 LANES_4, 4, 5, 6, 7
#define LANES_16 LANES_8, 8, 9, 10, 11, 12, 13, 14, 15
#define LANES_OF(width) LANES_##width
#define LANES(width) LANES_OF(width)

/* A non-temporal store of an aligned vector. It bypasses a CPU's caches, so the line need not be read first.
 * It is a plain store if the compiler lacks the builtin. */
#define STORE_PAST_CACHE(value, pointer) (*(pointer) = (value))
#ifdef __has_builtin
#if __has_builtin(__builtin_nontemporal_store)
#undef STORE_PAST_CACHE
#define STORE_PAST_CACHE(value, pointer) __builtin_nontemporal_store(value, pointer)
#endif
#endif

/* On a CPU, prefetches the cache line at pointer + bytes, so that memory stays busy while a loop computes. It
 * never faults. OpenCL's own prefetch() does nothing on PoCL. */
#ifdef BUILT_FOR_CPU
#define FETCH_AT(pointer, bytes) __builtin_prefetch((const void *)((size_t)(pointer) + (bytes)))
#else
#define FETCH_AT(pointer, bytes)
#endif
#define FETCH_AHEAD(pointer) FETCH_AT(pointer, 4096)

#define UNROLLED_FOR _Pragma("unroll") for
#define ROLLED_FOR _Pragma("unroll 1") for

/* INLINE is empty under Rusticl, whose clang does not optimise and which inlines everything later anyway.
 * Mesa 25.0 loses a function's returned struct if clang has inlined the function first. */
#if defined(__NO_INLINE__) && !defined(__NV_CL_C_VERSION) && !defined(__NVPTX__)
#define INLINE
#else
#define INLINE __attribute__((always_inline))
#endif

#endif
