#include "report/plot/row_chart.h"

#include <math.h>

static constexpr size_t MOST_TALL_ROWS = 45; /* more rows than this are set closer together */
static constexpr size_t MOST_SAMPLES_DRAWN = 150;
static constexpr size_t MOST_SIZES_LISTED = 4;

typedef struct {
    Chart *chart;
    const RowChart *row_chart;
    size_t *shown; /* the positions of the series that are drawn */
    size_t shown_count;
    bool is_compact; /* a benchmark's series share one row */
    bool has_samples;
    LayerKind kind;
    Panel *panel;
    Layer **layers; /* the current panel's layer for each shown series */
    Layer *boxes, *absences;
} RowDrawing;

RowChart row_chart_of_devices(const Selection *selection) {
    RowChart row_chart = {};
    for (size_t i = 0; i < selection->column_count; i++)
        *ARENA_PUSH(selection->arena, row_chart.series, row_chart.series_count) =
            (RowSeries){selection->columns[i].name, chart_device_style(&selection->columns[i])};
    return row_chart;
}

BenchmarkRow *row_chart_add_row(RowChart *row_chart, Arena *arena, const char *name, const char *axis_title) {
    BenchmarkRow *row = ARENA_PUSH(arena, row_chart->rows, row_chart->count);
    *row = (BenchmarkRow){.name = name,
                          .axis_title = axis_title,
                          .values = ARENA_NEW(arena, RowValue, row_chart->series_count)};
    for (size_t i = 0; i < row_chart->series_count; i++)
        row->values[i].absence = "not measured";
    return row;
}

BenchmarkRow *row_chart_add_results(RowChart *row_chart, Chart *chart, const SideBySideRow *line,
                                    const char *axis_title) {
    BenchmarkRow *row = row_chart_add_row(row_chart, chart->arena, line->benchmark_group->name, axis_title);
    row->size = line->has_one_size ? line->first->size_text : nullptr;
    for (size_t i = 0; i < row_chart->series_count; i++) {
        const SelectedResult *selected = line->results[i];
        if (selected)
            row->values[i] = (RowValue){
                .absence = selected->absence,
                .size = line->has_one_size || selected->absence ? nullptr : side_by_side_size(selected),
                .comment = chart_add_source(chart, selected)};
    }
    return row;
}

static void add_samples(RowDrawing *drawing, Layer *layer, const RowValue *value, double y) {
    const double *times = value->samples.times_ns;
    size_t count = value->samples.count, drawn = count < MOST_SAMPLES_DRAWN ? count : MOST_SAMPLES_DRAWN;
    for (size_t i = 0; i < drawn; i++) {
        /* The golden ratio spreads the samples evenly, and the same way every time. */
        double jitter = fmod((double)i * 0.618034, 1) - 0.5;
        chart_add_point(
            drawing->chart, drawing->panel, layer,
            (ChartPoint){.x = times[drawn > 1 ? i * (count - 1) / (drawn - 1) : 0], .y = y + 0.55 * jitter});
    }
    chart_add_point(drawing->chart, drawing->panel, drawing->boxes,
                    (ChartPoint){value->value, y, times[(count - 1) / 4], times[count - 1 - (count - 1) / 4],
                                 .comment = value->comment});
}

static void add_value(RowDrawing *drawing, size_t series, const RowValue *value, double y) {
    ChartPoint point = {value->absence ? (double)NAN : value->value, y, value->low, value->high,
                        .comment = value->comment};
    if (value->absence && !drawing->is_compact)
        chart_add_point(
            drawing->chart, drawing->panel, drawing->absences,
            (ChartPoint){NAN, y, .colour = COLOUR_GREY, .text = value->absence, .comment = value->comment});
    else if (value->samples.count)
        add_samples(drawing, drawing->layers[series], value, y);
    else if (value->comment)
        chart_add_point(drawing->chart, drawing->panel, drawing->layers[series], point);
}

static const char *join(Arena *arena, const char *left, const char *between, const char *right) {
    left = left ? left : "";
    right = right ? right : "";
    return arena_format(arena, "%s%s%s", left, *left && *right ? between : "", right);
}

static void add_row_per_series(RowDrawing *drawing, const BenchmarkRow *row) {
    Chart *chart = drawing->chart;
    bool is_alone = drawing->shown_count == 1;
    if (!is_alone)
        chart_add_tick(chart, &drawing->panel->y,
                       (Tick){.label = join(chart->arena, row->name, ", ", row->size), .is_heading = true});
    for (size_t i = 0; i < drawing->shown_count; i++) {
        const RowValue *value = &row->values[drawing->shown[i]];
        const char *size = is_alone ? row->size : value->size;
        Tick tick = {.label = is_alone ? row->name : drawing->row_chart->series[drawing->shown[i]].name,
                     .right_label = join(chart->arena, value->absence ? nullptr : value->value_text, "  ",
                                         size && *size ? arena_format(chart->arena, "(%s)", size) : nullptr)};
        add_value(drawing, i, value, chart_add_tick(chart, &drawing->panel->y, tick));
    }
}

/* Returns the sizes of a shared row. With few series it lists the size of each, and with many it lists each
 * different size once. */
static const char *list_sizes(RowDrawing *drawing, const BenchmarkRow *row) {
    Arena *arena = drawing->chart->arena;
    bool names_each = drawing->shown_count <= MOST_SIZES_LISTED, any_differs = false;
    Strings sizes = {};
    for (size_t i = 0; i < drawing->shown_count; i++) {
        const char *size = row->values[drawing->shown[i]].size;
        any_differs |= size != nullptr;
        if (names_each)
            *ARENA_PUSH(arena, sizes.items, sizes.count) = size ? size : "–";
        else if (size)
            strings_add_distinct(arena, &sizes, size);
    }
    if (!any_differs)
        return row->size;
    chart_add_note(
        drawing->chart,
        names_each
            ? "Where sizes differ, they are listed in the order of the key."
            : "Where a row names several sizes, they differ by device; the data file gives each point's.");
    const char *text = nullptr;
    for (size_t i = 0; i < sizes.count && i < MOST_SIZES_LISTED; i++)
        text = join(arena, text, "; ", sizes.items[i]);
    return sizes.count > MOST_SIZES_LISTED
               ? arena_format(arena, "%s; %zu more", text, sizes.count - MOST_SIZES_LISTED)
               : text;
}

static void add_shared_row(RowDrawing *drawing, const BenchmarkRow *row) {
    Arena *arena = drawing->chart->arena;
    size_t missing = 0, count = drawing->shown_count;
    for (size_t i = 0; i < count; i++)
        missing += row->values[drawing->shown[i]].absence != nullptr;
    Tick tick = {.label = row->name,
                 .right_label = join(arena, list_sizes(drawing, row), " ",
                                     missing ? arena_format(arena, "(%zu missing)", missing) : nullptr)};
    double y = chart_add_tick(drawing->chart, &drawing->panel->y, tick);
    /* The series lie a little apart, so that equal values do not hide each other. */
    for (size_t i = 0; i < count; i++)
        add_value(drawing, i, &row->values[drawing->shown[i]],
                  y + 0.3 * ((double)i / (double)(count - 1) - 0.5));
}

static void add_panel(RowDrawing *drawing, const char *axis_title, Scale scale) {
    Chart *chart = drawing->chart;
    const RowChart *row_chart = drawing->row_chart;
    Panel *panel = drawing->panel = chart_add_panel(chart, nullptr);
    panel->x.title = axis_title;
    panel->x.scale = scale;
    panel->has_row_lines = drawing->kind == LAYER_DOTS;
    panel->row_pt =
        row_chart->count > MOST_TALL_ROWS && (drawing->is_compact || drawing->shown_count == 1) ? 7.9 : 9.6;
    Layer *marked_line = chart_add_layer(chart, panel, LAYER_THIN_LINE, (DrawStyle){.colour = COLOUR_GREY},
                                         "line of reference");
    for (size_t i = 0; i < drawing->shown_count; i++) {
        const RowSeries *series = &row_chart->series[drawing->shown[i]];
        drawing->layers[i] = chart_add_layer(chart, panel, drawing->kind, series->style, series->name);
    }
    drawing->boxes = chart_add_layer(chart, panel, LAYER_BOXES, (DrawStyle){}, "quartiles");
    drawing->absences = chart_add_layer(chart, panel, LAYER_ROW_TEXTS, (DrawStyle){}, "missing");
    for (const BenchmarkRow *row = row_chart->rows; row && row < row_chart->rows + row_chart->count; row++)
        if (text_equal(row->axis_title, axis_title))
            (drawing->is_compact ? add_shared_row : add_row_per_series)(drawing, row);
    for (int end = 0; end < 2 && row_chart->marked_value > 0; end++)
        chart_add_point(
            chart, panel, marked_line,
            (ChartPoint){.x = row_chart->marked_value, .y = end * (double)panel->y.tick_count - 0.5});
}

static bool wants_log(const RowChart *row_chart, const char *axis_title, const PlotOptions *options) {
    double low = NAN, high = NAN;
    for (const BenchmarkRow *row = row_chart->rows; row && row < row_chart->rows + row_chart->count; row++) {
        for (const RowValue *value = row->values; value && value < row->values + row_chart->series_count;
             value++) {
            if (!value->absence && text_equal(row->axis_title, axis_title)) {
                low = fmin(low, value->samples.count ? value->samples.times_ns[0] : value->value);
                high = fmax(high, value->samples.count ? value->samples.times_ns[value->samples.count - 1]
                                                       : value->value);
            }
        }
    }
    return plot_wants_log(options, low, high);
}

static void find_shown_series(RowDrawing *drawing) {
    const RowChart *row_chart = drawing->row_chart;
    for (size_t i = 0; i < row_chart->series_count; i++) {
        bool appears = false;
        for (size_t j = 0; j < row_chart->count; j++) {
            appears |= row_chart->rows[j].values[i].comment != nullptr;
            drawing->has_samples |= row_chart->rows[j].values[i].samples.count > 0;
        }
        if (appears)
            *ARENA_PUSH(drawing->chart->arena, drawing->shown, drawing->shown_count) = i;
    }
}

void row_chart_draw(Chart *chart, const RowChart *row_chart, const PlotOptions *options) {
    RowDrawing drawing = {.chart = chart, .row_chart = row_chart};
    find_shown_series(&drawing);
    drawing.layers = ARENA_NEW(chart->arena, Layer *, drawing.shown_count);
    drawing.is_compact = !drawing.has_samples && drawing.shown_count > 1 &&
                         row_chart->count * (drawing.shown_count + 1) > ROW_CHART_MOST_ROWS;
    chart->prefers_wide = drawing.is_compact;
    Strings titles = {};
    for (size_t i = 0; i < row_chart->count && drawing.shown_count; i++)
        strings_add_distinct(chart->arena, &titles, row_chart->rows[i].axis_title);
    for (size_t i = 0; i < titles.count; i++) {
        bool is_log = wants_log(row_chart, titles.items[i], options);
        drawing.kind = drawing.has_samples            ? LAYER_SAMPLES
                       : is_log || drawing.is_compact ? LAYER_DOTS
                                                      : LAYER_BARS;
        add_panel(&drawing, titles.items[i],
                  is_log                ? SCALE_LOG
                  : drawing.has_samples ? SCALE_LINEAR
                                        : SCALE_FROM_ZERO);
    }
    for (size_t i = 0; i < drawing.shown_count && (drawing.is_compact || drawing.shown_count == 1); i++)
        chart_add_legend_entry(chart, LEGEND_MARK, row_chart->series[drawing.shown[i]].style,
                               row_chart->series[drawing.shown[i]].name);
}
