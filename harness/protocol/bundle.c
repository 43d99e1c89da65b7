#include "protocol/bundle.h"

#include <string.h>

#include "base/hash.h"
#include "protocol/bundle_names.h"

#define SUFFIX_FORMAT "_clsweep_%zu_"

uint64_t bundle_hash(Bundle bundle) {
    uint64_t hash = 0;
    for (size_t i = 0; i < bundle.count; i++)
        hash = hash_bytes(hash, &bundle.members[i].program_hash, sizeof(uint64_t));
    return hash;
}

size_t bundle_find(Bundle bundle, uint64_t program_hash) {
    size_t i = 0;
    while (i < bundle.count && bundle.members[i].program_hash != program_hash)
        i++;
    return i;
}

typedef struct {
    Strings defines; /* NAME or NAME=VALUE */
    const char *others;
} SplitOptions;

static SplitOptions split_options(Arena *arena, const char *options) {
    Strings words = text_split(arena, options, " "), defines = {};
    Text others = {};
    for (size_t i = 0; i < words.count; i++) {
        const char *word = words.items[i];
        if (text_starts_with(word, "-D"))
            *ARENA_PUSH(arena, defines.items, defines.count) =
                word[2] || i + 1 == words.count ? word + 2 : words.items[++i];
        else
            text_add(&others, " %s", word);
    }
    return (SplitOptions){defines, text_finish(&others, arena)};
}

const char *bundle_shared_options(Arena *arena, const char *options) {
    return strpbrk(options, "\"'\\\t\r\n") ? nullptr : split_options(arena, options).others;
}

static const char *macro_name(Arena *arena, const char *define) {
    return arena_bytes(arena, define, strcspn(define, "=("));
}

static void add_line_for_each(Text *text, Strings names, const char *before, const char *after) {
    for (size_t i = 0; i < names.count; i++)
        text_add(text, "%s%s%s\n", before, names.items[i], after);
}

/* Appends one member's copy of the source, between lines that set its macros and lines that restore them. */
static void add_member(Text *text, Arena *arena, const char *source, BundleNames names, Strings defines,
                       size_t member) {
    add_line_for_each(text, names.macros, "#pragma push_macro(\"", "\")");
    for (size_t i = 0; i < defines.count; i++) {
        const char *define = defines.items[i], *equals = define + strcspn(define, "=");
        text_add(text, "#undef %s\n#define %.*s %s\n", macro_name(arena, define), (int)(equals - define),
                 define, *equals ? equals + 1 : "1");
    }
    for (const char **name = names.declared.items; name < names.declared.items + names.declared.count; name++)
        text_add(text, "#ifdef %s\n#error\n#endif\n#define %s %s" SUFFIX_FORMAT "\n", *name, *name, *name,
                 member);
    text_add(text, "%s\n\n", source);
    add_line_for_each(text, names.declared, "#undef ", "");
    add_line_for_each(text, names.macros, "#pragma pop_macro(\"", "\")");
}

const char *bundle_text(Arena *arena, Bundle bundle, const char *source) {
    Strings *defines = ARENA_NEW(arena, Strings, bundle.count), option_macros = {};
    for (size_t member = 0; member < bundle.count; member++) {
        defines[member] = split_options(arena, bundle.members[member].options).defines;
        for (size_t i = 0; i < defines[member].count; i++)
            *ARENA_PUSH(arena, option_macros.items, option_macros.count) =
                macro_name(arena, defines[member].items[i]);
    }
    BundleNames names = bundle_names_find(arena, source, option_macros);
    if (!names.declared.count)
        return nullptr;
    Text text = {};
    /* If a function has the name of an attribute, that attribute is renamed too. The build must then fail,
     * not drop it. */
    text_add(&text, "#pragma clang diagnostic error \"-Wunknown-attributes\"\n");
    for (size_t i = 0; i < defines->count; i++)
        text_add(&text, "#undef %s\n", macro_name(arena, defines->items[i]));
    for (size_t member = 0; member < bundle.count; member++)
        add_member(&text, arena, source, names, defines[member], member);
    return text_finish(&text, arena);
}

const char *bundle_plain_name(Arena *arena, const char *name, size_t member) {
    const char *suffix = arena_format(arena, SUFFIX_FORMAT, member), *found = strstr(name, suffix);
    return found ? arena_format(arena, "%.*s%s", (int)(found - name), name, found + strlen(suffix)) : nullptr;
}
