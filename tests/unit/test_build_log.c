#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>
#undef fail /* the harness has its own */

#include "worker/build_log.h"

static void lines_of_the_whole_text_become_the_files_own(void **state) {
    (void)state;
    Arena arena = {};
    const char *source =
        "#line 1 \"a.cl\"\none\n#line 1 \"b.h\"\nfirst\nsecond\n#line 2 \"a.cl\"\ntwo\nthree\n";
    assert_string_equal(
        build_log_locate(&arena, "<kernel>:5:3: error: x\n  second\n<kernel>:8:1: note: y\nb.h:7: z", source),
        "b.h:2:3: error: x\n  second\na.cl:3:1: note: y\nb.h:7: z");
    assert_string_equal(build_log_locate(&arena, "<kernel>:2:1: error", "no\nmarks\n"),
                        "<kernel>:2:1: error");
    arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(lines_of_the_whole_text_become_the_files_own)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
