#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "stats/axis_effect.h"

static void a_value_costs_what_its_best_configuration_loses(void **state) {
    (void)state;
    const AxisSample outcomes[] = {{0, 900}, {0, 99}, {1, 250}, {1, NAN}, {1, 300}, {2, NAN}};
    double costs[3];
    assert_true(axis_effect_of(outcomes, 6, 100, costs, 3) == 2.5);
    assert_true(costs[0] == 1 && costs[1] == 2.5 && isnan(costs[2]));
    assert_true(isnan(axis_effect_of(outcomes, 2, 100, costs, 3)));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_value_costs_what_its_best_configuration_loses),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
