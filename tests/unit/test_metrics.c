#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>
#undef fail /* the harness has its own */

#include <math.h>

#include "model/doubts.h"
#include "model/metrics.h"

static Arena arena;

static const TrialRecord trial = {.median_ns = 100, .ci_low_ns = 80, .ci_high_ns = 125};

static void a_rate_has_the_reverse_interval_of_its_time(void **) {
    Rate rate = rate_of(&(ProblemRecord){.items = 1000, .item = "pixel", .headline = HEADLINE_ITEMS}, &trial);
    assert_true(rate.value == 10 && rate.low == 8 && rate.high == 12.5 && !rate.lower_is_better);
    assert_string_equal(rate.unit, "Gpixel/s");
    rate = rate_of(&(ProblemRecord){.items = 10, .item = "load", .headline = HEADLINE_LATENCY}, &trial);
    assert_true(rate.value == 10 && rate.low == 8 && rate.high == 12.5 && rate.lower_is_better);
    assert_string_equal(rate.unit, "ns/load");
}

static void measurements_combine_as_their_rows_say(void **) {
    Settings first =
        settings_from_json(&arena, "{\"clock_mhz\":900,\"temperature_c\":50,\"throttled\":true,\"ulp\":1}");
    Settings second = settings_from_json(&arena, "{\"clock_mhz\":1000,\"temperature_c\":60,\"ulp\":2}");
    assert_string_equal(settings_json(&arena, metrics_combine(&arena, first, second)),
                        "{\"clock_mhz\":900,\"temperature_c\":60,\"throttled\":true,\"ulp\":1}");
    assert_string_equal(settings_json(&arena, metrics_of_suite(&arena, first)), "{\"ulp\":1}");
    assert_int_equal(
        metrics_add(&arena, metrics_add(&arena, (Settings){}, "throttled", 0), "clock_mhz", NAN).count, 0);
}

static void derived_metrics_are_stored_and_told_from_measured_ones(void **) {
    ProblemRecord problem = {.bytes = 8, .items = 1000, .item = "op", .headline = HEADLINE_BYTES};
    Settings measured = settings_from_json(&arena, "{\"hits_per_s\":3}"),
             shares = settings_from_json(&arena, "{\"sum\":0.25}");
    const char *json = metrics_json(&arena, &problem, 100, measured, shares);
    assert_string_equal(json, "{\"hits_per_s\":3,\"gop_per_s\":10,\"step_ns\":{\"sum\":25}}");
    assert_string_equal(settings_json(&arena, metrics_measured(&arena, &problem, json)),
                        "{\"hits_per_s\":3}");
}

static void a_flag_with_a_doubt_marks_its_result(void **) {
    Result result = {
        &(RunRecord){}, &(DeviceRecord){}, &(ProblemRecord){}, {.metrics = "{\"throttled\":true}"}};
    assert_string_equal(doubts_marks(&arena, doubts_of(&arena, &result)), "throttled");
    result.trial.metrics = "{\"not_throttled\":true}";
    assert_int_equal(doubts_of(&arena, &result).count, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_rate_has_the_reverse_interval_of_its_time),
        cmocka_unit_test(measurements_combine_as_their_rows_say),
        cmocka_unit_test(derived_metrics_are_stored_and_told_from_measured_ones),
        cmocka_unit_test(a_flag_with_a_doubt_marks_its_result),
    };
    int failed = cmocka_run_group_tests(tests, nullptr, nullptr);
    arena_free(&arena);
    return failed;
}
