/* Seeded property tests of how configurations are numbered and shuffled. */
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>

#include "search/index_set.h"
#include "spaces.h"

#include <cmocka.h> /* last: it makes `fail` a macro */

static void an_index_survives_digits_and_values(void **state) {
    (void)state;
    Rng rng = {.seed = 1};
    for (size_t trial = 0; trial < 500; trial++) {
        Arena arena = {};
        Space space = random_space(&arena, &rng, trial % 21, 1, 8);
        uint64_t index = trial % 5 ? rng_below(&rng, space_size(&space)) : space_size(&space) - 1;
        size_t digits[SPACE_MOST_AXES];
        space_digits(&space, index, digits);
        assert_int_equal(space_index(&space, digits), index);

        Setting values[SPACE_MOST_AXES];
        Settings config = {values, space.axis_count};
        uint64_t found = UINT64_MAX;
        space_values(&space, index, values);
        assert_true(space_find(&space, config, &found));
        assert_int_equal(found, index);
        if (space.axis_count) {
            assert_false(space_find(&space, (Settings){values, space.axis_count - 1}, &found));
            values[rng_below(&rng, space.axis_count)].text = "other";
            assert_false(space_find(&space, config, &found));
        }
        arena_free(&arena);
    }
}

static void the_last_axis_changes_fastest(void **state) {
    (void)state;
    Arena arena = {};
    Axis axes[] = {counting_axis(&arena, 0, 2), counting_axis(&arena, 1, 3), counting_axis(&arena, 2, 5)};
    Space space = {.axes = axes, .axis_count = COUNT_OF(axes)};
    assert_int_equal(space_size(&space), 30);
    assert_int_equal(space_index(&space, (size_t[]){1, 2, 3}), 15 + 10 + 3);
    arena_free(&arena);
}

static void a_shuffle_gives_each_number_once(void **state) {
    (void)state;
    for (uint64_t count = 1; count < 300; count++) {
        uint64_t range = count % 10 ? count : INT64_MAX - count;
        IndexSet seen = {};
        for (uint64_t position = 0; position < count; position++) {
            uint64_t number = rng_shuffled(count, range, position);
            assert_true(number < range);
            assert_false(index_set_has(&seen, number));
            assert_true(index_set_add(&seen, number));
            assert_false(index_set_add(&seen, number));
            assert_int_equal(seen.items[position], number);
        }
        index_set_free(&seen);
    }
}

static void a_shuffle_starts_anywhere_equally_often(void **state) {
    (void)state;
    size_t starts[24] = {};
    Rng rng = {.seed = 2};
    for (size_t trial = 0; trial < 1000 * COUNT_OF(starts); trial++)
        starts[rng_shuffled(rng_bits(&rng), COUNT_OF(starts), 0)]++;
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        assert_in_range(starts[i], 870, 1130); /* four standard deviations */
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_index_survives_digits_and_values),
        cmocka_unit_test(the_last_axis_changes_fastest),
        cmocka_unit_test(a_shuffle_gives_each_number_once),
        cmocka_unit_test(a_shuffle_starts_anywhere_equally_often),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
