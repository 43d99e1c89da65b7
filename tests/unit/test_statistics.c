/* Seeded property tests: every 95% interval holds the truth about 95 times in 100. */
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>

#include "stats/median.h"
#include "stats/series_detector.h"
#include "stats/student_t.h"
#include "stats/summary.h"
#include "stats/time_ratio.h"
#include "test_rng.h"

#include <cmocka.h> /* last: it makes `fail` a macro */

static constexpr int TRIALS = 2000;
static constexpr size_t MOST_VALUES = 200;

/* Each of these distributions has the median 1000. */
static double log_normal(TestRng *rng) {
    return 1000 * exp(0.03 * test_rng_normal(rng));
}

static double heavy_tailed(TestRng *rng) {
    return 1000 * exp(0.03 * test_rng_student(rng, 2));
}

static double skewed(TestRng *rng) {
    return 1000 - 50 * log(2) - 50 * log(test_rng_between(rng, 0, 1));
}

static double coarse(TestRng *rng) {
    return 25 * round(log_normal(rng) / 25);
}

static Times draw_times(TestRng *rng, double (*distribution)(TestRng *), double *values, size_t count) {
    for (size_t i = 0; i < count; i++)
        values[i] = distribution(rng);
    return (Times){values, count};
}

static void assert_fraction_of_trials(int count, double least, double most) {
    assert_in_range(count, (uintmax_t)(least * TRIALS), (uintmax_t)(most * TRIALS));
}

static void the_interval_of_the_median_covers_it(void **state) {
    (void)state;
    double (*const distributions[])(TestRng *) = {log_normal, heavy_tailed, skewed, coarse};
    const size_t counts[] = {2, 3, 5, 6, 9, 17, 50, MOST_VALUES};
    TestRng rng = {1};
    for (size_t distribution = 0; distribution < sizeof distributions / sizeof *distributions;
         distribution++) {
        for (size_t i = distributions[distribution] == coarse ? 3 : 0; i < sizeof counts / sizeof *counts;
             i++) {
            int covered = 0;
            for (int trial = 0; trial < TRIALS; trial++) {
                double values[MOST_VALUES];
                Summary summary = summary_of(
                    draw_times(&rng, distributions[distribution], values, counts[i]).times_ns, counts[i]);
                assert_true(summary.low_ns <= summary.median_ns && summary.median_ns <= summary.high_ns);
                covered += summary.low_ns <= 1000 && 1000 <= summary.high_ns;
            }
            assert_fraction_of_trials(covered, 0.93, distributions[distribution] == coarse ? 1 : 0.995);
        }
    }
}

static void one_sample_has_no_interval(void **state) {
    (void)state;
    Summary summary = summary_of((double[]){7}, 1);
    assert_true(summary.median_ns == 7 && isnan(summary.low_ns) && isnan(summary.high_ns));
}

static void selection_agrees_with_sorting(void **state) {
    (void)state;
    TestRng rng = {2};
    for (size_t trial = 0; trial < TRIALS; trial++) {
        double values[MOST_VALUES];
        size_t count = draw_times(&rng, trial % 2 ? coarse : log_normal, values, 1 + trial % 61).count,
               rank = trial % count;
        double median = median_of(values, count), ranked = value_of_rank(values, count, rank);
        summary_of(values, count); /* which sorts them */
        assert_true(median == (values[(count - 1) / 2] + values[count / 2]) / 2 && ranked == values[rank]);
    }
}

static void the_critical_value_has_a_p_value_of_five_percent(void **state) {
    (void)state;
    for (int freedom = 1; freedom < 300; freedom++)
        assert_true(fabs(t_p_value(t_critical(freedom), freedom) - 0.05) < 0.001);
}

static void ratios_cover_the_truth(void **state) {
    (void)state;
    TestRng rng = {3};
    for (size_t count = 3; count <= 24; count *= 2) {
        int by_workers = 0, by_runs = 0, by_rounds = 0;
        for (int trial = 0; trial < TRIALS; trial++) {
            double a[MOST_VALUES], b[MOST_VALUES];
            Times first = draw_times(&rng, log_normal, a, count),
                  second = draw_times(&rng, log_normal, b, count);
            TimeRatio rounds = time_ratio_of_rounds(first, second);
            TimeRatio workers = time_ratio_of(median_of(b, count) / median_of(a, count),
                                              uncertainty_of_workers(first), uncertainty_of_workers(second));
            first = draw_times(&rng, log_normal, a, count);
            second = draw_times(&rng, log_normal, b, count);
            double ratio = b[0] / a[0];
            TimeRatio runs = time_ratio_of(ratio, uncertainty_of_runs(first), uncertainty_of_runs(second));
            by_rounds += rounds.low <= 1 && 1 <= rounds.high;
            by_workers += workers.low <= 1 && 1 <= workers.high;
            by_runs += runs.low <= 1 && 1 <= runs.high;
        }
        assert_fraction_of_trials(by_rounds, 0.93, 0.97);
        assert_fraction_of_trials(by_workers, 0.93, 0.99);
        assert_fraction_of_trials(by_runs, 0.93, 1);
    }
}

static const double no_device_shifts[DETECTOR_VERDICT_NIGHTS];

/* Adds nights from `first` up to `end`, which are `factor` times slower than usual. */
static ShiftVerdict add_nights(SeriesDetector *detector, TestRng *rng, SeriesNight first, int end,
                               double factor) {
    for (SeriesNight night = first; night.night < end; night.night++) {
        night.log_ns = night.own_log_ns = log(factor) + 0.02 * test_rng_normal(rng);
        series_detector_add(detector, &night, no_device_shifts);
        night =
            (SeriesNight){.night = night.night, .time_window = night.time_window + (first.time_window >= 0)};
    }
    return series_detector_verdict(detector);
}

static void a_regression_covers_its_size(void **state) {
    (void)state;
    TestRng rng = {4};
    int covered = 0, dated = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        SeriesDetector detector = {};
        add_nights(&detector, &rng, (SeriesNight){}, 30, 1);
        ShiftVerdict verdict =
            add_nights(&detector, &rng, (SeriesNight){.night = 30, .time_window = 30}, 34 + trial % 20, 1.2);
        assert_int_equal(verdict.state, SHIFT_SLOWER);
        covered += verdict.low <= 1.2 && 1.2 <= verdict.high;
        dated += verdict.since == 30;
    }
    assert_fraction_of_trials(covered, 0.93, 0.99);
    assert_fraction_of_trials(dated, 0.99, 1);
}

static void one_time_window_counts_as_one_night_unless_something_changed(void **state) {
    (void)state;
    TestRng rng = {5};
    SeriesDetector stable = {};
    add_nights(&stable, &rng, (SeriesNight){}, 30, 1);
    SeriesNight same = {.night = 30, .time_window = -1}, edited = same;
    edited.changed_series_count = 1;
    SeriesDetector detector = stable;
    assert_int_equal(add_nights(&detector, &rng, same, 50, 1.3).state, SHIFT_SUSPECT);
    detector = stable;
    assert_int_equal(add_nights(&detector, &rng, edited, 33, 1.3).state, SHIFT_SLOWER);
    detector = stable;
    assert_int_equal(add_nights(&detector, &rng, edited, 31, 1.3).state, SHIFT_SUSPECT);
    detector = stable;
    edited.is_confirmed = true;
    assert_int_equal(add_nights(&detector, &rng, edited, 31, 1.3).state, SHIFT_SLOWER);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_interval_of_the_median_covers_it),
        cmocka_unit_test(one_sample_has_no_interval),
        cmocka_unit_test(selection_agrees_with_sorting),
        cmocka_unit_test(the_critical_value_has_a_p_value_of_five_percent),
        cmocka_unit_test(ratios_cover_the_truth),
        cmocka_unit_test(a_regression_covers_its_size),
        cmocka_unit_test(one_time_window_counts_as_one_night_unless_something_changed),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
