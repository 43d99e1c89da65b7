#include "report/best/best_header.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

#include "model/display.h"
#include "model/doubts.h"
#include "model/settings.h"
#include "report/text/describe.h"

static bool is_identifier_byte(char byte) {
    return byte == '_' || (byte > 0 && isalnum(byte));
}

/* Replaces the characters with which a user's text could end the comment, or splice the next line into it. */
static void add_comment(Text *text, const char *comment) {
    text_add(text, "/* ");
    for (; *comment; comment++)
        text_append(text, strchr("*\\?", *comment) || (unsigned char)*comment < ' ' ? "_" : comment, 1);
    text_add(text, " */\n");
}

/* Appends the words in capitals, each followed by an underscore. */
static void add_name_part(Text *name, const char *words) {
    for (; *words; words++) {
        if (is_identifier_byte(*words))
            text_add(name, "%c", toupper(*words));
        if (is_identifier_byte(*words) && !is_identifier_byte(words[1]))
            text_add(name, "_");
    }
}

static void add_size_part(Text *name, Arena *arena, const BestConfig *best) {
    Settings size = settings_from_json(arena, best->result->problem->size);
    for (size_t i = 0; i < size.count; i++)
        add_name_part(name, arena_format(arena, "%s%s", size.items[i].name, size.items[i].text));
}

/* Returns the start of the names of `best`'s macros: `prefix`, and each part that differs among `configs`. */
static const char *make_scope(Arena *arena, BestConfigs configs, const BestConfig *best, const char *prefix) {
    const ProblemRecord *own_problem = best->result->problem;
    bool by_suite = false, by_benchmark = false, by_device = false, by_size = false;
    for (const BestConfig *other = configs.items; other < configs.items + configs.count; other++) {
        const ProblemRecord *problem = other->result->problem;
        bool is_same_device = text_equal(other->device_name, best->device_name);
        by_suite |= !text_equal(problem->suite, own_problem->suite);
        by_benchmark |= !text_equal(problem->benchmark, own_problem->benchmark);
        by_device |= !is_same_device;
        by_size |= is_same_device && text_equal(problem->benchmark, own_problem->benchmark) &&
                   text_equal(problem->suite, own_problem->suite) &&
                   !text_equal(problem->size, own_problem->size);
    }
    Text name = {};
    text_add(&name, "%s", prefix);
    add_name_part(&name, by_suite ? own_problem->suite : "");
    add_name_part(&name, by_benchmark ? own_problem->benchmark : "");
    add_name_part(&name, by_device && !best->is_common ? best->device_name : "");
    if (by_size && !best->is_common)
        add_size_part(&name, arena, best);
    const char *scope = text_finish(&name, arena);
    return *scope > 0 && isdigit(*scope) ? arena_format(arena, "BEST_%s", scope) : scope;
}

static void add_string_literal(Text *text, const char *string) {
    text_add(text, "\"");
    for (; *string; string++)
        text_add(text, strchr("\"\\?", *string) || (unsigned char)*string < ' ' ? "\\%03o" : "%c",
                 (unsigned char)*string);
    text_add(text, "\"");
}

/* Returns the value of a define as the compiler received it, or nullptr if it is neither safe as C code nor a
 * number. */
static const char *find_define_value(Arena *arena, const TrialRecord *trial, const Setting *setting) {
    Strings options = text_split(arena, trial->build_options ? trial->build_options : "", " ");
    const char *start = arena_format(arena, "-D%s=", setting->name), *code = nullptr;
    for (size_t i = options.count; i-- > 0;)
        code = text_starts_with(options.items[i], start) ? options.items[i] + strlen(start) : code;
    bool is_safe = code && !strstr(code, "/*") && !strstr(code, "//");
    for (const char *byte = code; is_safe && *byte; byte++)
        is_safe = is_identifier_byte(*byte) || strchr("+-*/%().<>&|^~!=?:,[]", *byte);
    return is_safe && !strstr(code, "??") ? code : isnan(setting->number) ? nullptr : setting->text;
}

static void add_axis_macro(Text *text, Arena *arena, const char *scope, const TrialRecord *trial,
                           const Setting *setting) {
    char *name = arena_format(arena, "%s%s", scope, setting->name);
    for (char *byte = name; *byte; byte++)
        if (!is_identifier_byte(*byte))
            *byte = '_';
    if (setting->is_boolean && text_equal(setting->text, "false")) {
        add_comment(text, arena_format(arena, "%s is not defined", name));
        return;
    }
    text_add(text, "#define %s ", name);
    const char *code = setting->is_boolean ? "1" : find_define_value(arena, trial, setting);
    if (code)
        text_add(text, "%s", code);
    else
        add_string_literal(text, setting->text ? setting->text : "");
    text_add(text, "\n");
}

static void add_extent_macros(Text *text, Arena *arena, const char *name, const char *size) {
    if (!size || !*size || size[strspn(size, "0123456789x")]) {
        add_comment(text, arena_format(arena, "%s is left to the driver", name));
        return;
    }
    Strings extents = text_split(arena, size, "x");
    for (size_t i = 0; i < extents.count && i < 3; i++)
        text_add(text, "#define %s_%c %s\n", name, "XYZ"[i], extents.items[i]);
}

/* If the launches of a benchmark have different local sizes, each launch gets macros of its own. */
static void add_local_sizes(Text *text, Arena *arena, const char *scope, const TrialRecord *trial) {
    Settings launch_sizes = settings_from_json(arena, trial->launch_sizes);
    bool are_equal = true;
    for (size_t i = 0; i < launch_sizes.count; i++)
        are_equal &= text_equal(launch_sizes.items[i].text, launch_sizes.items->text);
    if (are_equal)
        add_extent_macros(text, arena, arena_format(arena, "%sLOCAL_SIZE", scope),
                          launch_sizes.count ? launch_sizes.items->text : trial->local_size);
    for (size_t i = 0; i < launch_sizes.count && !are_equal; i++) {
        Text name = {};
        text_add(&name, "%s%s", scope,
                 *scope || !isdigit((unsigned char)*launch_sizes.items[i].name) ? "" : "STEP_");
        add_name_part(&name, launch_sizes.items[i].name);
        text_add(&name, "LOCAL_SIZE");
        add_extent_macros(text, arena, text_finish(&name, arena), launch_sizes.items[i].text);
    }
}

static void add_macros(Text *out, Arena *arena, const char *scope, const TrialRecord *trial) {
    Settings config = settings_from_json(arena, trial->config);
    bool has_name_clash = false; /* an axis has the name that the local size's macros would get */
    for (size_t i = 0; i < config.count; i++) {
        add_axis_macro(out, arena, scope, trial, &config.items[i]);
        has_name_clash |= text_starts_with(config.items[i].name, "LOCAL_SIZE_");
    }
    add_local_sizes(out, arena, arena_format(arena, "%s%s", scope, has_name_clash ? "LAUNCH_" : ""), trial);
}

/* Adds the comments that give a configuration's problem, its time and the doubts about it. */
static void add_description(Text *out, Arena *arena, const BestConfig *best) {
    const Result *result = best->result;
    const char *marks = doubts_marks(arena, doubts_of(arena, result));
    const char *loss = result->trial.is_best ? ""
                                             : arena_format(arena, ", %.1f%% behind the winner there",
                                                            100 * best_config_loss(best));
    add_comment(out, arena_format(arena, "%s/%s %s on %s: %s%s%s%s%s", result->problem->suite,
                                  result->problem->benchmark, describe_size(arena, result->problem),
                                  result->device->name, display_time(arena, result->trial.median_ns), loss,
                                  *marks ? ", " : "", marks,
                                  result->run->origin == ORIGIN_MEASURED ? "" : ", imported"));
    Settings doubts = settings_from_json(arena, result->trial.doubts);
    for (size_t i = 0; i < doubts.count; i++)
        add_comment(out, arena_format(arena, "Warning: %s.", doubts.items[i].text));
}

/* Compares the first numbers in which the two sizes differ. */
static bool has_smaller_size(Arena *arena, const BestConfig *left, const BestConfig *right) {
    Settings first = settings_from_json(arena, left->result->problem->size),
             second = settings_from_json(arena, right->result->problem->size);
    for (size_t i = 0; i < first.count && i < second.count; i++)
        if (islessgreater(first.items[i].number, second.items[i].number))
            return first.items[i].number < second.items[i].number;
    return false;
}

/* Describes each device's sizes in ascending order. They arrive in the order in which the database first met
 * them. */
static void add_descriptions(Text *out, Arena *arena, BestConfigs group) {
    const BestConfig **sorted = ARENA_NEW(arena, const BestConfig *, group.count);
    for (size_t i = 0; i < group.count; i++) {
        const BestConfig *best = &group.items[i];
        size_t at = i;
        for (; at > 0 && text_equal(sorted[at - 1]->device_name, best->device_name) &&
               has_smaller_size(arena, best, sorted[at - 1]);
             at--)
            sorted[at] = sorted[at - 1];
        sorted[at] = best;
    }
    for (size_t i = 0; i < group.count; i++)
        add_description(out, arena, sorted[i]);
}

static bool shares_macros(const BestConfig *left, const BestConfig *right) {
    return left->is_common && text_equal(left->result->problem->suite, right->result->problem->suite) &&
           text_equal(left->result->problem->benchmark, right->result->problem->benchmark);
}

void best_header_write(Text *out, BestConfigs configs, const char *prefix) {
    Arena arena = {};
    Strings scopes = {};
    const RunRecord *run = configs.items->result->run;
    add_comment(out, arena_format(&arena, "Chosen by clsweep from run %lld of %s.", (long long)run->id,
                                  run->started_at));
    for (size_t first = 0, end; first < configs.count; first = end) {
        end = first + 1;
        while (end < configs.count && shares_macros(&configs.items[first], &configs.items[end]))
            end++;
        text_add(out, "\n");
        add_descriptions(out, &arena, (BestConfigs){configs.items + first, end - first});
        const BestConfig *last = &configs.items[end - 1];
        const char *scope = make_scope(&arena, configs, last, prefix);
        /* Different names can give the same capitals, and then a number tells them apart. */
        for (size_t known = scopes.count; strings_add_distinct(&arena, &scopes, scope) < known;)
            scope = arena_format(&arena, "%s%zu_", scope, known + 1);
        add_macros(out, &arena, scope, &last->result->trial);
    }
    arena_free(&arena);
}
