/* The regression rule on seeded histories of 500 series. Prints its error rates and holds them to the
 * targets. Nothing is measured again and no source change gives a hint, as with imported history. */
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#include "stats/device_detector.h"
#include "test_rng.h"

#include <cmocka.h> /* last: it makes `fail` a macro */

static constexpr int SERIES = 500;
static constexpr int HISTORIES = 50;
static constexpr int QUIET_NIGHTS = 120;
static constexpr int TRIALS = 200;
static constexpr int SLOWED = 10;
static constexpr int FIRST_SLOW_NIGHT = 30;

typedef struct {
    const char *name;
    double least_noise, most_noise; /* Each series draws its standard deviation from this range. */
    double freedom;                 /* The degrees of freedom of Student's t; 0 for normal noise. */
    double spike_share;             /* The share of measurements that are 5 to 30% slower. */
    double most_alarms, least_in_3, least_in_6, least_at_once; /* The percentages in docs/nightly.md. */
} NoiseModel;

static const NoiseModel models[] = {
    {"0.5-2%, Student tails", 0.005, 0.02, 3, 0, 0.34, 98.5, 100, 100},
    {"0.5-2%, 1% spikes", 0.005, 0.02, 0, 0.01, 0.27, 98.3, 100, 100},
    {"2%, Student tails", 0.02, 0.02, 3, 0, 1.29, 95.8, 99.9, 100},
    {"2%, 1% spikes", 0.02, 0.02, 0, 0.01, 0.18, 90.8, 100, 100},
    {"3%, normal", 0.03, 0.03, 0, 0, 0.05, 45.2, 89.4, 100},
    {"3%, Student tails", 0.03, 0.03, 3, 0, 2.89, 82.5, 98.7, 99.9},
    {"3%, 1% spikes", 0.03, 0.03, 0, 0.01, 0.25, 39.9, 86.1, 100},
};

typedef struct {
    const NoiseModel *model;
    TestRng rng;
    Arena arena;
    DeviceDetector detector;
    double noises[SERIES];
    int night;
} Simulation;

static void start_history(Simulation *simulation, const NoiseModel *model, uint64_t seed) {
    *simulation = (Simulation){.model = model,
                               .rng = {(seed + 5000) * 0x9E3779B97F4A7C15U},
                               .detector = {.arena = &simulation->arena}};
    for (size_t i = 0; i < SERIES; i++) {
        device_detector_add_series(&simulation->detector, (int64_t)i);
        simulation->noises[i] = test_rng_between(&simulation->rng, model->least_noise, model->most_noise);
    }
}

/* One night in 20 has a noisy neighbour. Half of those slow the whole device by 5 to 30%, each series a
 * little differently; the others slow three series in ten, by 5 to 30% each. */
static void simulate_night(Simulation *simulation, size_t first_slowed, double slowdown) {
    TestRng *rng = &simulation->rng;
    double neighbour = test_rng_between(rng, 0, 1), load = test_rng_between(rng, 0.05, 0.3);
    double spike_share = neighbour > 0.975 ? 0.3 : simulation->model->spike_share,
           freedom = simulation->model->freedom;
    for (size_t i = 0; i < SERIES; i++) {
        double draw =
            freedom > 0 ? test_rng_student(rng, freedom) * sqrt(1 - 2 / freedom) : test_rng_normal(rng);
        double factor = exp(simulation->noises[i] * draw);
        if (neighbour < 0.025)
            factor *= 1 + load * test_rng_between(rng, 0.75, 1.25);
        if (test_rng_between(rng, 0, 1) < spike_share)
            factor *= test_rng_between(rng, 1.05, 1.3);
        simulation->detector.series[i].time_ns = 1e6 * factor * (i - first_slowed < SLOWED ? slowdown : 1);
    }
    device_detector_add_night(&simulation->detector, simulation->night, simulation->night, false);
    simulation->night++;
}

static bool is_slower(const Simulation *simulation, size_t series) {
    return device_detector_verdict(&simulation->detector, series).state == SHIFT_SLOWER;
}

static double false_alarm_rate(const NoiseModel *model) {
    static Simulation simulation;
    int alarms = 0;
    for (uint64_t seed = 1; seed <= HISTORIES; seed++) {
        start_history(&simulation, model, seed);
        while (simulation.night < QUIET_NIGHTS) {
            simulate_night(&simulation, 0, 1);
            bool fails = is_slower(&simulation, WHOLE_DEVICE);
            for (size_t i = 0; i < SERIES; i++)
                fails |= is_slower(&simulation, i);
            alarms += fails;
        }
        arena_free(&simulation.arena);
    }
    return (double)alarms / (HISTORIES * (QUIET_NIGHTS - 1));
}

/* Returns the share of slowed series that fail within `nights`. Each history serves ten trials, each on
 * different series. */
static double detection_rate(const NoiseModel *model, double slowdown, int nights) {
    static Simulation simulation;
    int count = 0;
    for (size_t trial = 0; trial < TRIALS; trial++) {
        if (trial % 10 == 0)
            for (start_history(&simulation, model, 1000 + trial); simulation.night < FIRST_SLOW_NIGHT;)
                simulate_night(&simulation, 0, 1);
        bool failed[SLOWED] = {};
        for (int night = 0; night < nights; night++) {
            simulate_night(&simulation, trial % 10 * SLOWED, slowdown);
            for (size_t i = 0; i < SLOWED; i++)
                failed[i] |= is_slower(&simulation, trial % 10 * SLOWED + i);
        }
        for (size_t i = 0; i < SLOWED; i++)
            count += failed[i];
        if (trial % 10 == 9)
            arena_free(&simulation.arena);
    }
    return (double)count / (TRIALS * SLOWED);
}

static void meets_the_targets(void **state) {
    (void)state;
    int missed = 0;
    printf("%-24s %13s %16s %16s %14s\n", "noise", "false alarms", "10% in 3 nights", "10% in 6 nights",
           "2x in 1 night");
    for (const NoiseModel *model = models; model < models + COUNT_OF(models); model++) {
        double alarms = false_alarm_rate(model), small = detection_rate(model, 1.1, 3),
               large = detection_rate(model, 2, 1);
        double later = detection_rate(model, 1.1, 6), rounding = 0.06;
        printf("%-24s %12.2f%% %15.1f%% %15.1f%% %13.1f%%\n", model->name, 100 * alarms, 100 * small,
               100 * later, 100 * large);
        missed += 100 * alarms > model->most_alarms + rounding / 10 ||
                  100 * small < model->least_in_3 - rounding || 100 * later < model->least_in_6 - rounding ||
                  100 * large < model->least_at_once - rounding;
    }
    assert_int_equal(missed, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(meets_the_targets)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
