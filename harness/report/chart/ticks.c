#include "report/chart/ticks.h"

#include <math.h>
#include <time.h>

#include "model/display.h"

static constexpr int MOST_TICKS = 400;
static constexpr int MOST_TRIES = 40;
static constexpr int DAY_S = 86400;

double ticks_fraction(const ChartAxis *axis, double value) {
    return chart_is_logarithmic(axis) ? log(value / axis->low) / log(axis->high / axis->low)
                                      : (value - axis->low) / (axis->high - axis->low);
}

double ticks_value(const ChartAxis *axis, double fraction) {
    return chart_is_logarithmic(axis) ? axis->low * pow(axis->high / axis->low, fraction)
                                      : axis->low + fraction * (axis->high - axis->low);
}

static void add_tick_in_range(ChartAxis *axis, Arena *arena, double at, const char *label) {
    double fraction = ticks_fraction(axis, at);
    if (fraction > -1e-9 && fraction < 1 + 1e-9)
        *ARENA_PUSH(arena, axis->ticks, axis->tick_count) = (Tick){.at = at, .label = label};
}

static const char *format_decimal(Arena *arena, double value, double largest) {
    if (largest >= 2e4 && value >= 1000 && value < 1e9)
        return arena_format(arena, "%g%s", value / (value >= 1e6 ? 1e6 : 1e3), value >= 1e6 ? "M" : "k");
    return arena_format(arena, "%.6g", value);
}

/* Returns the term `index` of the sequence 1, 2, 5, 10, 20 and so on. Negative indices give 0.5, 0.2, 0.1. */
static double round_step(int index) {
    static const double mantissas[] = {1, 2, 5};
    double decade = floor(index / 3.0);
    return mantissas[index - 3 * (int)decade] * pow(10, decade);
}

/* The next four functions set the ticks of one kind of scale. A greater `sparseness` gives fewer ticks. */

static void set_linear_ticks(ChartAxis *axis, Arena *arena, int sparseness) {
    double step = round_step(3 * (int)floor(log10((axis->high - axis->low) / 10)) + sparseness);
    for (int i = 0; i < MOST_TICKS && (floor(axis->low / step) + i) * step <= axis->high * (1 + 1e-9); i++) {
        double at = (floor(axis->low / step) + i) * step;
        add_tick_in_range(axis, arena, at, format_decimal(arena, at, axis->high));
    }
}

static void set_log_ticks(ChartAxis *axis, Arena *arena, int sparseness) {
    sparseness += axis->high > 1000 * axis->low; /* so many decades need no ticks at 2 and 5 */
    int stride = sparseness ? 3 * sparseness : 1;
    for (int i = 3 * (int)floor(log10(axis->low)); i <= 3 * (int)ceil(log10(axis->high)); i++)
        if ((i - 3 * (int)ceil(log10(axis->low))) % stride == 0)
            add_tick_in_range(axis, arena, round_step(i), format_decimal(arena, round_step(i), axis->high));
}

static void set_power_ticks(ChartAxis *axis, Arena *arena, int sparseness) {
    static const char *const suffixes[] = {"", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei"};
    for (int power = 0; power < 10 * (int)COUNT_OF(suffixes); power += sparseness + 1) {
        double at = ldexp(1, power);
        add_tick_in_range(axis, arena, at,
                          axis->scale == SCALE_BYTES ? display_bytes(arena, at)
                          : axis->high < 10000
                              ? arena_format(arena, "%.0f", at)
                              : arena_format(arena, "%d%s", 1 << power % 10, suffixes[power / 10]));
    }
}

static void set_date_ticks(ChartAxis *axis, Arena *arena, int sparseness) {
    static const struct {
        int step_s, step_months;
        const char *format;
    } steps[] = {
        {60, 0, "%H:%M"},        {300, 0, "%H:%M"},        {900, 0, "%H:%M"},   {3600, 0, "%H:%M"},
        {10800, 0, "%H:%M"},     {43200, 0, "%b %d %Hh"},  {DAY_S, 0, "%b %d"}, {2 * DAY_S, 0, "%b %d"},
        {7 * DAY_S, 0, "%b %d"}, {14 * DAY_S, 0, "%b %d"}, {DAY_S, 1, "%Y-%m"}, {DAY_S, 2, "%Y-%m"},
        {DAY_S, 3, "%Y-%m"},     {DAY_S, 6, "%Y-%m"},      {DAY_S, 12, "%Y"},   {DAY_S, 24, "%Y"},
        {DAY_S, 120, "%Y"},
    };
    size_t index = (size_t)sparseness < COUNT_OF(steps) ? (size_t)sparseness : COUNT_OF(steps) - 1;
    int step_s = steps[index].step_s, months = steps[index].step_months;
    for (time_t at = (time_t)axis->low / step_s * step_s;
         (double)at <= axis->high && axis->tick_count < MOST_TICKS; at += step_s) {
        struct tm date;
        char label[32];
        if (gmtime_r(&at, &date) &&
            (!months || (date.tm_mday == 1 && (12 * date.tm_year + date.tm_mon) % months == 0)) &&
            strftime(label, sizeof label, steps[index].format, &date))
            add_tick_in_range(axis, arena, (double)at, arena_text(arena, label));
    }
}

static bool labels_fit(const ChartAxis *axis, const Canvas *canvas, double length_pt, bool is_vertical) {
    bool is_list = axis->scale == SCALE_LIST;
    for (size_t i = 1; i < axis->tick_count; i++) {
        const Tick *left = &axis->ticks[i - 1], *right = &axis->ticks[i];
        double gap_pt = length_pt * fabs(ticks_fraction(axis, right->at) - ticks_fraction(axis, left->at));
        double text_pt = (canvas_text_pt(canvas, left->label, FONT_PLAIN) +
                          canvas_text_pt(canvas, right->label, FONT_PLAIN)) /
                         2;
        if (gap_pt < (is_vertical ? 14 : is_list ? text_pt + 2 : fmax(text_pt + 6, length_pt / 14)))
            return false;
    }
    return true;
}

static void thin_out_list(ChartAxis *axis, const Canvas *canvas, double length_pt) {
    while (!labels_fit(axis, canvas, length_pt, false)) {
        axis->tick_count = (axis->tick_count + 1) / 2;
        for (size_t i = 0; i < axis->tick_count; i++)
            axis->ticks[i] = axis->ticks[2 * i];
    }
}

/* Widens the range, to leave room for the marks at either end and for at least two labels. */
static void add_margins(ChartAxis *axis, double length_pt) {
    if (isnan(axis->low))
        axis->low = axis->high = 1;
    double spare = fmin(0.1, 6 / length_pt);
    if (chart_is_logarithmic(axis)) {
        double least_ratio = axis->scale == SCALE_LOG ? 6.3 : 4;
        double ratio = axis->high / axis->low, factor = fmax(pow(ratio, spare), sqrt(least_ratio / ratio));
        axis->low /= factor;
        axis->high *= factor;
    } else if (axis->scale == SCALE_FROM_ZERO) {
        axis->low = 0;
        axis->high = axis->high > 0 ? axis->high * (1 + spare) : 1;
    } else {
        double least_span = axis->scale == SCALE_DATES ? 180 : axis->high / 50, span = axis->high - axis->low;
        double margin = fmax(span * spare, (least_span - span) / 2);
        axis->low -= margin;
        axis->high += margin;
    }
}

void ticks_choose(ChartAxis *axis, const Canvas *canvas, Arena *arena, double length_pt, bool is_vertical) {
    if (axis->scale == SCALE_LIST) {
        double margin = is_vertical && canvas_is_terminal(canvas) ? 1 : 0.5,
               end = (double)axis->tick_count - 1 + margin;
        axis->low = is_vertical ? end : -margin;
        axis->high = is_vertical ? -margin : end;
        if (!is_vertical)
            thin_out_list(axis, canvas, length_pt);
        return;
    }
    add_margins(axis, length_pt);
    void (*set_ticks)(ChartAxis *, Arena *, int) = axis->scale == SCALE_LOG     ? set_log_ticks
                                                   : chart_is_logarithmic(axis) ? set_power_ticks
                                                   : axis->scale == SCALE_DATES ? set_date_ticks
                                                                                : set_linear_ticks;
    for (int sparseness = 0; sparseness < MOST_TRIES; sparseness++) {
        ChartAxis candidate = *axis;
        candidate.ticks = nullptr;
        candidate.tick_count = 0;
        set_ticks(&candidate, arena, sparseness);
        if (labels_fit(&candidate, canvas, length_pt, is_vertical)) {
            *axis = candidate;
            return;
        }
    }
}
