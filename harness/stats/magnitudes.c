#include "stats/magnitudes.h"

#include <math.h>
#include <string.h>

/* This many empty bins in a row separate two groups of values. */
static constexpr size_t GAP_BINS = 2;

static void add_to_bin(struct MagnitudeBin *bin, struct MagnitudeBin more) {
    bin->least = !bin->count || more.least < bin->least ? more.least : bin->least;
    bin->most = more.most > bin->most ? more.most : bin->most;
    bin->count += more.count;
}

void magnitudes_add(Magnitudes *magnitudes, double number) {
    double size = fabs(number);
    uint64_t bits;
    memcpy(&bits, &size, sizeof bits);
    magnitudes->has_zero |= size == 0;
    if (size != 0 && isfinite(size))
        add_to_bin(&magnitudes->bins[bits >> 52], (struct MagnitudeBin){1, size, size});
}

void magnitudes_join(Magnitudes *magnitudes, const Magnitudes *others) {
    magnitudes->has_zero |= others->has_zero;
    for (size_t i = 0; i < MAGNITUDE_BINS; i++)
        if (others->bins[i].count)
            add_to_bin(&magnitudes->bins[i], others->bins[i]);
}

/* Writes how many numbers of each bin count towards the median, and returns their total. */
static uint64_t compute_weights(const struct MagnitudeBin *bins, uint64_t *weights) {
    uint64_t total = 0;
    for (size_t first = 0, last = 0; first < MAGNITUDE_BINS; first = ++last) {
        if (!bins[first].count)
            continue;
        for (size_t next = first + 1; next < MAGNITUDE_BINS && next <= last + GAP_BINS; next++)
            last = bins[next].count ? next : last;
        for (size_t i = first; i <= last && bins[last].most >= 2 * bins[first].least; i++) {
            weights[i] = bins[i].count > 1 && bins[i].least == bins[i].most ? 1 : bins[i].count;
            total += weights[i];
        }
    }
    return total;
}

double magnitudes_typical(const Magnitudes *magnitudes, bool *is_spread) {
    const struct MagnitudeBin *bins = magnitudes->bins;
    uint64_t weights[MAGNITUDE_BINS] = {}, total = compute_weights(bins, weights), below = 0;
    *is_spread = total > 0;
    for (size_t i = 0; i < MAGNITUDE_BINS; i++) {
        if (!total && bins[i].count)
            return magnitudes->has_zero ? 0 : bins[i].least;
        if (total && 2 * (below + weights[i]) >= total) {
            double fraction = ((double)total / 2 - (double)below) / (double)weights[i];
            return bins[i].least + fraction * (bins[i].most - bins[i].least);
        }
        below += weights[i];
    }
    return 0;
}
