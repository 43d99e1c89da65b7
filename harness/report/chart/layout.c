#include "report/chart/layout.h"

#include <math.h>

#include "query/credits.h"
#include "report/chart/point_labels.h"
#include "report/chart/ticks.h"

/* The grid in which the panels stand. All panels have the same margins, so that they line up. */
typedef struct {
    size_t columns;
    double cell_pt; /* the width of a panel with its margins */
    double left_pt, right_pt;
} PanelGrid;

/* The largest share of a panel's width that its rows' left and right labels may take. */
static constexpr double TEXT_SHARE = 0.64;

/* Places the legend in one row if it fits, else in columns. Returns its height. */
static double place_legend(Chart *chart, const Canvas *canvas) {
    constexpr int GAP_PT = 10;
    double widest_pt = 0, total_pt = -GAP_PT;
    for (size_t i = 0; i < chart->legend_count; i++) {
        LegendEntry *entry = &chart->legend[i];
        entry->name = canvas_shorten(canvas, chart->arena, entry->name, FONT_PLAIN,
                                     canvas->width_pt - LEGEND_SAMPLE_PT - 2 * GAP_PT);
        double entry_pt = LEGEND_SAMPLE_PT + canvas_text_pt(canvas, entry->name, FONT_PLAIN) + GAP_PT;
        widest_pt = fmax(widest_pt, entry_pt);
        total_pt += entry_pt;
    }
    if (chart->legend_count && chart->legend->kind == LEGEND_SWATCH && canvas_is_terminal(canvas))
        chart->legend_count = 0;
    if (!chart->legend_count)
        return 0;
    bool in_one_row = total_pt <= canvas->width_pt - 2;
    size_t columns =
        in_one_row ? chart->legend_count : (size_t)fmax(1, (canvas->width_pt + GAP_PT - 2) / widest_pt);
    size_t rows = (chart->legend_count + columns - 1) / columns;
    columns = (chart->legend_count + rows - 1) / rows;
    double start_pt = (canvas->width_pt - (in_one_row ? total_pt : (double)columns * widest_pt - GAP_PT)) / 2,
           left_pt = 0;
    for (size_t i = 0; i < chart->legend_count; i++) {
        LegendEntry *entry = &chart->legend[i];
        size_t row = i / columns;
        entry->left_pt = left_pt = i % columns ? left_pt : start_pt;
        entry->middle_pt = ((double)row + 0.6) * LINE_PT;
        left_pt += in_one_row ? LEGEND_SAMPLE_PT + canvas_text_pt(canvas, entry->name, FONT_PLAIN) + GAP_PT
                              : widest_pt;
    }
    return (double)rows * LINE_PT + (canvas_is_terminal(canvas) ? 0 : 2);
}

static size_t count_panel_columns(const Chart *chart, const Canvas *canvas) {
    double least_pt = chart->least_panel_pt * (canvas_is_terminal(canvas) ? 1.6 : 1);
    size_t most = least_pt > 0 ? (size_t)fmax(1, canvas->width_pt / least_pt) : 1;
    size_t rows = (chart->panel_count + most - 1) / most;
    return (chart->panel_count + rows - 1) / rows;
}

double layout_widest_label_pt(const ChartAxis *axis, const Canvas *canvas) {
    double widest_pt = 0;
    for (const Tick *tick = axis->ticks; tick && tick < axis->ticks + axis->tick_count; tick++)
        if (!tick->is_heading)
            widest_pt = fmax(widest_pt, canvas_text_pt(canvas, tick->label, FONT_PLAIN));
    return widest_pt;
}

static double widest_right_label_pt(const ChartAxis *axis, const Canvas *canvas) {
    double widest_pt = 0;
    for (const Tick *tick = axis->ticks; tick && tick < axis->ticks + axis->tick_count; tick++)
        widest_pt = fmax(widest_pt, canvas_text_pt(canvas, tick->right_label, FONT_SMALL));
    return widest_pt;
}

/* Left and right labels each get half the room for text, plus whatever the other side does not use. */
static void shorten_row_labels(Chart *chart, const Canvas *canvas, const PanelGrid *grid) {
    double room_pt = TEXT_SHARE * grid->cell_pt, labels_pt = 0, right_labels_pt = 0;
    for (size_t i = 0; i < chart->panel_count; i++) {
        labels_pt = fmax(labels_pt, layout_widest_label_pt(&chart->panels[i]->y, canvas));
        right_labels_pt = fmax(right_labels_pt, widest_right_label_pt(&chart->panels[i]->y, canvas));
    }
    for (size_t i = 0; i < chart->panel_count; i++) {
        const ChartAxis *axis = &chart->panels[i]->y;
        for (Tick *tick = axis->ticks; tick && tick < axis->ticks + axis->tick_count; tick++) {
            tick->label = tick->is_heading ? canvas_shorten(canvas, chart->arena, tick->label, FONT_BOLD,
                                                            grid->cell_pt - 4)
                                           : canvas_shorten(canvas, chart->arena, tick->label, FONT_PLAIN,
                                                            fmax(room_pt / 2, room_pt - right_labels_pt));
            tick->right_label = canvas_shorten(canvas, chart->arena, tick->right_label, FONT_SMALL,
                                               fmax(room_pt / 2, room_pt - labels_pt));
        }
    }
}

/* Sets the panel's height and y labels, and widens the grid's margins to hold them. */
static void fit_y_axis(Panel *panel, const Canvas *canvas, Arena *arena, PanelGrid *grid) {
    bool is_list = panel->y.scale == SCALE_LIST;
    if (is_list)
        panel->height_pt = canvas_is_terminal(canvas) ? ((double)panel->y.tick_count + 1) * LINE_PT
                                                      : (double)panel->y.tick_count * panel->row_pt;
    else
        panel->height_pt = canvas_is_terminal(canvas) ? 15 * LINE_PT : fmin(190, 0.54 * grid->cell_pt);
    ticks_choose(&panel->y, canvas, arena, panel->height_pt, true);
    grid->right_pt = fmax(grid->right_pt, widest_right_label_pt(&panel->y, canvas) + 2 * LABEL_GAP_PT);
    double title_pt = panel->y.title && !canvas_is_terminal(canvas) ? LINE_PT + 2 : 0;
    grid->left_pt =
        fmax(grid->left_pt, title_pt + layout_widest_label_pt(&panel->y, canvas) + 2 * LABEL_GAP_PT);
}

static void drop_crowded_cell_texts(Panel *panel, const Canvas *canvas, size_t columns) {
    for (size_t i = 0; i < panel->layer_count; i++) {
        Layer *layer = panel->layers[i];
        for (size_t j = 0; layer->kind == LAYER_CELL_TEXTS && j < layer->count; j++)
            if (canvas_text_pt(canvas, layer->points[j].text, FONT_SMALL) + 1 >
                panel->width_pt / (double)columns)
                layer->count = 0;
    }
}

/* Drops the x labels that would run off the panel's own part of the canvas. */
static void drop_overhanging_labels(Panel *panel, const Canvas *canvas, const PanelGrid *grid) {
    for (Tick *tick = panel->x.ticks; tick && tick < panel->x.ticks + panel->x.tick_count; tick++)
        if (canvas_text_pt(canvas, tick->label, FONT_PLAIN) / 2 >
            grid->right_pt + panel->width_pt * (1 - ticks_fraction(&panel->x, tick->at)))
            tick->label = "";
}

static void fit_x_axis(Panel *panel, const Canvas *canvas, Arena *arena, const PanelGrid *grid) {
    panel->width_pt = grid->cell_pt - grid->left_pt - grid->right_pt;
    if (panel->x.scale == SCALE_LIST)
        drop_crowded_cell_texts(panel, canvas, panel->x.tick_count);
    ticks_choose(&panel->x, canvas, arena, panel->width_pt, false);
    drop_overhanging_labels(panel, canvas, grid);
    double centred_pt = panel->width_pt + 2 * fmin(grid->left_pt, grid->right_pt) - 4;
    if (canvas_is_terminal(canvas) && panel->y.title)
        panel->subtitle = arena_format(arena, "%s%s%s", panel->y.title, panel->subtitle ? "; " : "",
                                       panel->subtitle ? panel->subtitle : "");
    panel->title = canvas_shorten(canvas, arena, panel->title, FONT_BOLD, centred_pt);
    panel->subtitle = canvas_shorten(canvas, arena, panel->subtitle, FONT_SMALL, centred_pt);
    panel->x.title = canvas_shorten(canvas, arena, panel->x.title, FONT_PLAIN, centred_pt);
    panel->y.title =
        canvas_shorten(canvas, arena, panel->y.title, FONT_PLAIN, panel->height_pt + 3 * LINE_PT);
}

/* Places a row of panels below `top_pt`, and returns where the row ends. */
static double place_row(Panel **panels, size_t count, const Canvas *canvas, const PanelGrid *grid,
                        double top_pt) {
    double titles_pt = 0, height_pt = 0;
    for (size_t i = 0; i < count; i++) {
        titles_pt =
            fmax(titles_pt, LINE_PT * ((panels[i]->title != nullptr) + (panels[i]->subtitle != nullptr)));
        height_pt = fmax(height_pt, panels[i]->height_pt);
    }
    top_pt += titles_pt + (canvas_is_terminal(canvas) ? LINE_PT : top_pt > 2 * LINE_PT ? 7 : 4);
    for (size_t i = 0; i < count; i++) {
        panels[i]->left_pt = (double)i * grid->cell_pt + grid->left_pt;
        panels[i]->top_pt = top_pt;
    }
    return top_pt + height_pt + canvas_snap(canvas, 2.5 * LINE_PT, LINE_PT);
}

static void wrap_notes(Chart *chart, const Canvas *canvas) {
    Strings credits = credits_of(chart->arena, chart->device_runs), lines = {};
    Text paragraph = {};
    for (size_t i = 0; i < chart->notes.count; i++)
        text_add(&paragraph, "%s%s", i ? " " : "", chart->notes.items[i]);
    canvas_wrap(canvas, chart->arena, text_finish(&paragraph, chart->arena), &lines);
    for (size_t i = 0; i < credits.count; i++)
        canvas_wrap(canvas, chart->arena, credits.items[i], &lines);
    chart->notes = lines;
}

void layout_chart(Chart *chart, Canvas *canvas) {
    PanelGrid grid = {.columns = count_panel_columns(chart, canvas), .right_pt = 2 * LABEL_GAP_PT};
    grid.cell_pt = canvas_snap(canvas, canvas->width_pt / (double)grid.columns, CHARACTER_PT);
    shorten_row_labels(chart, canvas, &grid);
    for (size_t i = 0; i < chart->panel_count; i++)
        fit_y_axis(chart->panels[i], canvas, chart->arena, &grid);
    grid.left_pt = canvas_snap(canvas, grid.left_pt, CHARACTER_PT);
    grid.right_pt =
        canvas_snap(canvas, grid.right_pt + (canvas_is_terminal(canvas) ? CHARACTER_PT : 0), CHARACTER_PT);
    size_t unlabelled = 0;
    for (size_t i = 0; i < chart->panel_count; i++) {
        fit_x_axis(chart->panels[i], canvas, chart->arena, &grid);
        unlabelled += point_labels_place(chart->panels[i], canvas, chart->arena);
    }
    if (unlabelled)
        chart_add_note(chart, "Crowded points go unnamed here; the data file names them all.");
    double top_pt = place_legend(chart, canvas);
    for (size_t first = 0; first < chart->panel_count; first += grid.columns) {
        size_t rest = chart->panel_count - first;
        top_pt = place_row(chart->panels + first, rest < grid.columns ? rest : grid.columns, canvas, &grid,
                           top_pt);
    }
    wrap_notes(chart, canvas);
    canvas->notes_top_pt = top_pt;
    canvas->height_pt =
        ceil(top_pt + (double)chart->notes.count * canvas_note_line_pt(canvas) + !canvas_is_terminal(canvas));
}

bool layout_prefers_wide(const Chart *chart) {
    const Canvas narrow = {.width_pt = ONE_COLUMN_PT};
    double labels_pt = 0, right_labels_pt = 0;
    for (size_t i = 0; i < chart->panel_count; i++) {
        labels_pt = fmax(labels_pt, layout_widest_label_pt(&chart->panels[i]->y, &narrow));
        right_labels_pt = fmax(right_labels_pt, widest_right_label_pt(&chart->panels[i]->y, &narrow));
    }
    return chart->prefers_wide || chart->least_panel_pt > ONE_COLUMN_PT ||
           labels_pt + right_labels_pt > TEXT_SHARE * ONE_COLUMN_PT;
}
