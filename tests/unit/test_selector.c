#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>
#undef fail /* the harness has its own */

#include "model/selector.h"
#include "model/settings.h"

static Arena arena;

static void a_device_matches_by_any_of_its_names(void **) {
    DeviceNames cpu = {"c0ffee", "AMD EPYC with GPU cores", "cpu", "Portable Computing Language", "1:0"};
    const char *matching[] = {"all", "ALL", "Cpu", "1:0", "c0ffee", "epyc", "portable", "PoCL"};
    const char *others[] = {"gpu", "0:1", "1:", "c0f", "mali"};
    for (size_t i = 0; i < COUNT_OF(matching); i++)
        assert_true(selector_matches_device(matching[i], &cpu));
    for (size_t i = 0; i < COUNT_OF(others); i++)
        assert_false(selector_matches_device(others[i], &cpu));
}

static void an_imported_device_may_have_only_a_name(void **) {
    DeviceNames device = {.name = "Intel GPU"};
    assert_true(selector_matches_device("gpu", &device));
    assert_false(selector_matches_device("0:0", &device));
    assert_false(selector_matches_device("pocl", &device));
}

static void benchmarks_and_suites_match_whole_names(void **) {
    assert_true(selector_matches_benchmark("Triad", "stream", "triad"));
    assert_true(selector_matches_benchmark("STREAM/triad", "stream", "triad"));
    assert_true(selector_matches_benchmark("stream/", "stream", "triad"));
    assert_false(selector_matches_benchmark("tri", "stream", "triad"));
    assert_false(selector_matches_benchmark("stream", "stream", "triad"));
    assert_false(selector_matches_benchmark("peak/triad", "stream", "triad"));
    assert_true(selector_matches_suite("Stream", "stream", "triad"));
    assert_false(selector_matches_suite("stream/copy", "stream", "triad"));
}

static void a_size_matches_however_its_number_is_written(void **) {
    Settings size = settings_from_json(&arena, "{\"n\":1024,\"nx\":3,\"kind\":\"dense\"}");
    const char *matching[] = {"n=1024", "n=2^10", "n=1<<10", "n=1.024e3", "nx=3", "kind=dense"};
    const char *others[] = {"n=3", "n=102", "n=", "n", "m=1024", "kind=sparse"};
    for (size_t i = 0; i < COUNT_OF(matching); i++)
        assert_true(selector_matches_size(matching[i], size));
    for (size_t i = 0; i < COUNT_OF(others); i++)
        assert_false(selector_matches_size(others[i], size));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_device_matches_by_any_of_its_names),
        cmocka_unit_test(an_imported_device_may_have_only_a_name),
        cmocka_unit_test(benchmarks_and_suites_match_whole_names),
        cmocka_unit_test(a_size_matches_however_its_number_is_written),
    };
    int failed = cmocka_run_group_tests(tests, nullptr, nullptr);
    arena_free(&arena);
    return failed;
}
