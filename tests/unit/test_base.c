#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>
#undef fail /* the harness has its own */

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/child.h"
#include "base/memory.h"
#include "base/utf8.h"

static Arena arena;

static void a_growing_array_keeps_its_items_and_zeroes_new_ones(void **) {
    size_t *items = nullptr, count = 0;
    for (size_t i = 0; i < 10'000; i++)
        *ARENA_PUSH(&arena, items, count) = i + 1;
    for (size_t i = 0; i < count; i++)
        assert_int_equal(items[i], i + 1);
    count = 4;
    const size_t *reused = ARENA_PUSH(&arena, items, count);
    assert_int_equal(*reused, 0);
}

static void count_release(void *count) {
    ++*(int *)count;
}

static void an_arena_releases_its_objects_once(void **) {
    Arena own = {};
    int released = 0;
    arena_own(&own, &released, count_release);
    arena_clear(&own);
    assert_int_equal(released, 1);
    arena_own(&own, &released, count_release);
    arena_free(&own);
    assert_int_equal(released, 2);
}

static void malformed_utf8_is_found_and_replaced(void **) {
    assert_int_equal(utf8_span("é\xC0\xAFz", 5), 2); /* an overlong slash */
    assert_int_equal(utf8_span("0123456789é0123456789\xFFxxxxxxxx", 31), 22);
    assert_int_equal(utf8_span("0123\0xxxxxxxx", 13), 4);
    assert_int_equal(utf8_span("a\xED\xA0\x80", 4), 1); /* a surrogate */
    assert_int_equal(utf8_span("a\xE2\x82\xAC", 3), 1); /* cut short */
    assert_string_equal(utf8_make_printable(arena_text(&arena, "é\x1B[\xC2\x9B\xFF\n\xEF\xBF\xBE\xE2"), true),
                        "é [  ?\n"
                        "??"
                        "??");
    assert_string_equal(utf8_make_printable(arena_text(&arena, "a\nb"), false), "a b");
}

static void width_counts_columns(void **) {
    assert_int_equal(utf8_width("1920×1080"), 9);
    assert_int_equal(utf8_width("行列"), 4);
}

static void a_child_gets_its_words_as_they_are(void **) {
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    pid_t pid;
    ChildSpec spec = {.words = (const char *[]){"printf", "%s", "$HOME; *", nullptr},
                      .redirects = {{STDOUT_FILENO, ends[1]}}};
    assert_int_equal(child_start(&spec, &pid), 0);
    assert_true(child_wait(pid));
    char said[32] = "";
    assert_int_equal(read(ends[0], said, sizeof said - 1), 8);
    assert_string_equal(said, "$HOME; *");
    close(ends[0]);
    close(ends[1]);
}

static void a_missing_program_and_a_failed_one_are_told_apart(void **) {
    pid_t pid;
    assert_int_equal(child_start(&(ChildSpec){.words = (const char *[]){"no-such-program", nullptr}}, &pid),
                     ENOENT);
    assert_int_equal(child_start(&(ChildSpec){.words = (const char *[]){"false", nullptr}}, &pid), 0);
    assert_false(child_wait(pid));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_growing_array_keeps_its_items_and_zeroes_new_ones),
        cmocka_unit_test(an_arena_releases_its_objects_once),
        cmocka_unit_test(malformed_utf8_is_found_and_replaced),
        cmocka_unit_test(width_counts_columns),
        cmocka_unit_test(a_child_gets_its_words_as_they_are),
        cmocka_unit_test(a_missing_program_and_a_failed_one_are_told_apart),
    };
    int failed = cmocka_run_group_tests(tests, nullptr, nullptr);
    arena_free(&arena);
    return failed;
}
