#include "worker/timing.h"

#include <math.h>

#include "base/host.h"
#include "base/settings.h"
#include "worker/bulk.h"

enum { CLOCK_TRIES = 6, SAMPLE_TRIES = 4 };
static const double CLOCK_CHECK_NS = 10e6, LONGEST_CLOCK_CHECK_NS = 40e6, CACHE_WARM_UP_NS = 2e6;

static struct {
    bool is_checked;
    double event_ns, host_ns; /* of the last try, where none agreed; else 0 */
    double resolution_ns;
} event_clock;

static uint64_t common_divisor(uint64_t a, uint64_t b) {
    while (b) {
        uint64_t rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

/* Lengthens a launch until it takes 10 ms, which also wakes a GPU from its idle clocks. One agreement is
 * enough: a busy host only lengthens its own interval. Every duration is a multiple of a coarse timer's tick.
 */
static void check_clock(void) {
    uint64_t count = 16, tick_ns = 0;
    double wanted_ns = CLOCK_CHECK_NS;
    launch_event_ns(bulk_work(count), "the clock check");
    for (int tries = 0, launches = 0; tries < CLOCK_TRIES && launches < 64; launches++) {
        double start_ns = host_now_ns();
        event_clock.event_ns = launch_event_ns(bulk_work(count), "the clock check");
        event_clock.host_ns = host_now_ns() - start_ns;
        tick_ns =
            event_clock.event_ns > 0 ? common_divisor((uint64_t)event_clock.event_ns, tick_ns) : tick_ns;
        double ratio = event_clock.event_ns / event_clock.host_ns,
               slack = fmin((double)tick_ns / event_clock.host_ns, 0.1);
        if (event_clock.host_ns >= CLOCK_CHECK_NS && ratio >= 0.85 - slack && ratio <= 1.01 + slack) {
            event_clock.host_ns = 0;
            break;
        }
        if (event_clock.host_ns >= wanted_ns && ratio > 0.02 && wanted_ns < LONGEST_CLOCK_CHECK_NS)
            wanted_ns *= 2; /* in case the driver's own delay is long */
        tries += event_clock.host_ns >= CLOCK_CHECK_NS && count > 1024;
        double basis_ns = ratio > 0.02 && ratio < 1 ? fmax(event_clock.event_ns, event_clock.host_ns / 4)
                                                    : event_clock.host_ns;
        count = (uint64_t)((double)count * fmin(8, fmax(0.5, 1.2 * wanted_ns / basis_ns))) + 1;
    }
    event_clock.resolution_ns = fmax((double)session.device.timer_resolution_ns, fmin((double)tick_ns, 1e6));
    event_clock.is_checked = true;
}

void timing_require_clock(void) {
    if (!event_clock.is_checked)
        check_clock();
    session.reply.is_hopeless = event_clock.host_ns > 0;
    if (session.reply.is_hopeless)
        session_give_up(STATUS_BAD_TIMER,
                        "the driver's event clock is wrong: it gave %.0f ns for a launch that took %.1f ms "
                        "by the host's clock",
                        event_clock.event_ns, event_clock.host_ns / 1e6);
}

static Timing run_again(const Launcher *launcher, double *steps_ns) {
    stage_restore(launcher->stage);
    return launch_run(launcher, LAUNCH_AGAIN, steps_ns);
}

/* The mean of a batch. One that no tick fell into is doubled. */
static double take_sample(const Launcher *launcher, size_t *batch, double *steps_ns) {
    bool on_host = launcher->stage->plan->uses_host_clock;
    Timing timing = {0};
    for (int tries = 0; tries < SAMPLE_TRIES; tries++) {
        double total_ns = 0;
        size_t taken = 0;
        for (; taken < *batch; taken++) {
            timing = run_again(launcher, steps_ns);
            if (!on_host && !timing.is_plausible)
                break;
            total_ns += on_host ? timing.host_ns : timing.event_ns;
        }
        if (taken == *batch && total_ns > 0)
            return total_ns / (double)taken;
        *batch *= taken == *batch && *batch < 4096 ? 8 : 1;
    }
    session_give_up(STATUS_BAD_TIMER,
                    "the events gave %.0f ns for a launch that took %.0f ns by the host's clock",
                    timing.event_ns, timing.host_ns);
}

static Settings shares_by_label(const Routine *routine, const double *steps_ns) {
    Settings shares = {0};
    double total_ns = 0;
    for (size_t i = 0; i < routine->step_count; i++)
        total_ns += steps_ns[i];
    for (size_t i = 0; i < routine->step_count && total_ns > 0; i++) {
        Setting *share = (Setting *)settings_find(shares, routine->steps[i].label);
        if (!share) {
            share = ARENA_PUSH(&session.arena, shares.items, shares.count);
            *share = (Setting){routine->steps[i].label, "", 0, false};
        }
        share->number += steps_ns[i] / total_ns;
    }
    return routine->step_count > 1 ? shares : (Settings){0};
}

void timing_sample(const Launcher *launcher, Timing first) {
    Reply *reply = &session.reply;
    SamplingRule rule = session.request->sampling;
    bool on_host = launcher->stage->plan->uses_host_clock;
    if (!rule.most)
        return;
    /* The check has flushed the caches, which a short launch would feel. */
    if (!(first.event_ns > CACHE_WARM_UP_NS))
        first = run_again(launcher, NULL);
    reply->batch = sampling_batch(on_host ? first.host_ns : first.event_ns, first.host_ns,
                                  on_host ? 100 : event_clock.resolution_ns);
    reply->times_ns = ARENA_NEW(&session.arena, double, SAMPLING_MOST);
    double *steps_ns = ARENA_NEW(&session.arena, double, launcher->routine->step_count),
           start_ns = host_now_ns();
    while (!sampling_is_done(rule, reply->times_ns, reply->time_count, host_now_ns() - start_ns)) {
        double time_ns = take_sample(launcher, &reply->batch, steps_ns);
        reply->times_ns[reply->time_count++] = time_ns;
    }
    if (!on_host)
        reply->shares = shares_by_label(launcher->routine, steps_ns);
}
