/* A figure as data, before it has a size or a format. A chart has panels, a panel has layers, and a layer has
 * points. All texts are plain; they are escaped when the script is written. */
#pragma once

#include "query/selection.h"

/* Colours are 0xRRGGBB. */
static constexpr uint32_t COLOUR_TEXT = 0x222222;
static constexpr uint32_t COLOUR_GREY = 0x666666;
static constexpr uint32_t COLOUR_RED = 0xB2182B;
static constexpr uint32_t COLOUR_WHITE = 0xFFFFFF;

/* How the marks and lines of one series look. */
typedef struct {
    uint32_t colour;
    size_t shape, dash; /* counted from 0; dash 0 is a solid line */
    bool is_hollow;
} DrawStyle;

typedef struct {
    double x, y;
    double low, high;    /* the interval: of x for bars, dots and boxes, and of y for curves */
    uint32_t colour;     /* of a cell or a text */
    const char *text;    /* what a layer of texts draws */
    const char *comment; /* what the point is, for the reader of the data file */
} ChartPoint;

typedef enum : uint8_t {
    LAYER_BARS,  /* horizontal bars from x = 0 */
    LAYER_DOTS,  /* marks with x intervals */
    LAYER_MARKS, /* marks with y intervals */
    LAYER_CURVE, /* marks joined by a line; a point whose y is NAN leaves a gap */
    LAYER_TREND, /* a line within a band of its intervals, for many points */
    LAYER_LINE,
    LAYER_THIN_LINE,
    LAYER_VERTICAL_LINES, /* each as high as the panel; y is ignored */
    LAYER_SAMPLES,        /* a small dot for each sample */
    LAYER_BOXES,          /* quartiles around a median */
    LAYER_CELLS,          /* the coloured cells of a heat map */
    LAYER_CELL_FRAMES,
    LAYER_CELL_TEXTS,   /* centred, and left out unless all fit their cells */
    LAYER_CELL_SIGNS,   /* centred, and always drawn */
    LAYER_ROW_TEXTS,    /* each starts at the panel's left edge; x is ignored */
    LAYER_POINT_LABELS, /* each goes beside its point, if there is room */
} LayerKind;

typedef struct {
    LayerKind kind;
    DrawStyle style;
    const char *name; /* heads its block in the data file */
    ChartPoint *points;
    size_t count;
} Layer;

typedef enum : uint8_t {
    SCALE_FROM_ZERO,
    SCALE_LINEAR,
    SCALE_LOG,
    SCALE_POWERS, /* logarithmic, with ticks at powers of two */
    SCALE_BYTES,  /* the same, labelled in KiB and MiB */
    SCALE_DATES,  /* values are seconds since 1970 */
    SCALE_LIST,   /* the ticks are given, at 0, 1, 2 and so on; a y axis runs from the top down */
} Scale;

typedef struct {
    double at;
    const char *label;
    const char *right_label; /* a row's text on the right of the panel */
    bool is_heading;         /* the row has no points, but names the rows below it */
} Tick;

typedef struct {
    const char *title;
    Scale scale;
    double low, high; /* the range of the points, until the layout widens it */
    Tick *ticks;
    size_t tick_count;
} ChartAxis;

typedef struct {
    const char *title, *subtitle;
    ChartAxis x, y;
    Layer **layers;
    size_t layer_count;
    bool has_row_lines;                          /* they lead the eye from a label to its dot */
    double row_pt;                               /* the height of a row, where y is a list */
    double left_pt, top_pt, width_pt, height_pt; /* the plotting area; set by the layout */
} Panel;

/* What stands before a name in the legend: a mark, a mark on a line, or a coloured rectangle. */
typedef enum : uint8_t { LEGEND_MARK, LEGEND_CURVE, LEGEND_SWATCH } LegendKind;

typedef struct {
    LegendKind kind;
    DrawStyle style;
    const char *name;
    double left_pt, middle_pt; /* set by the layout */
} LegendEntry;

/* Starts as {.arena = ...}. */
typedef struct {
    Arena *arena;
    Panel **panels;
    size_t panel_count;
    LegendEntry *legend;
    size_t legend_count;
    Strings notes;               /* sentences under the panels */
    SelectedResults device_runs; /* the devices and runs that its numbers come from */
    double least_panel_pt;       /* panels stand side by side if each gets this width; 0 stacks them */
    bool prefers_wide;           /* it should span two columns of a paper */
} Chart;

/* These two return pointers that stay valid as long as the chart's arena. */
Panel *chart_add_panel(Chart *chart, const char *title);
Layer *chart_add_layer(Chart *chart, Panel *panel, LayerKind kind, DrawStyle style, const char *name);
/* Adds the point, and widens the panel's axes to hold it. */
void chart_add_point(Chart *chart, Panel *panel, Layer *layer, ChartPoint point);
/* Makes the axis a SCALE_LIST, adds its next tick, and returns that tick's position. */
double chart_add_tick(Chart *chart, ChartAxis *axis, Tick tick);
/* These two do nothing if the chart already has that name or text. */
void chart_add_legend_entry(Chart *chart, LegendKind kind, DrawStyle style, const char *name);
void chart_add_note(Chart *chart, const char *text);
/* Records that the chart shows `selected`, and adds a note for each doubt about it. Returns its benchmark,
 * size and run, as a comment for the data file. */
const char *chart_add_source(Chart *chart, const SelectedResult *selected);

/* Returns a device's style, which is the same in every figure of a database. Imported results are hollow and
 * dashed. */
DrawStyle chart_device_style(const DeviceColumn *column);
/* Returns a grey style, for a series that is not a device. */
DrawStyle chart_grey_style(size_t index);

bool chart_is_logarithmic(const ChartAxis *axis);
/* Whether the `low` and `high` of such a layer's points are x values. */
bool chart_has_x_intervals(LayerKind kind);
