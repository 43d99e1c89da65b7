/* The regression rule on seeded histories of 500 series. Prints its error rates and holds them to the
 * targets. Nothing is measured again and no source change gives a hint, as with imported history. */
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#include "dice.h"
#include "stats/device_detector.h"

#include <cmocka.h> /* last: it makes `fail` a macro */

enum { SERIES = 500, HISTORIES = 50, QUIET_NIGHTS = 120, TRIALS = 200, SLOWED = 10, FIRST_SLOW_NIGHT = 30 };

typedef struct {
    const char *name;
    double least_noise, most_noise; /* a standard deviation; each series draws its own */
    double freedom;                 /* of Student's distribution; 0: the normal one */
    double spike_share;             /* of all measurements: 5 to 30% slower */
    double most_alarms, least_in_3, least_in_6, least_at_once; /* percentages: the row of docs/nightly.md */
} World;

static const World worlds[] = {
    {"0.5-2%, Student tails", 0.005, 0.02, 3, 0, 0.34, 98.5, 100, 100},
    {"0.5-2%, 1% spikes", 0.005, 0.02, 0, 0.01, 0.27, 98.3, 100, 100},
    {"2%, Student tails", 0.02, 0.02, 3, 0, 1.29, 95.8, 99.9, 100},
    {"2%, 1% spikes", 0.02, 0.02, 0, 0.01, 0.18, 90.8, 100, 100},
    {"3%, normal", 0.03, 0.03, 0, 0, 0.05, 45.2, 89.4, 100},
    {"3%, Student tails", 0.03, 0.03, 3, 0, 2.89, 82.5, 98.7, 99.9},
    {"3%, 1% spikes", 0.03, 0.03, 0, 0.01, 0.25, 39.9, 86.1, 100},
};

typedef struct {
    const World *world;
    TestDice dice;
    Arena arena;
    DeviceDetector watch;
    double noises[SERIES];
    int night;
} Lab;

static void lab_start(Lab *lab, const World *world, uint64_t seed) {
    *lab =
        (Lab){.world = world, .dice = {(seed + 5000) * 0x9E3779B97F4A7C15U}, .watch = {.arena = &lab->arena}};
    for (size_t i = 0; i < SERIES; i++) {
        device_detector_add_series(&lab->watch, (int64_t)i);
        lab->noises[i] = dice_between(&lab->dice, world->least_noise, world->most_noise);
    }
}

/* One night in 20 has a noisy neighbour. Half of those slow the whole device by 5 to 30%, each series a
 * little differently; the others slow three series in ten, by 5 to 30% each. */
static void lab_night(Lab *lab, size_t first_slowed, double slowdown) {
    TestDice *dice = &lab->dice;
    double neighbour = dice_between(dice, 0, 1), load = dice_between(dice, 0.05, 0.3);
    double spike_share = neighbour > 0.975 ? 0.3 : lab->world->spike_share, freedom = lab->world->freedom;
    for (size_t i = 0; i < SERIES; i++) {
        double draw = freedom > 0 ? dice_student(dice, freedom) * sqrt(1 - 2 / freedom) : dice_normal(dice);
        double factor = exp(lab->noises[i] * draw);
        if (neighbour < 0.025)
            factor *= 1 + load * dice_between(dice, 0.75, 1.25);
        if (dice_between(dice, 0, 1) < spike_share)
            factor *= dice_between(dice, 1.05, 1.3);
        lab->watch.series[i].time_ns = 1e6 * factor * (i - first_slowed < SLOWED ? slowdown : 1);
    }
    device_detector_add_night(&lab->watch, lab->night, lab->night, false);
    lab->night++;
}

static bool is_slower(const Lab *lab, size_t series) {
    return device_detector_verdict(&lab->watch, series).state == SHIFT_SLOWER;
}

static double false_alarms(const World *world) {
    static Lab lab;
    int alarms = 0;
    for (uint64_t seed = 1; seed <= HISTORIES; seed++) {
        lab_start(&lab, world, seed);
        while (lab.night < QUIET_NIGHTS) {
            lab_night(&lab, 0, 1);
            bool fails = is_slower(&lab, WHOLE_DEVICE);
            for (size_t i = 0; i < SERIES; i++)
                fails |= is_slower(&lab, i);
            alarms += fails;
        }
        arena_free(&lab.arena);
    }
    return (double)alarms / (HISTORIES * (QUIET_NIGHTS - 1));
}

/* The share of slowed series that fail within `nights`. Each history serves ten trials, on other series. */
static double caught(const World *world, double slowdown, int nights) {
    static Lab lab;
    int count = 0;
    for (size_t trial = 0; trial < TRIALS; trial++) {
        if (trial % 10 == 0)
            for (lab_start(&lab, world, 1000 + trial); lab.night < FIRST_SLOW_NIGHT;)
                lab_night(&lab, 0, 1);
        bool failed[SLOWED] = {};
        for (int night = 0; night < nights; night++) {
            lab_night(&lab, trial % 10 * SLOWED, slowdown);
            for (size_t i = 0; i < SLOWED; i++)
                failed[i] |= is_slower(&lab, trial % 10 * SLOWED + i);
        }
        for (size_t i = 0; i < SLOWED; i++)
            count += failed[i];
        if (trial % 10 == 9)
            arena_free(&lab.arena);
    }
    return (double)count / (TRIALS * SLOWED);
}

static void meets_the_targets(void **state) {
    (void)state;
    int missed = 0;
    printf("%-24s %13s %16s %16s %14s\n", "noise", "false alarms", "10% in 3 nights", "10% in 6 nights",
           "2x in 1 night");
    for (const World *world = worlds; world < worlds + COUNT_OF(worlds); world++) {
        double alarms = false_alarms(world), small = caught(world, 1.1, 3), large = caught(world, 2, 1);
        double later = caught(world, 1.1, 6), rounding = 0.06;
        printf("%-24s %12.2f%% %15.1f%% %15.1f%% %13.1f%%\n", world->name, 100 * alarms, 100 * small,
               100 * later, 100 * large);
        missed += 100 * alarms > world->most_alarms + rounding / 10 ||
                  100 * small < world->least_in_3 - rounding || 100 * later < world->least_in_6 - rounding ||
                  100 * large < world->least_at_once - rounding;
    }
    assert_int_equal(missed, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(meets_the_targets)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
