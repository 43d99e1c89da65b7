#include "opencl/registry.h"

#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/files.h"
#include "base/text.h"

static constexpr int MOST_ICD_BYTES = 4096;

/* Reads the file as the loader does, which keeps a carriage return or a blank as part of the name. */
static Registration read_icd(Arena *arena, const char *path) {
    const char *text = file_read(arena, path, MOST_ICD_BYTES, nullptr);
    return (Registration){arena_text(arena, path), text ? arena_bytes(arena, text, strcspn(text, "\n")) : ""};
}

static void add_vendors(Arena *arena, Registry *found, const char *vendors) {
    glob_t files = {};
    /* The loader looks for a bare file name in the standard folder first. */
    const char *usual = path_join(arena, REGISTRY_FOLDER, vendors);
    if (text_ends_with(vendors, ".icd"))
        *ARENA_PUSH(arena, found->items, found->count) =
            read_icd(arena, access(usual, F_OK) ? vendors : usual);
    else if (glob(path_join(arena, vendors, "*.icd"), 0, nullptr, &files) != 0 &&
             text_contains(vendors, ".so"))
        *ARENA_PUSH(arena, found->items, found->count) = (Registration){"OCL_ICD_VENDORS", vendors};
    for (size_t i = 0; i < files.gl_pathc; i++)
        *ARENA_PUSH(arena, found->items, found->count) = read_icd(arena, files.gl_pathv[i]);
    globfree(&files);
}

const char *registry_chosen_library(void) {
    const char *chosen = getenv("CLSWEEP_OPENCL_LIBRARY");
    return chosen && *chosen ? chosen : nullptr;
}

Registry registry_read(Arena *arena) {
    const char *named = getenv("OCL_ICD_FILENAMES"), *vendors = getenv("OCL_ICD_VENDORS");
    Strings libraries = text_split(arena, named ? named : "", ":");
    Registry found = {};
    if (registry_chosen_library())
        return found;
    for (size_t i = 0; i < libraries.count; i++)
        *ARENA_PUSH(arena, found.items, found.count) =
            (Registration){"OCL_ICD_FILENAMES", libraries.items[i]};
    add_vendors(arena, &found, vendors && *vendors ? vendors : REGISTRY_FOLDER);
    return found;
}
