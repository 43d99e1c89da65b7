#include "worker/timing.h"

#include <math.h>

#include "base/host.h"
#include "model/metrics.h"
#include "model/settings.h"
#include "worker/cooling.h"
#include "worker/device_ops.h"
#include "worker/event.h"

static constexpr int CLOCK_TRIES = 24;
static constexpr int SAMPLE_TRIES = 4;
static constexpr int THROTTLED_TRIES = 3;
static constexpr int FEWEST_TICKS = 16;
static constexpr int SMALL_BATCH = 256;
static constexpr int LARGEST_BATCH = 32768;
static constexpr double CLOCK_CHECK_NS = 10e6;
static constexpr double LONGEST_CLOCK_CHECK_NS = 40e6;
static constexpr double CACHE_WARM_UP_NS = 2e6;
static constexpr double LONGEST_BATCH_NS = 250e6;
static constexpr double COARSE_TICK_NS = 2e4;

static struct {
    bool is_checked;
    double event_ns, host_ns; /* of the last try if the check failed; host_ns is 0 if it passed */
} event_clock;

/* Compares the event clock with the host's on a launch that is lengthened to 10 ms, which also wakes a GPU
 * from its idle clocks. A busy host can only lengthen the host's interval, so one agreement is enough, unless
 * the event clock was seen to run fast. */
static void check_clock(void) {
    uint64_t count = 16;
    double wanted_ns = CLOCK_CHECK_NS;
    int agreements_due = 1;
    event_duration_ns(device_ops_enqueue_work(count), "the clock check");
    for (int tries = 0, launches = 0; tries < CLOCK_TRIES && launches < 64; launches++) {
        double start_ns = host_now_ns();
        event_clock.event_ns = event_duration_ns(device_ops_enqueue_work(count), "the clock check");
        event_clock.host_ns = host_now_ns() - start_ns;
        double ratio = event_clock.event_ns / event_clock.host_ns,
               slack = fmin(event_tick_ns() / event_clock.host_ns, 0.1);
        if (event_clock.event_ns > 1.5 * event_clock.host_ns + 2 * event_tick_ns())
            agreements_due = 3;
        if (event_clock.host_ns >= CLOCK_CHECK_NS && ratio >= 0.85 - slack && ratio <= 1.01 + slack &&
            !--agreements_due) {
            event_clock.host_ns = 0;
            break;
        }
        if (event_clock.host_ns >= wanted_ns && ratio > 0.02 && wanted_ns < LONGEST_CLOCK_CHECK_NS)
            wanted_ns *= 2;                          /* in case the driver adds a long delay */
        bool may_be_busy = ratio > 0.1 && ratio < 1; /* a busy host could explain this ratio */
        if (event_clock.host_ns >= CLOCK_CHECK_NS && count > 1024)
            tries += may_be_busy ? 1 : 4;
        double basis_ns = ratio > 0.02 && ratio < 1 ? fmax(event_clock.event_ns, event_clock.host_ns / 4)
                                                    : event_clock.host_ns;
        count = (uint64_t)fmin(0x1p52, (double)count * fmin(8, fmax(0.5, 1.2 * wanted_ns / basis_ns))) + 1;
    }
    event_clock.is_checked = true;
}

void timing_require_clock(void) {
    if (!event_clock.is_checked)
        check_clock();
    session.reply.is_device_unusable = event_clock.host_ns > 0;
    if (session.reply.is_device_unusable && isnan(event_clock.event_ns))
        session_abort(
            STATUS_BAD_TIMER,
            "the driver's event clock is wrong: it gave no time for a launch, or an end before its start");
    if (session.reply.is_device_unusable)
        session_abort(STATUS_BAD_TIMER,
                      "the driver's event clock is wrong: it gave %.0f ns for a launch that took %.1f ms "
                      "by the host's clock",
                      event_clock.event_ns, event_clock.host_ns / 1e6);
}

static Timing run_again(const Launcher *launcher, double *steps_ns) {
    buffer_set_restore(launcher->buffers);
    return launch_run(launcher, LAUNCH_AGAIN, steps_ns);
}

/* Returns the mean time of a batch of launches. If the batch spans too few ticks of the timer, `*batch` grows
 * and the sample is taken again. */
static double take_sample(const Launcher *launcher, size_t *batch, double *steps_ns) {
    bool on_host = launcher->buffers->plan->uses_host_clock;
    Timing timing = {};
    for (int tries = 0; tries < SAMPLE_TRIES;) {
        double total_ns = 0, least_ns = on_host ? 1 : fmax(1, FEWEST_TICKS * event_tick_ns());
        double end_ns = host_now_ns() + LONGEST_BATCH_NS;
        size_t taken = 0;
        for (; taken < *batch; taken++) {
            timing = run_again(launcher, steps_ns);
            if (!on_host && !timing.is_plausible)
                break;
            total_ns += on_host ? timing.host_ns : timing.event_ns;
        }
        if (taken < *batch)
            tries++;
        else if (total_ns >= least_ns)
            return total_ns / (double)taken;
        else if (*batch < SMALL_BATCH || (*batch < LARGEST_BATCH && host_now_ns() < end_ns))
            *batch = (size_t)fmin(LARGEST_BATCH, (double)*batch * fmin(8, 2 * least_ns / fmax(total_ns, 1)));
        else
            session_abort(
                STATUS_BAD_TIMER,
                "the timer, with a tick of %.0f ns, is too coarse for this launch: it gave %.0f ns for "
                "%zu of them. Try a larger size",
                event_tick_ns(), total_ns, taken);
    }
    if (isnan(timing.event_ns))
        session_abort(STATUS_BAD_TIMER, "an event gave no time, or an end before its start");
    session_abort(STATUS_BAD_TIMER,
                  "the events gave %.0f ns for a launch that took %.0f ns by the host's clock",
                  timing.event_ns, timing.host_ns);
}

static Settings shares_by_label(const Routine *routine, const double *steps_ns) {
    Settings shares = {};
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
    return routine->step_count > 1 ? shares : (Settings){};
}

static void take_samples(const Launcher *launcher, Timing first) {
    Reply *reply = &session.reply;
    bool on_host = launcher->buffers->plan->uses_host_clock;
    /* Checking the outputs has flushed the caches, so a short launch needs a warm-up. */
    if (!(fmin(first.event_ns, first.host_ns) > CACHE_WARM_UP_NS))
        first = run_again(launcher, nullptr);
    /* With a coarse timer the usual hundred ticks would take too long, so the tick is capped here.
     * take_sample enlarges the batch if it must. */
    double resolution_ns =
        fmin(fmax((double)session.device.timer_resolution_ns, event_tick_ns()), COARSE_TICK_NS);
    reply->batch = sampling_batch(on_host ? first.host_ns : fmin(first.event_ns, first.host_ns),
                                  first.host_ns, on_host ? 100 : resolution_ns);
    reply->times_ns = ARENA_NEW(&session.arena, double, SAMPLING_MOST);
    reply->time_count = 0;
    double *steps_ns = ARENA_NEW(&session.arena, double, launcher->routine->step_count),
           start_ns = host_now_ns();
    while (!sampling_is_done(session.request->sampling, reply->times_ns, reply->time_count,
                             host_now_ns() - start_ns)) {
        double time_ns = take_sample(launcher, &reply->batch, steps_ns);
        reply->times_ns[reply->time_count++] = time_ns;
    }
    if (!on_host)
        reply->shares = shares_by_label(launcher->routine, steps_ns);
}

static void add_slices_metric(const Launcher *launcher) {
    double most = 1;
    for (size_t i = 0; i < launcher->routine->step_count; i++)
        most = fmax(most, (double)launcher->slices[i]);
    if (most > 1)
        session.reply.metrics = metrics_add(&session.arena, session.reply.metrics, "slices", most);
}

void timing_sample(const Launcher *launcher, Timing first) {
    if (!session.request->sampling.most)
        return;
    Arena *arena = &session.arena;
    Settings readings = sensors_add_metrics(arena, (Settings){}, cooling_read_sensors());
    for (int tries = 0; tries < THROTTLED_TRIES; tries++) {
        if (metrics_value(readings, "throttled") > 0 && cooling_wait()) {
            first = (Timing){}; /* the device has been idle, and needs a warm-up */
            readings = sensors_add_metrics(arena, (Settings){}, cooling_read_sensors());
        } else if (tries) {
            break;
        }
        take_samples(launcher, first);
        readings = sensors_add_metrics(arena, readings, cooling_read_sensors());
    }
    session.reply.metrics = metrics_combine(arena, session.reply.metrics, readings);
    add_slices_metric(launcher);
}
