#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>
#undef fail /* the harness has its own */

#include <math.h>
#include <string.h>

#include "model/settings.h"

static Arena arena;

static void what_is_not_json_is_refused(void **) {
    const char *bad[] = {"",
                         "{",
                         "{\"a\":1}x",
                         "{\"a\":1,}",
                         "[NaN]",
                         "[-Infinity]",
                         "[1.]",
                         "[01.5]",
                         "[1.e3]",
                         "[1e]",
                         "{a:1}",
                         "['a']",
                         "[1] // no",
                         "[TRUE]",
                         "[\"é\",]",
                         "[é]",
                         "[99999999999999999999]"};
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        assert_string_equal(json_parse(&arena, bad[i]) ? bad[i] : "refused", "refused");
    assert_null(json_parse(&arena, nullptr));
}

static void deep_nesting_is_refused(void **) {
    char text[2 * 1000 + 1] = "";
    memset(text, '[', 1000);
    memset(text + 1000, ']', 1000);
    assert_null(json_parse(&arena, text));
}

static void numbers_keep_their_spelling(void **) {
    const char *text =
        "{\"A\":1.0,\"B\":0.1,\"C\":18446744073709551615,\"D\":-9223372036854775807,\"E\":1e-05}";
    assert_string_equal(settings_json(&arena, settings_from_json(&arena, text)), text);
}

static void a_number_has_the_fewest_digits_that_read_back(void **) {
    Json *array = json_new_array(&arena);
    const double numbers[] = {0.1, 3, 1e300, 0.1 + 0.2, NAN, INFINITY};
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        json_add_number(array, nullptr, numbers[i]);
    assert_string_equal(json_compact(&arena, array), "[0.1,3,1e+300,0.30000000000000004,null,null]");
}

static void any_text_survives_as_a_key_and_a_value(void **) {
    const char *text = "a \"b\" \\ / \n\t\x01 é";
    Json *object = json_new_object(&arena);
    json_add_text(object, text, text);
    assert_string_equal(json_text(json_parse(&arena, json_compact(&arena, object)), text), text);
}

static void reading_the_wrong_kind_gives_nothing(void **) {
    const Json *array = json_parse(&arena, "[\"a\", 2, null, [], \"b\"]");
    assert_null(json_member(array, "a"));
    assert_null(json_text(nullptr, "a"));
    assert_null(json_item(array, 5));
    assert_true(isnan(json_as_number(json_item(array, 0))));
    assert_int_equal(json_keys(&arena, array).count, 0);
    assert_int_equal(json_strings(&arena, array).count, 2);
    assert_int_equal(settings_from_json(&arena, "[1]").count, 0);
}

static void settings_are_stored_sorted_and_without_the_local_size(void **) {
    Setting items[] = {{"b", "true", NAN, true}, {LOCAL_SIZE, "64", NAN, false}, {"a", "x/y", NAN, false}};
    assert_string_equal(settings_json(&arena, (Settings){items, 3}), "{\"a\":\"x/y\",\"b\":true}");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_is_not_json_is_refused),
        cmocka_unit_test(deep_nesting_is_refused),
        cmocka_unit_test(numbers_keep_their_spelling),
        cmocka_unit_test(a_number_has_the_fewest_digits_that_read_back),
        cmocka_unit_test(any_text_survives_as_a_key_and_a_value),
        cmocka_unit_test(reading_the_wrong_kind_gives_nothing),
        cmocka_unit_test(settings_are_stored_sorted_and_without_the_local_size),
    };
    int failed = cmocka_run_group_tests(tests, nullptr, nullptr);
    arena_free(&arena);
    return failed;
}
