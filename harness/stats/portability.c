#include "stats/portability.h"

double portability_of(const double *efficiencies, size_t count) {
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        if (efficiencies[i] == 0)
            return 0;
        sum += 1 / efficiencies[i];
    }
    return (double)count / sum;
}
