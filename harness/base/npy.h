/* NumPy's .npy files: arrays of one real, integer or boolean type, in either byte order and C or Fortran
 * order. */
#pragma once

#include "base/files.h"
#include "base/scalar.h"
#include "base/text.h"

static constexpr size_t NPY_MOST_DIMENSIONS = 32;

typedef struct {
    Scalar scalar;
    bool is_swapped, is_fortran;
    size_t dimensions;
    uint64_t shape[NPY_MOST_DIMENSIONS], count;
    const char *numbers;
    Mapping mapping; /* of npy_open; the caller unmaps it */
} Npy;

/* These two return nullptr on success, else a sentence that says what is wrong. */
[[nodiscard]] const char *npy_parse(Npy *npy, const void *bytes, size_t size_bytes);
[[nodiscard]] const char *npy_open(Npy *npy, const char *path);

/* `index` counts in C order, also where the file is in Fortran order. */
Number npy_at(const Npy *npy, uint64_t index);
/* Whether `numbers` is already a C array of `scalar`. */
bool npy_is_plain(const Npy *npy, Scalar scalar);

/* The bytes that precede the numbers, for an array in C order and the host's byte order. `descr` is a Python
 * literal, built from npy_descr. */
void npy_add_header(Text *file, const char *descr, const uint64_t *shape, size_t dimensions);
char *npy_descr(Arena *arena, Scalar scalar);
