#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include "base/scalar.h"

#include <cmocka.h> /* last: it makes `fail` a macro */

static unsigned half_bits(double real) {
    uint16_t bits;
    scalar_store(SCALAR_HALF, &bits, number_real(real));
    return bits;
}

static double half_value(unsigned bits) {
    return scalar_load(SCALAR_HALF, &(uint16_t){(uint16_t)bits}).real;
}

static void every_half_survives_and_midpoints_go_to_even(void **state) {
    (void)state;
    assert_true(half_value(0x3C00) == 1 && half_value(0x7BFF) == 65504 && half_value(1) == 0x1p-24);
    for (unsigned bits = 0; bits < 0x7BFF; bits++) {
        assert_int_equal(half_bits(half_value(bits)), bits);
        assert_int_equal(half_bits(-half_value(bits)), bits | 0x8000);
        assert_int_equal(half_bits((half_value(bits) + half_value(bits + 1)) / 2), bits + bits % 2);
    }
    assert_int_equal(half_bits(65519), 0x7BFF);
    assert_int_equal(half_bits(65520), 0x7C00);
    assert_true(isnan(half_value(half_bits(NAN))));
}

static void integers_truncate_and_wrap(void **state) {
    (void)state;
    char bytes[8];
    scalar_store(SCALAR_CHAR, bytes, number_whole(200));
    assert_int_equal(scalar_load(SCALAR_CHAR, bytes).whole, -56);
    scalar_store(SCALAR_INT, bytes, number_real(-2.9));
    assert_int_equal(scalar_load(SCALAR_INT, bytes).whole, -2);
    scalar_store(SCALAR_ULONG, bytes, number_real(0x1.8p63));
    assert_true(scalar_load(SCALAR_ULONG, bytes).real == 0x1.8p63);
}

static void names_give_scalar_and_lanes(void **state) {
    (void)state;
    size_t lanes = 0;
    assert_int_equal(scalar_from_name("ushort16", &lanes), SCALAR_USHORT);
    assert_int_equal(lanes, 16);
    assert_int_equal(scalar_from_name("float5", nullptr), SCALAR_COUNT);
    assert_int_equal(scalar_from_name("int32_t", nullptr), SCALAR_COUNT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_half_survives_and_midpoints_go_to_even),
        cmocka_unit_test(integers_truncate_and_wrap),
        cmocka_unit_test(names_give_scalar_and_lanes),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
