#include "query/column_names.h"

#include <string.h>

#include "query/device_name.h"

typedef struct {
    Arena *arena;
    const Filter *filter;
    DeviceColumn *columns;
    size_t count;
} ColumnNaming;

/* What can distinguish the columns of like devices, in the order in which it is tried. */
typedef enum : uint8_t {
    BY_PLATFORM,
    BY_HOST,
    BY_LABEL,
    BY_RUN,
    BY_CORES,
    BY_DRIVER,
    BY_NUMBER,
    TRAIT_COUNT
} ColumnTrait;

static const char *short_platform(const char *platform) {
    static const char *const known[][2] = {{"Portable Computing", "PoCL"},
                                           {"Intel", "Intel"},
                                           {"NVIDIA", "NVIDIA"},
                                           {"AMD", "AMD"},
                                           {"ARM", "Arm"}};
    for (size_t i = 0; platform && i < COUNT_OF(known); i++)
        if (text_starts_with(platform, known[i][0]))
            return known[i][1];
    return platform;
}

static const char *trait_of(const ColumnNaming *naming, const DeviceColumn *column, ColumnTrait trait) {
    Arena *arena = naming->arena;
    const Filter *filter = naming->filter;
    bool is_own = !column->is_reference;
    const char *driver = column->device->driver;
    const Setting *cores = trait == BY_CORES ? device_column_fact(arena, column, "compute_units") : nullptr;
    const char *traits[TRAIT_COUNT] = {
        [BY_PLATFORM] = short_platform(column->device->platform),
        [BY_HOST] = column->run->host,
        [BY_LABEL] = is_own && filter->runs.count + filter->labels.count > 1 ? column->run->label : nullptr,
        [BY_RUN] = is_own && filter->runs.count > 1
                       ? arena_format(arena, "run %lld", (long long)column->run->id)
                       : nullptr,
        [BY_CORES] = cores ? arena_format(arena, "%s CU", cores->text) : nullptr,
        [BY_DRIVER] = driver ? arena_format(arena, "v%.*s", (int)strcspn(driver + (*driver == 'v'), " +"),
                                            driver + (*driver == 'v'))
                             : nullptr,
        [BY_NUMBER] = arena_format(arena, "no. %zu", (size_t)(column - naming->columns) + 1),
    };
    return traits[trait] ? traits[trait] : "";
}

/* Appends the trait to the short names of the columns that share a name and differ in that trait. */
static void append_distinguishing_trait(const ColumnNaming *naming, ColumnTrait trait) {
    DeviceColumn *columns = naming->columns;
    bool *differs = ARENA_NEW(naming->arena, bool, naming->count);
    for (size_t i = 0; i < naming->count; i++)
        for (size_t j = 0; j < naming->count; j++)
            differs[i] |=
                i != j && text_equal(columns[i].short_name, columns[j].short_name) &&
                text_equal(device_column_origin(&columns[i]), device_column_origin(&columns[j])) &&
                !text_equal(trait_of(naming, &columns[i], trait), trait_of(naming, &columns[j], trait));
    for (size_t i = 0; i < naming->count; i++) {
        const char *text = differs[i] ? trait_of(naming, &columns[i], trait) : "";
        if (*text)
            columns[i].short_name = arena_format(naming->arena, "%s, %s", columns[i].short_name, text);
    }
}

static void set_full_names(const ColumnNaming *naming) {
    for (DeviceColumn *column = naming->columns; column && column < naming->columns + naming->count; column++)
        column->name =
            device_column_origin(column)
                ? arena_format(naming->arena, "%s (%s)", column->short_name, device_column_origin(column))
                : column->short_name;
}

void column_names_assign(Arena *arena, const Filter *filter, DeviceColumn *columns, size_t count) {
    const ColumnNaming *naming = &(ColumnNaming){arena, filter, columns, count};
    for (size_t i = 0; i < count; i++)
        columns[i].short_name = device_name_short(arena, columns[i].device->name);
    for (ColumnTrait trait = 0; trait < TRAIT_COUNT; trait++)
        append_distinguishing_trait(naming, trait);
    set_full_names(naming);
    for (size_t i = 0; i < filter->names.count && count; i++) {
        const char *given = filter->names.items[i], *equals = *given ? strchr(given + 1, '=') : nullptr;
        if (!equals || !equals[1])
            fail(EXIT_USAGE, "--name takes DEVICE=NAME, such as 'xeon=Host CPU', not '%s'", given);
        size_t named =
            column_names_find(arena, columns, count, arena_bytes(arena, given, (size_t)(equals - given)));
        columns[named].short_name = equals + 1;
    }
    set_full_names(naming);
}

size_t column_names_find(Arena *arena, const DeviceColumn *columns, size_t count, const char *word) {
    for (size_t i = 0; i < count; i++)
        if (text_equal(columns[i].name, word) || text_equal(columns[i].short_name, word))
            return i;
    size_t found = 0, matches = 0;
    for (size_t i = 0; i < count; i++) {
        if (selector_matches_device(word, &columns[i].device_run->names) ||
            text_contains(columns[i].name, word)) {
            found = i;
            matches++;
        }
    }
    if (matches == 1)
        return found;
    Text names = {};
    for (size_t i = 0; i < count; i++)
        text_add(&names, "%s'%s'", i ? ", " : "", columns[i].name);
    fail(EXIT_USAGE, "'%s' matches %zu of the selected devices; name one of %s", word, matches,
         text_finish(&names, arena));
}
