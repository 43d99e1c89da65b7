#include "stats/recurrence.h"

#include <math.h>
#include <string.h>

#include "stats/robust.h"

/* A slow night is 10% and six spreads above the faster nights. One of 1.4 times counts three times, and eight
 * are enough. */
static constexpr double LEAST_SIZE = 0.095;
static constexpr double CLEAR_SPREADS = 6;
static constexpr double LARGE = 0.34;
static constexpr double ACCEPTED_MARGIN = 1.25;
enum { ENOUGH = 8, LARGE_WEIGHT = 3, FEWEST_CLEAN_NIGHTS = 6 };

void recurrence_fit(Recurrence *recurrence, double *calm, size_t count) {
    size_t last = count - 1;
    recurrence->fast_level = value_of_rank(calm, count, last / 4);
    recurrence->spread = value_of_rank(calm, count, 2 * last / 5) - value_of_rank(calm, count, last / 10);
}

static void drop_oldest(Recurrence *recurrence) {
    memmove(recurrence->episodes, recurrence->episodes + 1,
            --recurrence->count * sizeof *recurrence->episodes);
}

static bool is_enough(const Recurrence *recurrence) {
    size_t weight = 0;
    for (size_t i = 0; i < recurrence->count; i++)
        if (recurrence->seen - recurrence->episodes[i].seen < RECURRENCE_NIGHTS)
            weight += recurrence->episodes[i].size >= LARGE ? LARGE_WEIGHT : 1;
    return weight >= ENOUGH;
}

/* It has stayed away for twice as long as it ever did. */
static bool is_over(const Recurrence *recurrence) {
    size_t clean = recurrence->seen - recurrence->last_slow;
    for (size_t i = 1; i < recurrence->count; i++)
        if (clean < 2 * (recurrence->episodes[i].seen - recurrence->episodes[i - 1].seen) &&
            clean < RECURRENCE_NIGHTS)
            return false;
    return clean >= FEWEST_CLEAN_NIGHTS;
}

void recurrence_add(Recurrence *recurrence, RecurrenceNight night) {
    double size = night.log_ns - recurrence->fast_level;
    /* The first test leaves out a series that is only faster on some nights. */
    bool is_slow = recurrence->seen++ && (night.log_ns - night.level > LEAST_SIZE / 2 || size >= LARGE) &&
                   size > fmax(fmax(LEAST_SIZE, CLEAR_SPREADS * recurrence->spread), recurrence->accepted);
    if (!is_slow) {
        if (recurrence->is_found && is_over(recurrence)) {
            recurrence->is_found = false;
            recurrence->count = 0;
        }
        return;
    }
    bool goes_on = (recurrence->last_slow && recurrence->last_slow + 1 == recurrence->seen) ||
                   (recurrence->count && recurrence->episodes[recurrence->count - 1].spell == night.spell);
    recurrence->last_slow = recurrence->seen;
    if (goes_on || night.is_explained)
        return;
    while (recurrence->count == RECURRENCE_NIGHTS / 2 ||
           (recurrence->count && recurrence->seen - recurrence->episodes->seen >= RECURRENCE_NIGHTS))
        drop_oldest(recurrence);
    recurrence->episodes[recurrence->count++] =
        (struct RecurrenceEpisode){night.night, night.spell, recurrence->seen, size};
    if (!recurrence->is_found)
        recurrence->since = recurrence->episodes->night;
    recurrence->is_found |= is_enough(recurrence);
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
