#include "report/text/rounding.h"

#include <math.h>
#include <stdio.h>

#include "base/text.h"

Rate rounding_scale_unit(Rate rate, double typical) {
    static const char *const units[] = {"µs", "ms", "s"};
    bool is_ns = text_equal(rate.unit, "ns");
    for (size_t i = 0; is_ns && i < COUNT_OF(units) && typical >= 1000; i++) {
        typical /= 1000;
        rate = (Rate){rate.value / 1000, rate.low / 1000, rate.high / 1000, "", true, true};
        snprintf(rate.unit, sizeof rate.unit, "%s", units[i]);
    }
    return rate;
}

static double margin_of(Rate rate) {
    return fmax(rate.high - rate.value, rate.value - rate.low);
}

/* Returns the power of ten of the last digit worth printing. That is the place of the margin's first digit,
 * or of its second if the first is a 1. */
static int last_place(Rate rate, int most_digits) {
    int first = rate.value > 0 ? (int)floor(log10(rate.value)) : 0;
    double margin = margin_of(rate);
    int place = isnan(margin) ? first - 2
                : margin > 0  ? (int)floor(log10(margin / 2) + 1e-9)
                              : first - most_digits;
    return place > first ? first : place <= first - most_digits ? first - most_digits + 1 : place;
}

/* Formats `steps` times ten to the power of `place`. */
static const char *format_steps(Arena *arena, double steps, int place) {
    return arena_format(arena, "%.*f", place < 0 ? -place : 0, steps * pow(10, place));
}

RoundedRate rounding_with_margin(Arena *arena, Rate rate) {
    int place = last_place(rate, 5);
    double step = pow(10, place), margin = margin_of(rate);
    return (RoundedRate){format_steps(arena, round(rate.value / step), place),
                         isfinite(margin) ? format_steps(arena, fmax(1, ceil(margin / step - 1e-6)), place)
                                          : nullptr};
}

const char *rounding_brief(Arena *arena, Rate rate) {
    int place = last_place(rate, 3);
    return format_steps(arena, round(rate.value / pow(10, place)), place);
}
