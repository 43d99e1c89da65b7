#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "stats/common_config.h"

static void the_best_common_configuration_has_a_time_everywhere(void **state) {
    (void)state;
    double cells[] = {1, 0, 1, NAN, 1, 0.5, 0.7, 0.7};
    assert_int_equal(common_config_best((Efficiencies){cells, 4, 2}), 3);
    assert_int_equal(common_config_best((Efficiencies){cells, 2, 2}), 2);
}

static void contenders_could_still_win(void **state) {
    (void)state;
    double cells[] = {1, NAN, NAN, 0.8, 0.8, 0.8, 0.3, NAN, NAN, 0.95, 0.95, NAN, 1, 0, NAN, 0.9, NAN, NAN};
    size_t rows[6];
    assert_int_equal(common_config_contenders((Efficiencies){cells, 6, 3}, rows, 6), 3);
    assert_memory_equal(rows, ((size_t[]){3, 0, 5}), 3 * sizeof *rows);
    assert_int_equal(common_config_contenders((Efficiencies){cells, 6, 3}, rows, 1), 1);
    assert_int_equal(rows[0], 3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_best_common_configuration_has_a_time_everywhere),
        cmocka_unit_test(contenders_could_still_win),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
