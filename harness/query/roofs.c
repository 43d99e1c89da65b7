#include "query/roofs.h"

#include <math.h>

#include "store/past_results.h"

static double cached_peak_rate(Roofs *roofs, Store *store, const Result *result, const char *name) {
    for (size_t i = 0; i < roofs->count; i++) {
        const struct KnownPeak *roof = &roofs->known[i];
        if (roof->store == store && roof->device == result->device->id && text_equal(roof->name, name))
            return roof->rate;
    }
    double rate = store_peak_rate(store, result, name);
    *ARENA_PUSH(roofs->arena, roofs->known, roofs->count) =
        (struct KnownPeak){store, result->device->id, name, rate};
    return rate;
}

Roofline roofs_roofline(Roofs *roofs, Store *store, const Result *result, const char *roof) {
    if (!roof)
        return (Roofline){NAN, NAN};
    return (Roofline){cached_peak_rate(roofs, store, result, "stream"),
                      *roof ? cached_peak_rate(roofs, store, result, roof) : (double)NAN};
}
