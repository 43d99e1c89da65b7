#include "worker/dump.h"

#include <errno.h>
#include <string.h>

#include "base/npy.h"

static const char *descr_of(const ElementType *type) {
    if (!type->is_struct)
        return npy_descr(&session.arena, type->parts->scalar);
    Text descr = {};
    for (size_t i = 0; i < type->part_count; i++)
        text_add(&descr, "%s('%s', %s)", i ? ", " : "[", type->parts[i].label + 1,
                 npy_descr(&session.arena, type->parts[i].scalar));
    text_add(&descr, "]");
    return text_finish(&descr, &session.arena);
}

static void dump_array(const Arg *arg, const char *bytes, const char *path) {
    uint64_t shape[4];
    size_t dimensions = 0;
    for (size_t d = arg->dimensions; d-- > 0;)
        shape[dimensions++] = arg->shape[d];
    if (!arg->type.is_struct && arg->type.part_count > 1)
        shape[dimensions++] = arg->type.part_count;
    Text file = {};
    npy_add_header(&file, descr_of(&arg->type), shape, dimensions);
    if (arg->type.is_dense)
        text_append(&file, bytes, (size_t)arg_bytes(arg));
    for (uint64_t i = 0; !arg->type.is_dense && i < arg_numbers(arg); i++)
        text_append(&file, bytes + arg_offset(arg, i), scalar_facts[arg_part(arg, i)->scalar].size_bytes);
    if (!file_write(path, file.bytes, file.length))
        fail(EXIT_USAGE, "cannot write %s: %s", path, strerror(errno));
    text_free(&file);
}

void dump_outputs(const BufferSet *buffers, const char *prefix) {
    for (size_t i = 0; i < buffers->plan->arg_count; i++) {
        const Arg *arg = &buffers->plan->args[i];
        if (arg_is_result(arg))
            dump_array(
                arg, buffer_fetch(&buffers->arrays[i]->buffer),
                arena_format(&session.arena, "%s%s.npy", prefix, path_safe_name(&session.arena, arg->name)));
    }
}
