#include "stats/recurrence.h"

#include <math.h>
#include <string.h>

#include "stats/median.h"

/* A night is slow if it lies 10% and six spreads above the faster nights. Eight episodes are a recurrence,
 * and an episode of 1.4 times counts as three. */
static constexpr double LEAST_SIZE = 0.095;
static constexpr double CLEAR_SPREADS = 6;
static constexpr double LARGE = 0.34;
static constexpr double ACCEPTED_MARGIN = 1.25;
static constexpr size_t EPISODES_NEEDED = 8;
static constexpr size_t LARGE_WEIGHT = 3;
static constexpr size_t FEWEST_CLEAN_NIGHTS = 6;

void recurrence_fit(Recurrence *recurrence, double *stable, size_t count) {
    size_t last = count - 1;
    recurrence->fast_baseline = value_of_rank(stable, count, last / 4);
    recurrence->spread = value_of_rank(stable, count, 2 * last / 5) - value_of_rank(stable, count, last / 10);
}

static void drop_oldest_episode(Recurrence *recurrence) {
    memmove(recurrence->episodes, recurrence->episodes + 1,
            --recurrence->count * sizeof *recurrence->episodes);
}

static bool has_enough_episodes(const Recurrence *recurrence) {
    size_t weight = 0;
    for (size_t i = 0; i < recurrence->count; i++)
        if (recurrence->seen - recurrence->episodes[i].seen < RECURRENCE_NIGHTS)
            weight += recurrence->episodes[i].size >= LARGE ? LARGE_WEIGHT : 1;
    return weight >= EPISODES_NEEDED;
}

/* A recurrence is over once it has stayed away for twice its longest gap. */
static bool is_over(const Recurrence *recurrence) {
    size_t clean = recurrence->seen - recurrence->last_slow;
    for (size_t i = 1; i < recurrence->count; i++)
        if (clean < 2 * (recurrence->episodes[i].seen - recurrence->episodes[i - 1].seen) &&
            clean < RECURRENCE_NIGHTS)
            return false;
    return clean >= FEWEST_CLEAN_NIGHTS;
}

void recurrence_add(Recurrence *recurrence, RecurrenceNight night) {
    double size = night.log_ns - recurrence->fast_baseline;
    /* The first test leaves out a series that is only faster on some nights. */
    bool is_slow = recurrence->seen++ && (night.log_ns - night.baseline > LEAST_SIZE / 2 || size >= LARGE) &&
                   size > fmax(fmax(LEAST_SIZE, CLEAR_SPREADS * recurrence->spread), recurrence->accepted);
    if (!is_slow) {
        if (recurrence->is_found && is_over(recurrence)) {
            recurrence->is_found = false;
            recurrence->count = 0;
        }
        return;
    }
    bool continues_episode =
        (recurrence->last_slow && recurrence->last_slow + 1 == recurrence->seen) ||
        (recurrence->count && recurrence->episodes[recurrence->count - 1].time_window == night.time_window);
    recurrence->last_slow = recurrence->seen;
    if (continues_episode || night.is_explained)
        return;
    while (recurrence->count == RECURRENCE_NIGHTS / 2 ||
           (recurrence->count && recurrence->seen - recurrence->episodes->seen >= RECURRENCE_NIGHTS))
        drop_oldest_episode(recurrence);
    recurrence->episodes[recurrence->count++] =
        (struct RecurrenceEpisode){night.night, night.time_window, recurrence->seen, size};
    if (!recurrence->is_found)
        recurrence->since = recurrence->episodes->night;
    recurrence->is_found |= has_enough_episodes(recurrence);
}

void recurrence_sizes(const Recurrence *recurrence, double *median, double *least, double *most) {
    double sizes[RECURRENCE_NIGHTS / 2];
    for (size_t i = 0; i < recurrence->count; i++)
        sizes[i] = recurrence->episodes[i].size;
    *least = value_of_rank(sizes, recurrence->count, 0);
    *most = value_of_rank(sizes, recurrence->count, recurrence->count - 1);
    *median = median_of(sizes, recurrence->count);
}

void recurrence_accept(Recurrence *recurrence) {
    double median, least, most;
    recurrence_sizes(recurrence, &median, &least, &most);
    recurrence->accepted = ACCEPTED_MARGIN * most;
    recurrence->is_found = false;
    recurrence->count = 0;
}
