/* Seeded property tests of the search. Effort is counted in calls of the constraints, never in seconds. */
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>

#include "search/config_pool.h"
#include "search/features.h"
#include "search/search.h"
#include "spaces.h"

#include <cmocka.h> /* last: it makes `fail` a macro */

static const Strategy strategies[] = {STRATEGY_AUTO, STRATEGY_EXHAUSTIVE, STRATEGY_RANDOM};

typedef struct TestSpace {
    Arena arena;
    Space space;
    bool (*rule)(const struct TestSpace *test, uint64_t index, const size_t *digits);
    double allowed_fraction;
    size_t calls;
} TestSpace;

static bool test_space_allows(void *context, uint64_t index) {
    TestSpace *test = context;
    size_t digits[SPACE_MOST_AXES];
    assert_true(index < space_size(&test->space));
    space_digits(&test->space, index, digits);
    test->calls++;
    return !test->rule || test->rule(test, index, digits);
}

static void build_test_space(TestSpace *test, uint64_t seed, size_t axis_count, size_t fewest, size_t most) {
    test->space = random_space(&test->arena, &(Rng){.seed = seed}, axis_count, fewest, most);
    test->space.allows = test_space_allows;
    test->space.context = test;
}

static double hash_to_fraction(uint64_t index, uint64_t salt) {
    return rng_fraction(&(Rng){.seed = salt, .draws = index});
}

static bool scattered(const TestSpace *test, uint64_t index, const size_t *digits) {
    (void)digits;
    return hash_to_fraction(index, 1) < test->allowed_fraction;
}

static size_t product_of(const TestSpace *test, const size_t *digits, bool from_the_end) {
    size_t product = 1;
    for (size_t axis = 0; axis < test->space.axis_count; axis++)
        product *= from_the_end ? test->space.axes[axis].count - digits[axis] : digits[axis] + 1;
    return product;
}

static bool near_the_start(const TestSpace *test, uint64_t index, const size_t *digits) {
    (void)index;
    return product_of(test, digits, false) <= 4;
}

static bool near_the_end(const TestSpace *test, uint64_t index, const size_t *digits) {
    (void)index;
    return product_of(test, digits, true) <= 4;
}

static bool all_equal(const TestSpace *test, uint64_t index, const size_t *digits) {
    (void)index;
    for (size_t axis = 1; axis < test->space.axis_count; axis++)
        if (digits[axis] != digits[0])
            return false;
    return digits[0] > 2;
}

typedef double TimeFunction(const Space *space, uint64_t index);

/* Returns every kind of time that a caller might report, including failures and extremes. */
static double erratic_time(const Space *space, uint64_t index) {
    (void)space;
    const double special[] = {NAN, NAN, 0, INFINITY, 1e300, 1e-300, 7, 7};
    size_t kind = (size_t)(16 * hash_to_fraction(index, 2));
    return kind < COUNT_OF(special) ? special[kind] : 1000 * hash_to_fraction(index, 3);
}

static double always_failing(const Space *space, uint64_t index) {
    (void)space, (void)index;
    return NAN;
}

static double constant_time(const Space *space, uint64_t index) {
    (void)space, (void)index;
    return 1000;
}

/* The time is least, at 1000, where every value is 5. The larger values of the first axis fail. */
static double bowl_time(const Space *space, uint64_t index) {
    size_t digits[SPACE_MOST_AXES] = {};
    space_digits(space, index, digits);
    double time_ns = 1000;
    for (size_t axis = 0; axis < space->axis_count; axis++)
        time_ns *= 1 + 0.3 * pow(log2(((double)digits[axis] + 1) / 5), 2);
    return digits[0] > 6 ? NAN : time_ns;
}

/* Runs a search to its end, checks the properties that every search has, and returns what it asked for. */
static IndexSet run_search(const Space *space, SearchRule rule, size_t batch, TimeFunction *time_of) {
    Search *search = search_open(space, rule);
    IndexSet asked = {};
    uint64_t indices[64];
    for (size_t count; (count = search_ask(search, indices, batch, batch)) > 0;) {
        assert_true(count <= batch);
        for (size_t i = 0; i < count; i++) {
            assert_true(space_allows(space, indices[i]));
            assert_true(index_set_add(&asked, indices[i]));
            search_tell(search, indices[i], time_of(space, indices[i]));
        }
        assert_true(search_progress(search) >= 0 && search_progress(search) <= 1);
    }
    assert_true(search_progress(search) == 1);
    assert_int_equal(search_ask(search, indices, batch, batch), 0);
    search_close(search);
    return asked;
}

static size_t count_asked(const Space *space, SearchRule rule, size_t batch, TimeFunction *time_of) {
    IndexSet asked = run_search(space, rule, batch, time_of);
    size_t count = asked.count;
    index_set_free(&asked);
    return count;
}

static void each_allowed_configuration_comes_once_until_the_limit(void **state) {
    (void)state;
    TimeFunction *const time_functions[] = {erratic_time, always_failing, constant_time, bowl_time};
    Rng rng = {.seed = 1};
    for (uint64_t trial = 0; trial < 240; trial++) {
        TestSpace test = {.rule = scattered, .allowed_fraction = 1.2 * rng_fraction(&rng)};
        build_test_space(&test, trial, (size_t)rng_below(&rng, 6), 1, 6);
        size_t allowed = 0;
        for (uint64_t index = 0; index < space_size(&test.space); index++)
            allowed += space_allows(&test.space, index);
        SearchRule rule = {strategies[trial % 3], trial, (size_t)rng_below(&rng, 10),
                           1 + (size_t)rng_below(&rng, 60)};
        bool is_exhaustive = rule.strategy == STRATEGY_EXHAUSTIVE || allowed < rule.most_evaluations ||
                             (rule.strategy == STRATEGY_AUTO && allowed <= rule.small_space);
        assert_int_equal(
            count_asked(&test.space, rule, 1 + (size_t)rng_below(&rng, 40), time_functions[trial % 4]),
            is_exhaustive ? allowed : rule.most_evaluations);
        arena_free(&test.arena);
    }
}

static void auto_sweeps_a_small_space_in_order(void **state) {
    (void)state;
    TestSpace test = {};
    build_test_space(&test, 0, 3, 4, 4);
    for (size_t small_space = 63; small_space <= 64; small_space++) {
        Search *search = search_open(&test.space, (SearchRule){STRATEGY_AUTO, 1, small_space, 10});
        assert_int_equal(search_strategy(search), small_space == 64 ? STRATEGY_EXHAUSTIVE : STRATEGY_AUTO);
        search_close(search);
    }
    IndexSet asked = run_search(&test.space, (SearchRule){STRATEGY_AUTO, 1, 64, 10}, 7, bowl_time);
    assert_int_equal(asked.count, 64);
    for (size_t i = 0; i < asked.count; i++)
        assert_int_equal(asked.items[i], i);
    index_set_free(&asked);
    arena_free(&test.arena);
}

static void what_was_told_is_never_asked(void **state) {
    (void)state;
    TestSpace test = {};
    build_test_space(&test, 0, 3, 4, 4);
    for (size_t i = 0; i < COUNT_OF(strategies); i++) {
        Search *search = search_open(&test.space, (SearchRule){strategies[i], 1, 0, 1000});
        for (uint64_t index = 0; index < 64; index += 2)
            search_tell(search, index, bowl_time(&test.space, index));
        size_t asked = 0;
        for (uint64_t index; search_ask(search, &index, 1, 1); asked++) {
            assert_int_equal(index % 2, 1);
            search_tell(search, index, bowl_time(&test.space, index));
        }
        assert_int_equal(asked, 32);
        search_close(search);
    }
    arena_free(&test.arena);
}

static void the_seed_decides_the_choices(void **state) {
    (void)state;
    TestSpace test = {};
    build_test_space(&test, 0, 5, 8, 8);
    const Strategy seeded[] = {STRATEGY_AUTO, STRATEGY_RANDOM};
    for (size_t at = 0; at < COUNT_OF(seeded); at++) {
        IndexSet runs[3];
        for (size_t i = 0; i < COUNT_OF(runs); i++)
            runs[i] = run_search(&test.space, (SearchRule){seeded[at], i / 2, 0, 30}, 4, bowl_time);
        assert_memory_equal(runs[0].items, runs[1].items, 30 * sizeof(uint64_t));
        assert_memory_not_equal(runs[0].items, runs[2].items, 30 * sizeof(uint64_t));
        for (size_t i = 0; i < COUNT_OF(runs); i++)
            index_set_free(&runs[i]);
    }
    arena_free(&test.arena);
}

/* The four spaces allow 64, 64, 7 and about 30,000 of their 10^9 configurations. */
static void a_vast_space_that_allows_few_starts_at_once(void **state) {
    (void)state;
    const TestSpace tests[] = {{.rule = near_the_start},
                               {.rule = near_the_end},
                               {.rule = all_equal},
                               {.rule = scattered, .allowed_fraction = 3e-5}};
    for (size_t i = 0; i < COUNT_OF(tests) * COUNT_OF(strategies); i++) {
        TestSpace test = tests[i / COUNT_OF(strategies)];
        build_test_space(&test, 0, 9, 10, 10);
        Search *search =
            search_open(&test.space, (SearchRule){strategies[i % COUNT_OF(strategies)], i, 200, 100});
        uint64_t indices[16];
        assert_true(search_ask(search, indices, 16, 16) > 0);
        assert_in_range(test.calls, 1, 250000);
        search_close(search);
        arena_free(&test.arena);
    }
}

static void auto_finds_all_of_a_small_corner_of_a_vast_space(void **state) {
    (void)state;
    TestSpace test = {.rule = near_the_end};
    build_test_space(&test, 0, 9, 10, 10);
    size_t allowed = 1 + 9 * 3 + 9 * 8 / 2; /* all ones; one 2, 3 or 4; two 2s */
    assert_int_equal(count_asked(&test.space, (SearchRule){STRATEGY_AUTO, 1, 200, 20}, 8, constant_time),
                     allowed);
    arena_free(&test.arena);
}

static void exhaustive_misses_nothing_behind_a_long_gap(void **state) {
    (void)state;
    TestSpace test = {.rule = near_the_end};
    build_test_space(&test, 0, 6, 8, 8);
    assert_int_equal(count_asked(&test.space, (SearchRule){STRATEGY_EXHAUSTIVE, 1, 0, 0}, 8, constant_time),
                     1 + 6 * 3 + 15);
    arena_free(&test.arena);
}

static void a_vast_space_that_allows_nothing_ends(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT_OF(strategies); i++) {
        TestSpace test = {.rule = scattered, .allowed_fraction = 0};
        build_test_space(&test, 0, 3, 2000, 2000);
        assert_int_equal(count_asked(&test.space, (SearchRule){strategies[i], 1, 200, 100}, 8, constant_time),
                         0);
        assert_in_range(test.calls, 1, CONFIG_POOL_MANY_TRIES + 2 * CONFIG_POOL_FEW_TRIES);
        arena_free(&test.arena);
    }
}

static void the_model_copes_with_many_axes_long_axes_and_long_runs(void **state) {
    (void)state;
    const size_t shapes[][3] = {
        {62, 2, 40}, {39, 3, 40}, {2, 5000, 40}, {4, 9, 400}}; /* axes, values, limit */
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        TestSpace test = {};
        build_test_space(&test, 0, shapes[i][0], shapes[i][1], shapes[i][1]);
        SearchRule rule = {STRATEGY_AUTO, i, 10, shapes[i][2]};
        assert_int_equal(count_asked(&test.space, rule, 16, erratic_time), shapes[i][2]);
        arena_free(&test.arena);
    }
}

static size_t count_seeds_near_optimum(const Space *space, Strategy strategy, size_t batch) {
    size_t count = 0;
    for (uint64_t seed = 0; seed < 10; seed++) {
        IndexSet asked = run_search(space, (SearchRule){strategy, seed, 0, 80}, batch, bowl_time);
        double best_ns = INFINITY;
        for (size_t i = 0; i < asked.count; i++)
            best_ns = fmin(best_ns, bowl_time(space, asked.items[i]));
        count += best_ns <= 1050;
        index_set_free(&asked);
    }
    return count;
}

static void auto_finds_an_optimum_that_random_search_misses(void **state) {
    (void)state;
    TestSpace test = {};
    build_test_space(&test, 0, 5, 12, 12);
    assert_in_range(count_seeds_near_optimum(&test.space, STRATEGY_RANDOM, 1), 0, 1);
    assert_in_range(count_seeds_near_optimum(&test.space, STRATEGY_AUTO, 1), 8, 10);
    assert_in_range(count_seeds_near_optimum(&test.space, STRATEGY_AUTO, 4), 8, 10);
    arena_free(&test.arena);
}

static void a_local_size_is_ordered_by_each_side_and_by_its_area(void **state) {
    (void)state;
    const Setting values[] = {{.text = "32x1", .number = NAN},
                              {.text = "auto", .number = NAN},
                              {.text = "8x24", .number = NAN},
                              {.text = "16x4", .number = NAN}};
    Space space = {.axes = &(Axis){.values = values, .count = COUNT_OF(values)}, .axis_count = 1};
    Arena arena = {};
    Features features = features_of_space(&arena, &space);
    const double expected[][5] = {{0, 1, 1, 0, 0}, {1, 1, 0.5, 0.5, 0.5}, {2, 1.0 / 3, 0, 1, 1}};
    assert_int_equal(features.count, 5); /* identity, roundness, x, y, area */
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        double point[5];
        features_of_config(&features, i, point);
        assert_memory_equal(point, expected[i], sizeof point);
    }
    arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_allowed_configuration_comes_once_until_the_limit),
        cmocka_unit_test(auto_sweeps_a_small_space_in_order),
        cmocka_unit_test(what_was_told_is_never_asked),
        cmocka_unit_test(the_seed_decides_the_choices),
        cmocka_unit_test(a_vast_space_that_allows_few_starts_at_once),
        cmocka_unit_test(auto_finds_all_of_a_small_corner_of_a_vast_space),
        cmocka_unit_test(exhaustive_misses_nothing_behind_a_long_gap),
        cmocka_unit_test(a_vast_space_that_allows_nothing_ends),
        cmocka_unit_test(the_model_copes_with_many_axes_long_axes_and_long_runs),
        cmocka_unit_test(auto_finds_an_optimum_that_random_search_misses),
        cmocka_unit_test(a_local_size_is_ordered_by_each_side_and_by_its_area),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
