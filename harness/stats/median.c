#include "stats/median.h"

#include <math.h>

/* Moves the values below `limit` to the front and counts them. It has no branch to mispredict. */
static size_t partition(double *values, size_t count, double limit) {
    size_t below = 0;
    for (size_t i = 0; i < count; i++) {
        double value = values[i];
        values[i] = values[below];
        values[below] = value;
        below += value < limit;
    }
    return below;
}

double value_of_rank(double *values, size_t count, size_t rank) {
    while (count > 1) {
        double pivot = values[count / 2];
        size_t below = partition(values, count, pivot);
        if (rank < below) {
            count = below;
            continue;
        }
        if (below == 0) {
            below = partition(values, count, nextafter(pivot, INFINITY));
            if (rank < below || below == 0)
                return pivot;
        }
        values += below;
        count -= below;
        rank -= below;
    }
    return values[0];
}

double median_of(double *values, size_t count) {
    double upper = value_of_rank(values, count, count / 2);
    if (count % 2)
        return upper;
    double lower = values[0];
    for (size_t i = 1; i < count / 2; i++)
        lower = values[i] > lower ? values[i] : lower;
    return (lower + upper) / 2;
}
