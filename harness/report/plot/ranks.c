#include "report/plot/ranks.h"

#include <math.h>

enum { MOST_ROOMY_ROWS = 45, MOST_SPECKS = 150, MOST_SIZES_LISTED = 4 };

typedef struct {
    Chart *chart;
    const Ranks *ranks;
    size_t *shown; /* the series that appear */
    size_t shown_count;
    bool is_compact, has_spread;
    LayerKind kind;
    Panel *panel;
    Layer **layers; /* of the panel, by shown series */
    Layer *boxes, *remarks;
} Drawing;

Ranks ranks_of_devices(const Selection *selection) {
    Ranks ranks = {};
    for (size_t i = 0; i < selection->column_count; i++)
        *ARENA_PUSH(selection->arena, ranks.series, ranks.series_count) =
            (Series){selection->columns[i].name, chart_pen(&selection->columns[i])};
    return ranks;
}

Rank *ranks_add(Ranks *ranks, Arena *arena, const char *name, const char *axis_title) {
    Rank *rank = ARENA_PUSH(arena, ranks->ranks, ranks->count);
    *rank = (Rank){
        .name = name, .axis_title = axis_title, .scores = ARENA_NEW(arena, Score, ranks->series_count)};
    for (size_t i = 0; i < ranks->series_count; i++)
        rank->scores[i].absence = "not measured";
    return rank;
}

static void add_spread(Drawing *drawing, Layer *layer, const Score *score, double row) {
    const double *times = score->spread.times_ns;
    size_t count = score->spread.count, drawn = count < MOST_SPECKS ? count : MOST_SPECKS;
    for (size_t i = 0; i < drawn; i++) {
        double scatter = fmod((double)i * 0.618034, 1) - 0.5; /* even, and the same every time */
        chart_add_point(drawing->chart, drawing->panel, layer,
                        (ChartPoint){.x = times[drawn > 1 ? i * (count - 1) / (drawn - 1) : 0],
                                     .y = row + 0.55 * scatter});
    }
    chart_add_point(drawing->chart, drawing->panel, drawing->boxes,
                    (ChartPoint){score->value, row, times[(count - 1) / 4],
                                 times[count - 1 - (count - 1) / 4], .comment = score->comment});
}

static void add_score(Drawing *drawing, size_t place, const Score *score, double row) {
    ChartPoint point = {score->absence ? (double)NAN : score->value, row, score->low, score->high,
                        .comment = score->comment};
    if (score->absence && !drawing->is_compact)
        chart_add_point(
            drawing->chart, drawing->panel, drawing->remarks,
            (ChartPoint){NAN, row, .colour = FAINT_INK, .text = score->absence, .comment = score->comment});
    else if (score->spread.count)
        add_spread(drawing, drawing->layers[place], score, row);
    else if (score->comment)
        chart_add_point(drawing->chart, drawing->panel, drawing->layers[place], point);
}

static const char *joined(Arena *arena, const char *left, const char *between, const char *right) {
    left = left ? left : "";
    right = right ? right : "";
    return arena_format(arena, "%s%s%s", left, *left && *right ? between : "", right);
}

static void add_named_rows(Drawing *drawing, const Rank *rank) {
    Chart *chart = drawing->chart;
    bool is_alone = drawing->shown_count == 1;
    if (!is_alone)
        chart_add_tick(
            chart, &drawing->panel->y,
            (Tick){.label = joined(chart->arena, rank->name, ", ", rank->size), .is_heading = true});
    for (size_t i = 0; i < drawing->shown_count; i++) {
        const Score *score = &rank->scores[drawing->shown[i]];
        const char *size = is_alone ? rank->size : score->size;
        Tick tick = {.label = is_alone ? rank->name : drawing->ranks->series[drawing->shown[i]].name,
                     .aside = joined(chart->arena, score->absence ? nullptr : score->shown, "  ",
                                     size && *size ? arena_format(chart->arena, "(%s)", size) : nullptr)};
        add_score(drawing, i, score, chart_add_tick(chart, &drawing->panel->y, tick));
    }
}

/* A few series each get their size named; of many, each size is named once. */
static const char *sizes_of(Drawing *drawing, const Rank *rank) {
    Arena *arena = drawing->chart->arena;
    bool names_each = drawing->shown_count <= MOST_SIZES_LISTED, any_differs = false;
    Strings sizes = {};
    for (size_t i = 0; i < drawing->shown_count; i++) {
        const char *size = rank->scores[drawing->shown[i]].size;
        any_differs |= size != nullptr;
        if (names_each)
            *ARENA_PUSH(arena, sizes.items, sizes.count) = size ? size : "–";
        else if (size)
            strings_add_distinct(arena, &sizes, size);
    }
    if (!any_differs)
        return rank->size;
    chart_add_note(
        drawing->chart,
        names_each
            ? "Where sizes differ, they are listed in the order of the key."
            : "Where a row names several sizes, they differ by device; the data file gives each point's.");
    const char *text = nullptr;
    for (size_t i = 0; i < sizes.count && i < MOST_SIZES_LISTED; i++)
        text = joined(arena, text, "; ", sizes.items[i]);
    return sizes.count > MOST_SIZES_LISTED
               ? arena_format(arena, "%s; %zu more", text, sizes.count - MOST_SIZES_LISTED)
               : text;
}

static void add_shared_row(Drawing *drawing, const Rank *rank) {
    Arena *arena = drawing->chart->arena;
    size_t missing = 0, count = drawing->shown_count;
    for (size_t i = 0; i < count; i++)
        missing += rank->scores[drawing->shown[i]].absence != nullptr;
    Tick tick = {.label = rank->name,
                 .aside = joined(arena, sizes_of(drawing, rank), " ",
                                 missing ? arena_format(arena, "(%zu missing)", missing) : nullptr)};
    double row = chart_add_tick(drawing->chart, &drawing->panel->y, tick);
    for (size_t i = 0; i < count; i++) /* a little apart, so that equal values hide nothing */
        add_score(drawing, i, &rank->scores[drawing->shown[i]],
                  row + 0.3 * ((double)i / (double)(count - 1) - 0.5));
}

static void add_panel(Drawing *drawing, const char *axis_title, Scale scale) {
    Chart *chart = drawing->chart;
    const Ranks *ranks = drawing->ranks;
    Panel *panel = drawing->panel = chart_add_panel(chart, nullptr);
    panel->x.title = axis_title;
    panel->x.scale = scale;
    panel->has_row_lines = drawing->kind == LAYER_DOTS;
    panel->row_pt =
        ranks->count > MOST_ROOMY_ROWS && (drawing->is_compact || drawing->shown_count == 1) ? 7.9 : 9.6;
    Layer *mark = chart_add_layer(chart, panel, LAYER_GUIDE, (Pen){.colour = FAINT_INK}, "line of reference");
    for (size_t i = 0; i < drawing->shown_count; i++) {
        const Series *series = &ranks->series[drawing->shown[i]];
        drawing->layers[i] = chart_add_layer(chart, panel, drawing->kind, series->pen, series->name);
    }
    drawing->boxes = chart_add_layer(chart, panel, LAYER_BOXES, (Pen){}, "quartiles");
    drawing->remarks = chart_add_layer(chart, panel, LAYER_REMARKS, (Pen){}, "missing");
    for (const Rank *rank = ranks->ranks; rank && rank < ranks->ranks + ranks->count; rank++)
        if (text_equal(rank->axis_title, axis_title))
            (drawing->is_compact ? add_shared_row : add_named_rows)(drawing, rank);
    for (int end = 0; end < 2 && ranks->marked_value > 0; end++)
        chart_add_point(chart, panel, mark,
                        (ChartPoint){.x = ranks->marked_value, .y = end * (double)panel->y.tick_count - 0.5});
}

static bool wants_log(const Ranks *ranks, const char *axis_title, const PlotOptions *options) {
    double low = NAN, high = NAN;
    for (const Rank *rank = ranks->ranks; rank && rank < ranks->ranks + ranks->count; rank++) {
        for (const Score *score = rank->scores; score && score < rank->scores + ranks->series_count;
             score++) {
            if (!score->absence && text_equal(rank->axis_title, axis_title)) {
                low = fmin(low, score->spread.count ? score->spread.times_ns[0] : score->value);
                high = fmax(high, score->spread.count ? score->spread.times_ns[score->spread.count - 1]
                                                      : score->value);
            }
        }
    }
    return plot_wants_log(options, low, high);
}

static void find_shown(Drawing *drawing) {
    const Ranks *ranks = drawing->ranks;
    for (size_t i = 0; i < ranks->series_count; i++) {
        bool appears = false;
        for (size_t j = 0; j < ranks->count; j++) {
            appears |= ranks->ranks[j].scores[i].comment != nullptr;
            drawing->has_spread |= ranks->ranks[j].scores[i].spread.count > 0;
        }
        if (appears)
            *ARENA_PUSH(drawing->chart->arena, drawing->shown, drawing->shown_count) = i;
    }
}

void ranks_draw(Chart *chart, const Ranks *ranks, const PlotOptions *options) {
    Drawing drawing = {.chart = chart, .ranks = ranks};
    find_shown(&drawing);
    drawing.layers = ARENA_NEW(chart->arena, Layer *, drawing.shown_count);
    drawing.is_compact = !drawing.has_spread && drawing.shown_count > 1 &&
                         ranks->count * (drawing.shown_count + 1) > RANKS_MOST_ROWS;
    chart->prefers_wide = drawing.is_compact;
    Strings titles = {};
    for (size_t i = 0; i < ranks->count && drawing.shown_count; i++)
        strings_add_distinct(chart->arena, &titles, ranks->ranks[i].axis_title);
    for (size_t i = 0; i < titles.count; i++) {
        bool is_log = wants_log(ranks, titles.items[i], options);
        drawing.kind = drawing.has_spread             ? LAYER_SPECKS
                       : is_log || drawing.is_compact ? LAYER_DOTS
                                                      : LAYER_BARS;
        add_panel(&drawing, titles.items[i],
                  is_log               ? SCALE_LOG
                  : drawing.has_spread ? SCALE_LINEAR
                                       : SCALE_FROM_ZERO);
    }
    for (size_t i = 0; i < drawing.shown_count && (drawing.is_compact || drawing.shown_count == 1); i++)
        chart_add_key(chart, KEY_MARK, ranks->series[drawing.shown[i]].pen,
                      ranks->series[drawing.shown[i]].name);
}
