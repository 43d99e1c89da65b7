/* The .npy reader. Every number of a file that it accepts lies inside the file, and its header can be written
 * and read again. */
#include <stdlib.h>

#include "base/npy.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size_bytes) {
    Npy npy, again;
    if (npy_parse(&npy, bytes, size_bytes))
        return 0;
    for (uint64_t i = 0; i < npy.count; i++)
        npy_at(&npy, i);
    Arena arena = {};
    Text file = {};
    npy_add_header(&file, npy_descr(&arena, npy.scalar), npy.shape, npy.dimensions);
    text_append(&file, npy.numbers, (size_t)npy.count * scalar_facts[npy.scalar].size_bytes);
    if (npy_parse(&again, file.bytes, file.length) || again.count != npy.count ||
        !npy_is_plain(&again, npy.scalar))
        abort();
    text_free(&file);
    arena_free(&arena);
    return 0;
}
