#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>
#undef fail /* the harness has its own */

#include "protocol/bundle.h"
#include "protocol/bundle_names.h"

static const char *join_names(Arena *arena, Strings names) {
    Text text = {};
    for (size_t i = 0; i < names.count; i++)
        text_add(&text, "%s%s", i ? " " : "", names.items[i]);
    return text_finish(&text, arena);
}

static void file_scope_names_are_found(void **state) {
    (void)state;
    static const char *const cases[][3] = {
        {"float f(int a);\nkernel void k(int b) { int c = f(b); }", "f k", "N"},
        {"typedef struct T { int a, b; } __attribute__((aligned(8))) U;", "T U", "N"},
        {"enum { A = sizeof(int), B, C = (A, B) }; enum E { D };", "A B C E D", "N"},
        {"constant int a[] = {X, Y}, b = M_PI, c = CLK_A | CLK_B;", "a b c", "N"},
        {"#define V(t) t\n # undef W\ntypedef V(float) Real; int N;", "Real", "N V W"},
        {"/* int a; */ // int b; \\\n int c;\r\n#define M int d; \\\r\n int e;\nint f = ';';", "f", "N M"},
        {"#if N\nvoid f() {}\n#else\nvoid g() { _Pragma(\"unroll\") }\n#pragma unknown\n#endif", "f g", "N"},
    };
    Arena arena = {};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        BundleNames names = bundle_names_find(&arena, cases[i][0], text_split(&arena, "N N", " "));
        assert_string_equal(join_names(&arena, names.declared), cases[i][1]);
        assert_string_equal(join_names(&arena, names.macros), cases[i][2]);
    }
    arena_free(&arena);
}

static void a_source_that_is_unsafe_to_bundle_has_no_names(void **state) {
    (void)state;
    static const char *const sources[] = {
        "#pragma OPENCL FP_CONTRACT OFF\nvoid f();",
        "#define P _Pragma(\"pack(1)\")\nvoid f();",
        "#define P(x) _Pragma(#x)\nvoid f();",
        "#ifndef f\nvoid f();\n#endif",
        "__attribute__((overloadable)) float dot(int a);",
        "constant int a = __COUNTER__;",
        "#if N\nvoid f() {\n#else\nvoid f(int a) {\n#endif\n}",
        "void f() { \"\\",
        "void f();\r#define A\r",
        "#",
        "",
    };
    Arena arena = {};
    for (size_t i = 0; i < COUNT_OF(sources); i++)
        assert_int_equal(bundle_names_find(&arena, sources[i], (Strings){}).declared.count, 0);
    arena_free(&arena);
}

static void only_defines_may_differ(void **state) {
    (void)state;
    Arena arena = {};
    assert_string_equal(bundle_shared_options(&arena, "-DA=1 -w -D B -cl-mad-enable"), " -w -cl-mad-enable");
    assert_null(bundle_shared_options(&arena, "-DA=\"1 -w\""));
    assert_string_equal(bundle_plain_name(&arena, "Real_clsweep_1_*", 1), "Real*");
    assert_null(bundle_plain_name(&arena, "k_clsweep_11_", 1));
    arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(file_scope_names_are_found),
                                       cmocka_unit_test(a_source_that_is_unsafe_to_bundle_has_no_names),
                                       cmocka_unit_test(only_defines_may_differ)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
