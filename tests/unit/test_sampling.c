/* When sampling stops, and how many launches make one sample. */
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "stats/sampling.h"

static void losers_and_steady_times_stop_early(void **state) {
    (void)state;
    SamplingRule rule = {2, 5, 100, 1e9};
    assert_false(sampling_is_done(rule, (double[]){200}, 1, 0));
    assert_true(sampling_is_done(rule, (double[]){200, 150}, 2, 0));
    assert_false(sampling_is_done(rule, (double[]){200, 105}, 2, 0));
    assert_true(sampling_is_done(rule, (double[]){100, 100.1}, 2, 0));
    assert_true(sampling_is_done(rule, (double[]){200, 105}, 2, 2e9));
    assert_true(sampling_is_done(rule, (double[]){2e9}, 1, 0));
    rule.leader_ns = NAN;
    assert_false(sampling_is_done(rule, (double[]){200, 150, 170, 160}, 4, 0));
    assert_true(sampling_is_done(rule, (double[]){200, 150, 170, 160, 180}, 5, 0));
}

static void launches_near_the_resolution_are_batched(void **state) {
    (void)state;
    assert_int_equal(sampling_batch(1e6, 1.1e6, 1000), 1);
    assert_int_equal(sampling_batch(5000, 20000, 1000), 10);
    assert_int_equal(sampling_batch(1e6, 1.1e6, 1e6), 50);
    assert_true(sampling_batch(0, 20000, 1e6) > 1000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(losers_and_steady_times_stop_early),
        cmocka_unit_test(launches_near_the_resolution_are_batched),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
