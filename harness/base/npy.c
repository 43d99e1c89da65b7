#include "base/npy.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static const char MAGIC[] = "\x93NUMPY";
static const char HOST_ORDER = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? '<' : '>';
static constexpr size_t MAGIC_BYTES = 6;
static constexpr size_t MOST_HEADER_BYTES = 10000;

/* What follows the key and its colon in the header's Python dictionary; "" where the key is missing. */
static const char *value_of(const char *header, const char *key) {
    const char *at = strstr(header, key);
    at = at ? strchr(at, ':') : nullptr;
    return at ? at + strspn(at, ": \t") : "";
}

static const char *parse_type(Npy *npy, const char *descr) {
    if (*descr == '[')
        return "it holds records; save them with tofile() and read them with raw()";
    if (strlen(descr) < 5 || !strchr("'\"", descr[0]) || !strchr("<>|=", descr[1]))
        return "its header names no type";
    npy->is_swapped = strchr("<>", descr[1]) && descr[1] != HOST_ORDER;
    int kind = descr[2] == 'b' ? 'u' : descr[2];
    size_t size_bytes = strtoul(descr + 3, nullptr, 10);
    for (npy->scalar = SCALAR_CHAR; npy->scalar < SCALAR_COUNT; npy->scalar++)
        if (scalar_facts[npy->scalar].kind == kind && scalar_facts[npy->scalar].size_bytes == size_bytes)
            return nullptr;
    return kind == 'c' ? "it holds complex numbers; save their view as float32 or float64"
                       : "its type is no integer, float16, float32 or float64";
}

static const char *parse_shape(Npy *npy, const char *shape) {
    if (*shape++ != '(')
        return "its header names no shape";
    npy->count = 1;
    while (*(shape += strspn(shape, ", L")) != ')') {
        char *end;
        uint64_t extent = strtoull(shape, &end, 10);
        if (*shape < '0' || *shape > '9' || npy->dimensions == NPY_MOST_DIMENSIONS)
            return "its shape cannot be read";
        if (!extent || __builtin_mul_overflow(npy->count, extent, &npy->count))
            return extent ? "its shape is impossibly large" : "it is empty";
        npy->shape[npy->dimensions++] = extent;
        shape = end;
    }
    return nullptr;
}

const char *npy_parse(Npy *npy, const void *bytes, size_t size_bytes) {
    const unsigned char *file = bytes;
    *npy = (Npy){};
    if (size_bytes < 12 || memcmp(file, MAGIC, MAGIC_BYTES) != 0)
        return size_bytes > 1 && memcmp(file, "PK", 2) == 0
                   ? "it is an .npz archive; save the one array with numpy.save"
                   : "it is not an .npy file";
    if (file[6] < 1 || file[6] > 3)
        return "its format version is not 1, 2 or 3";
    size_t start = file[6] == 1 ? 10 : 12, length = 0;
    for (size_t i = start; i-- > 8;)
        length = length << 8 | file[i];
    if (length > MOST_HEADER_BYTES || start + length > size_bytes)
        return "its header is cut short, or longer than 10,000 bytes";
    char header[MOST_HEADER_BYTES + 1];
    memcpy(header, file + start, length);
    header[length] = '\0';
    const char *fault = parse_type(npy, value_of(header, "descr"));
    if (fault || (fault = parse_shape(npy, value_of(header, "shape"))))
        return fault;
    npy->is_fortran = npy->dimensions > 1 && text_starts_with(value_of(header, "fortran_order"), "True");
    npy->numbers = (const char *)file + start + length;
    bool whole = npy->count <= (size_bytes - start - length) / scalar_facts[npy->scalar].size_bytes;
    return whole ? nullptr : "it is shorter than its header says";
}

const char *npy_open(Npy *npy, const char *path) {
    Mapping mapping = file_map(path);
    const char *fault = mapping.bytes ? npy_parse(npy, mapping.bytes, mapping.size_bytes) : strerror(errno);
    if (fault)
        file_unmap(mapping);
    else
        npy->mapping = mapping;
    return fault;
}

Number npy_at(const Npy *npy, uint64_t index) {
    uint64_t position = npy->is_fortran ? 0 : index;
    for (size_t axis = npy->dimensions; npy->is_fortran && axis-- > 0; index /= npy->shape[axis])
        position = position * npy->shape[axis] + index % npy->shape[axis];
    size_t size_bytes = scalar_facts[npy->scalar].size_bytes;
    char bytes[sizeof(double)];
    for (size_t i = 0; i < size_bytes; i++)
        bytes[i] = npy->numbers[position * size_bytes + (npy->is_swapped ? size_bytes - 1 - i : i)];
    return scalar_load(npy->scalar, bytes);
}

bool npy_is_plain(const Npy *npy, Scalar scalar) {
    return npy->scalar == scalar && !npy->is_swapped && !npy->is_fortran;
}

char *npy_descr(Arena *arena, Scalar scalar) {
    return arena_format(arena, "'%c%c%zu'", HOST_ORDER, scalar_facts[scalar].kind,
                        scalar_facts[scalar].size_bytes);
}

void npy_add_header(Text *file, const char *descr, const uint64_t *shape, size_t dimensions) {
    Text header = {};
    text_add(&header, "{'descr': %s, 'fortran_order': False, 'shape': (", descr);
    for (size_t i = 0; i < dimensions; i++)
        text_add(&header, "%llu,", (unsigned long long)shape[i]);
    text_add(&header, "), }");
    text_add(&header, "%*s\n", (int)(63 - (12 + header.length) % 64), "");
    unsigned char prefix[] = {2, 0, 0, 0, 0, 0}; /* the version, and the header's length */
    for (size_t i = 0; i < 4; i++)
        prefix[2 + i] = (unsigned char)(header.length >> 8 * i);
    text_append(file, MAGIC, MAGIC_BYTES);
    text_append(file, prefix, sizeof prefix);
    text_append(file, header.bytes, header.length);
    text_free(&header);
}
