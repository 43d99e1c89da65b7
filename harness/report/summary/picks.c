#include "report/summary/picks.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

#include "model/display.h"
#include "model/doubts.h"
#include "model/settings.h"

static double time_over(const Pick *pick, bool is_baseline) {
    for (const Result *row = pick->trials.rows; row < pick->trials.rows + pick->trials.count; row++)
        if (is_baseline ? row->trial.is_baseline : row->trial.is_best)
            return pick->result->trial.median_ns / row->trial.median_ns;
    return NAN;
}

static void add_text(Text *json, const char *key, const char *text) {
    text_add(json, ", \"%s\": ", key);
    text_add_json(json, text);
}

static void add_number(Text *json, const char *key, double number) {
    text_add(json, ", \"%s\": ", key);
    text_add_number(json, number);
}

static void add_config(Text *json, const TrialRecord *trial) {
    text_add(json, "\"config\": %s", trial->config);
    add_text(json, "local_size", trial->local_size);
    add_text(json, "global_size", trial->global_size);
    add_text(json, "build_options", trial->build_options);
    add_number(json, "median_ns", trial->median_ns);
    add_number(json, "ci_low_ns", trial->ci_low_ns);
    add_number(json, "ci_high_ns", trial->ci_high_ns);
}

static void add_pick(Text *json, Arena *arena, const Pick *pick) {
    const Result *result = pick->result;
    const char *texts[][2] = {{"suite", result->problem->suite},
                              {"benchmark", result->problem->benchmark},
                              {"device", result->device->name},
                              {"device_id", result->device->device_id},
                              {"driver", result->device->driver},
                              {"origin", run_origin_names[result->run->origin]},
                              {"status", status_name(result->trial.status)},
                              {"source_hash", result->problem->source_hash}};
    text_add(json, "  {\"run_id\": %lld", (long long)result->run->id);
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        add_text(json, texts[i][0], texts[i][1]);
    text_add(json, ",\n   \"size\": %s, ", result->problem->size);
    add_config(json, &result->trial);
    add_number(json, "gb_per_s", result->problem->bytes / result->trial.median_ns);
    add_number(json, "gflop_per_s", result->problem->flops / result->trial.median_ns);
    add_number(json, "gain", 1 / time_over(pick, true));
    add_number(json, "loss", fmax(0, time_over(pick, false) - 1));
    text_add(json, ",\n   \"launch_sizes\": %s, \"doubts\": %s",
             result->trial.launch_sizes ? result->trial.launch_sizes : "null",
             settings_json(arena, doubts_of(arena, result)));
    text_add(json, ",\n   \"ties\": [");
    const char *gap = "";
    for (size_t i = 0; i < pick->trials.count && !pick->is_common; i++) {
        if (!pick->trials.rows[i].trial.is_tie)
            continue;
        text_add(json, "%s{", gap);
        add_config(json, &pick->trials.rows[i].trial);
        text_add(json, "}");
        gap = ",\n            ";
    }
    text_add(json, "]}");
}

void picks_write_json(Text *text, Picks picks) {
    Arena arena = {};
    text_add(text, "[");
    for (size_t i = 0; i < picks.count; i++) {
        text_add(text, "%s\n", i ? "," : "");
        add_pick(text, &arena, &picks.items[i]);
    }
    text_add(text, "\n]\n");
    arena_free(&arena);
}

static bool is_word_byte(char byte) {
    return byte == '_' || (byte > 0 && isalnum(byte));
}

/* Users' text must not end the comment, nor splice the next line into it. */
static void add_comment(Text *text, const char *comment) {
    text_add(text, "/* ");
    for (; *comment; comment++)
        text_append(text, strchr("*\\?", *comment) || (unsigned char)*comment < ' ' ? "_" : comment, 1);
    text_add(text, " */\n");
}

/* Appends the words in capitals, each followed by an underscore. */
static void add_name_part(Text *name, const char *words) {
    for (; *words; words++) {
        if (is_word_byte(*words))
            text_add(name, "%c", toupper(*words));
        if (is_word_byte(*words) && !is_word_byte(words[1]))
            text_add(name, "_");
    }
}

static void add_size_part(Text *name, Arena *arena, const Pick *pick) {
    Settings size = settings_from_json(arena, pick->result->problem->size);
    for (size_t i = 0; i < size.count; i++)
        add_name_part(name, arena_format(arena, "%s%s", size.items[i].name, size.items[i].text));
}

static const char *scope_of(Arena *arena, Picks picks, const Pick *pick, const char *prefix) {
    const ProblemRecord *own = pick->result->problem;
    bool by_suite = false, by_benchmark = false, by_device = false, by_size = false;
    for (const Pick *other = picks.items; other < picks.items + picks.count; other++) {
        const ProblemRecord *problem = other->result->problem;
        bool is_same_device = text_equal(other->device_name, pick->device_name);
        by_suite |= !text_equal(problem->suite, own->suite);
        by_benchmark |= !text_equal(problem->benchmark, own->benchmark);
        by_device |= !is_same_device;
        by_size |= is_same_device && text_equal(problem->benchmark, own->benchmark) &&
                   text_equal(problem->suite, own->suite) && !text_equal(problem->size, own->size);
    }
    Text name = {};
    text_add(&name, "%s", prefix);
    add_name_part(&name, by_suite ? own->suite : "");
    add_name_part(&name, by_benchmark ? own->benchmark : "");
    add_name_part(&name, by_device && !pick->is_common ? pick->device_name : "");
    if (by_size && !pick->is_common)
        add_size_part(&name, arena, pick);
    const char *scope = text_finish(&name, arena);
    return *scope > 0 && isdigit(*scope) ? arena_format(arena, "BEST_%s", scope) : scope;
}

static void add_string(Text *text, const char *string) {
    text_add(text, "\"");
    for (; *string; string++)
        text_add(text, strchr("\"\\?", *string) || (unsigned char)*string < ' ' ? "\\%03o" : "%c",
                 (unsigned char)*string);
    text_add(text, "\"");
}

/* A define as it reached the compiler, if that is safe as code; else nullptr. */
static const char *code_of(Arena *arena, const TrialRecord *trial, const Setting *setting) {
    Strings options = text_split(arena, trial->build_options ? trial->build_options : "", " ");
    const char *start = arena_format(arena, "-D%s=", setting->name), *code = nullptr;
    for (size_t i = options.count; i-- > 0;)
        code = text_starts_with(options.items[i], start) ? options.items[i] + strlen(start) : code;
    bool is_plain = code && !strstr(code, "/*") && !strstr(code, "//");
    for (const char *byte = code; is_plain && *byte; byte++)
        is_plain = is_word_byte(*byte) || strchr("+-*/%().<>&|^~!=?:,[]", *byte);
    return is_plain && !strstr(code, "??") ? code : isnan(setting->number) ? nullptr : setting->text;
}

static void add_setting(Text *text, Arena *arena, const char *scope, const TrialRecord *trial,
                        const Setting *setting) {
    char *name = arena_format(arena, "%s%s", scope, setting->name);
    for (char *byte = name; *byte; byte++)
        if (!is_word_byte(*byte))
            *byte = '_';
    if (setting->is_boolean && text_equal(setting->text, "false")) {
        add_comment(text, arena_format(arena, "%s is not defined", name));
        return;
    }
    text_add(text, "#define %s ", name);
    const char *code = setting->is_boolean ? "1" : code_of(arena, trial, setting);
    if (code)
        text_add(text, "%s", code);
    else
        add_string(text, setting->text ? setting->text : "");
    text_add(text, "\n");
}

static void add_extents(Text *text, Arena *arena, const char *name, const char *size) {
    if (!size || !*size || size[strspn(size, "0123456789x")]) {
        add_comment(text, arena_format(arena, "%s is left to the driver", name));
        return;
    }
    Strings extents = text_split(arena, size, "x");
    for (size_t i = 0; i < extents.count && i < 3; i++)
        text_add(text, "#define %s_%c %s\n", name, "XYZ"[i], extents.items[i]);
}

/* Where its launches have different sizes, each has macros of its own. */
static void add_local_sizes(Text *text, Arena *arena, const char *scope, const TrialRecord *trial) {
    Settings launches = settings_from_json(arena, trial->launch_sizes);
    bool is_one_size = true;
    for (size_t i = 0; i < launches.count; i++)
        is_one_size &= text_equal(launches.items[i].text, launches.items->text);
    if (is_one_size)
        add_extents(text, arena, arena_format(arena, "%sLOCAL_SIZE", scope),
                    launches.count ? launches.items->text : trial->local_size);
    for (size_t i = 0; i < launches.count && !is_one_size; i++) {
        Text name = {};
        text_add(&name, "%s%s", scope,
                 *scope || !isdigit((unsigned char)*launches.items[i].name) ? "" : "STEP_");
        add_name_part(&name, launches.items[i].name);
        text_add(&name, "LOCAL_SIZE");
        add_extents(text, arena, text_finish(&name, arena), launches.items[i].text);
    }
}

static const char *title_of(Arena *arena, const Pick *pick) {
    const Result *result = pick->result;
    const char *marks = doubts_marks(arena, doubts_of(arena, result));
    return arena_format(
        arena, "%s/%s %s on %s: %s%s%s%s%s", result->problem->suite, result->problem->benchmark,
        display_settings(arena, settings_from_json(arena, result->problem->size)), result->device->name,
        display_time(arena, result->trial.median_ns),
        result->trial.is_best ? ""
                              : arena_format(arena, ", %.1f%% behind the winner there",
                                             100 * fmax(0, time_over(pick, false) - 1)),
        *marks ? ", " : "", marks, result->run->origin == ORIGIN_MEASURED ? "" : ", imported");
}

static bool shares_macros(const Pick *left, const Pick *right) {
    return left->is_common && text_equal(left->result->problem->suite, right->result->problem->suite) &&
           text_equal(left->result->problem->benchmark, right->result->problem->benchmark);
}

void picks_write_header(Text *text, Picks picks, const char *prefix) {
    Arena arena = {};
    Strings scopes = {};
    const RunRecord *run = picks.items->result->run;
    add_comment(text, arena_format(&arena, "Chosen by clsweep from run %lld of %s.", (long long)run->id,
                                   run->started_at));
    for (const Pick *pick = picks.items; pick < picks.items + picks.count; pick++) {
        text_add(text, "%s", pick > picks.items && shares_macros(pick - 1, pick) ? "" : "\n");
        add_comment(text, title_of(&arena, pick));
        Settings doubts = settings_from_json(&arena, pick->result->trial.doubts);
        for (size_t i = 0; i < doubts.count; i++)
            add_comment(text, arena_format(&arena, "Warning: %s.", doubts.items[i].text));
        if (pick + 1 < picks.items + picks.count && shares_macros(pick, pick + 1))
            continue;
        const char *scope = scope_of(&arena, picks, pick, prefix);
        for (size_t known = scopes.count; strings_add_distinct(&arena, &scopes, scope) < known;)
            scope = arena_format(&arena, "%s%zu_", scope, known + 1);
        const TrialRecord *trial = &pick->result->trial;
        Settings config = settings_from_json(&arena, trial->config);
        bool has_namesake = false;
        for (size_t i = 0; i < config.count; i++) {
            add_setting(text, &arena, scope, trial, &config.items[i]);
            has_namesake |= text_starts_with(config.items[i].name, "LOCAL_SIZE_");
        }
        add_local_sizes(text, &arena, arena_format(&arena, "%s%s", scope, has_namesake ? "LAUNCH_" : ""),
                        trial);
    }
    arena_free(&arena);
}
