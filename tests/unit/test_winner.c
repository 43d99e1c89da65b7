/* The rule for winners and ties. */
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>

#include "base/memory.h"
#include "stats/winner.h"

#include <cmocka.h> /* last: it makes `fail` a macro */

static constexpr size_t MOST_TRIALS = 6;

static TrialRecord timed(const char *config, double median_ns, double low_ns, double high_ns) {
    return (TrialRecord){.config = config,
                         .local_size = "auto",
                         .median_ns = median_ns,
                         .ci_low_ns = low_ns,
                         .ci_high_ns = high_ns};
}

static TrialRecord without_interval(const char *config, double median_ns) {
    return timed(config, median_ns, NAN, NAN);
}

static TrialRecord failed(const char *config, Status status) {
    TrialRecord trial = without_interval(config, NAN);
    trial.status = status;
    return trial;
}

static TrialRecord published(const char *config, double rate) {
    TrialRecord trial = without_interval(config, NAN);
    trial.published_rate = rate;
    return trial;
}

/* Every trial starts with both marks set, so that a stale mark would show. */
static void assert_marks_in_order(TrialRecord *trials, TrialRecord *const *order, size_t count,
                                  const char *expected) {
    for (size_t i = 0; i < count; i++)
        trials[i].is_best = trials[i].is_tie = true;
    const TrialRecord *winner = winner_mark(order, count), *marked = nullptr;
    char marks[MOST_TRIALS + 1] = {};
    for (size_t i = 0; i < count; i++) {
        marks[i] = "-TW?"[2 * trials[i].is_best + trials[i].is_tie];
        marked = trials[i].is_best ? &trials[i] : marked;
    }
    assert_string_equal(marks, expected);
    assert_ptr_equal(winner, marked);
}

/* Checks the marks in every order of the rows. `expected` has a letter for each trial: W for the winner, T
 * for a tie, and - for neither. */
static void assert_marks(TrialRecord *trials, size_t count, const char *expected) {
    assert_in_range(count, 1, MOST_TRIALS);
    size_t permutations = 1;
    for (size_t i = 2; i <= count; i++)
        permutations *= i;
    for (size_t permutation = 0; permutation < permutations; permutation++) {
        TrialRecord *order[MOST_TRIALS] = {};
        for (size_t i = 0, digits = permutation; i < count; digits /= ++i) {
            size_t position = digits % (i + 1);
            order[i] = order[position];
            order[position] = &trials[i];
        }
        assert_marks_in_order(trials, order, count, expected);
    }
}

#define ASSERT_MARKS(expected, ...) assert_marks((TrialRecord[]){__VA_ARGS__}, sizeof(expected) - 1, expected)

static void the_lowest_median_wins(void **) {
    ASSERT_MARKS("W", timed("a", 100, 99, 101));
    ASSERT_MARKS("-W-", timed("a", 200, 199, 201), timed("b", 100, 99, 101), timed("c", 150, 149, 151));
    /* A lower end of the interval does not win. */
    ASSERT_MARKS("TW", timed("a", 101, 50, 150), timed("b", 100, 99, 102));
}

static void a_tie_overlaps_the_winner_and_not_just_another_tie(void **) {
    ASSERT_MARKS("WT-", timed("a", 100, 98, 102), timed("b", 104, 101, 107), timed("c", 108, 106, 110));
}

static void intervals_that_touch_are_tied(void **) {
    ASSERT_MARKS("WT-", timed("a", 100, 98, 102), timed("b", 104, 102, 106),
                 timed("c", 104, nextafter(102, 103), 106));
    ASSERT_MARKS("WT", timed("a", 100, 100, 100), timed("b", 100, 100, 100));
}

static void equal_times_are_ordered_by_configuration_then_local_size(void **) {
    ASSERT_MARKS("TWT", timed("b", 100, 99, 101), timed("a", 100, 90, 110), timed("c", 100, 100, 100));
    TrialRecord trials[] = {timed("a", 100, 99, 101), timed("a", 100, 99, 101), timed("b", 100, 99, 101)};
    trials[0].local_size = "64";
    trials[1].local_size = "32";
    trials[2].local_size = "16";
    assert_marks(trials, COUNT_OF(trials), "TWT");
}

static void a_missing_interval_can_win_but_never_ties(void **) {
    ASSERT_MARKS("W-", without_interval("a", 100), timed("b", 101, 50, 150));
    ASSERT_MARKS("W-T", timed("a", 100, 50, 150), without_interval("b", 101), timed("c", 102, 101, 103));
    ASSERT_MARKS("W-", without_interval("a", 100), without_interval("b", 100));
}

static void a_failed_trial_neither_wins_nor_ties(void **) {
    for (Status status = 0; status < STATUS_COUNT; status++)
        if (!status_has_time(status))
            ASSERT_MARKS("-W", failed("a", status), timed("b", 100, 99, 101));
}

static void an_interval_without_a_time_is_no_tie(void **) {
    ASSERT_MARKS("--W", timed("a", NAN, 0, 0), timed("b", 0, 0, 0), timed("c", 100, 99, 101));
}

static void the_highest_published_rate_wins_without_ties(void **) {
    ASSERT_MARKS("-W--", published("a", 10), published("b", 30), published("c", 20),
                 failed("d", STATUS_WRONG));
    ASSERT_MARKS("-W", published("b", 30), published("a", 30));
}

static void any_time_beats_a_published_rate(void **) {
    ASSERT_MARKS("-W", published("a", 1e12), timed("b", 1e12, 1, 2e12));
    TrialRecord trials[] = {without_interval("a", 200), without_interval("b", 100)};
    trials[0].published_rate = 50;
    trials[1].published_rate = 5;
    assert_marks(trials, COUNT_OF(trials), "-W");
}

static void without_any_figure_nothing_wins(void **) {
    assert_null(winner_mark(nullptr, 0));
    ASSERT_MARKS("------", failed("a", STATUS_CRASHED), without_interval("b", 0), without_interval("c", -1),
                 published("d", 0), published("e", -1), published("f", NAN));
}

static void beating_is_a_strict_total_order(void **) {
    const TrialRecord best_first[] = {
        without_interval("z", 1), timed("a", 2, 1, 3), without_interval("b", 2),   published("z", 9),
        published("a", 8),        published("b", 8),   failed("a", STATUS_TIMEOUT)};
    size_t count = COUNT_OF(best_first);
    for (size_t i = 0; i < count; i++) {
        assert_int_equal(winner_beats(&best_first[i], nullptr), i + 1 < count);
        for (size_t j = 0; j < count; j++)
            assert_int_equal(winner_beats(&best_first[i], &best_first[j]), i < j);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_lowest_median_wins),
        cmocka_unit_test(a_tie_overlaps_the_winner_and_not_just_another_tie),
        cmocka_unit_test(intervals_that_touch_are_tied),
        cmocka_unit_test(equal_times_are_ordered_by_configuration_then_local_size),
        cmocka_unit_test(a_missing_interval_can_win_but_never_ties),
        cmocka_unit_test(a_failed_trial_neither_wins_nor_ties),
        cmocka_unit_test(an_interval_without_a_time_is_no_tie),
        cmocka_unit_test(the_highest_published_rate_wins_without_ties),
        cmocka_unit_test(any_time_beats_a_published_rate),
        cmocka_unit_test(without_any_figure_nothing_wins),
        cmocka_unit_test(beating_is_a_strict_total_order),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
