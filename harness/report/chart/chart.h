/* A figure as panels of layers of points, before it has a size or a format. Texts are plain, never escaped.
 */
#pragma once

#include "query/selection.h"

enum { INK = 0x222222, FAINT_INK = 0x666666, ALARM_INK = 0xB2182B, PAPER = 0xFFFFFF };

typedef struct {
    uint32_t colour;
    size_t shape, dash; /* counted from 0; dash 0 is solid */
    bool is_hollow;
} Pen;

typedef struct {
    double x, y;
    double low, high;    /* the interval: of x for bars, dots and boxes, of y for curves */
    uint32_t colour;     /* of a cell or a text */
    const char *text;    /* of a text layer */
    const char *comment; /* what the point is, for the reader of the data file */
} ChartPoint;

typedef enum {
    LAYER_BARS,  /* from x = 0 */
    LAYER_DOTS,  /* with x intervals */
    LAYER_MARKS, /* with y intervals */
    LAYER_CURVE, /* marks joined; a point whose y is NAN leaves a gap */
    LAYER_TREND, /* a line in a band, for many points */
    LAYER_LINE,
    LAYER_GUIDE,   /* a thin line */
    LAYER_MOMENTS, /* upright lines, whatever y */
    LAYER_SPECKS,  /* single samples */
    LAYER_BOXES,   /* quartiles around a median */
    LAYER_CELLS,
    LAYER_FRAMES,     /* around cells */
    LAYER_CELL_TEXTS, /* centred; left out unless all fit their cells */
    LAYER_CELL_SIGNS, /* centred; always drawn */
    LAYER_REMARKS,    /* from the left edge, whatever x */
    LAYER_NAMES,      /* beside their points, where there is room */
} LayerKind;

typedef struct {
    LayerKind kind;
    Pen pen;
    const char *name;
    ChartPoint *points;
    size_t count;
} Layer;

typedef enum {
    SCALE_FROM_ZERO,
    SCALE_LINEAR,
    SCALE_LOG,
    SCALE_POWERS, /* logarithmic, marked at powers of two */
    SCALE_BYTES,  /* likewise, in KiB and MiB */
    SCALE_DATES,  /* seconds since 1970 */
    SCALE_LIST,   /* the ticks are given, at 0, 1, 2...; on y from the top down */
} Scale;

typedef struct {
    double at;
    const char *label;
    const char *aside; /* a row's text on the right */
    bool is_heading;   /* a row that names those below it */
} Tick;

typedef struct {
    const char *title;
    Scale scale;
    double low, high; /* of the points, until the layout widens them */
    Tick *ticks;
    size_t tick_count;
} ChartAxis;

typedef struct {
    const char *title, *subtitle;
    ChartAxis x, y;
    Layer **layers;
    size_t layer_count;
    bool has_row_lines;                          /* to lead the eye from a label to its dot */
    double row_pt;                               /* the height of a row, where y is a list */
    double left_pt, top_pt, width_pt, height_pt; /* of the plotting area; set by the layout */
} Panel;

typedef enum { KEY_MARK, KEY_CURVE, KEY_SWATCH } KeyKind;

typedef struct {
    KeyKind kind;
    Pen pen;
    const char *name;
    double left_pt, middle_pt; /* set by the layout */
} Key;

typedef struct {
    Arena *arena;
    Panel **panels;
    size_t panel_count;
    Key *keys;
    size_t key_count;
    Strings notes;               /* under the panels */
    SelectedResults device_runs; /* where its figures come from */
    double least_panel_pt;       /* panels stand side by side at this width or more; 0 stacks them */
    bool prefers_wide;
} Chart;

Panel *chart_add_panel(Chart *chart, const char *title);
Layer *chart_add_layer(Chart *chart, Panel *panel, LayerKind kind, Pen pen, const char *name);
/* Widens the panel's axes to hold the point. */
void chart_add_point(Chart *chart, Panel *panel, Layer *layer, ChartPoint point);
/* Adds the next tick of a SCALE_LIST axis, and returns its position. */
double chart_add_tick(Chart *chart, ChartAxis *axis, Tick tick);
/* These two add nothing that the chart already has. */
void chart_add_key(Chart *chart, KeyKind kind, Pen pen, const char *name);
void chart_add_note(Chart *chart, const char *text);
/* Records that the chart shows `entry`, and returns the words that say so in the data file. */
const char *chart_cite(Chart *chart, const SelectedResult *entry);

/* The same in every figure of a database. Imported figures are hollow and dashed. */
Pen chart_pen(const DeviceColumn *column);
/* For series that are no devices. */
Pen chart_plain_pen(size_t index);

bool chart_is_logarithmic(const ChartAxis *axis);
bool chart_has_x_intervals(LayerKind kind);
