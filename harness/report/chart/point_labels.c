#include "report/chart/point_labels.h"

#include <math.h>

#include "report/chart/ticks.h"

/* A rectangle around the centre (x, y), in points from the lower left corner of the plotting area. */
typedef struct {
    double x, y, half_width_pt, half_height_pt;
} LabelBox;

typedef struct {
    LabelBox *items;
    size_t count;
} LabelBoxes;

static LabelBox box_at(const Panel *panel, const ChartPoint *point, double half_pt) {
    return (LabelBox){panel->width_pt * ticks_fraction(&panel->x, point->x),
                      panel->height_pt * ticks_fraction(&panel->y, point->y), half_pt, half_pt};
}

static bool is_free(const Panel *panel, LabelBoxes occupied, LabelBox box) {
    for (const LabelBox *other = occupied.items; other && other < occupied.items + occupied.count; other++)
        if (fabs(other->x - box.x) < other->half_width_pt + box.half_width_pt &&
            fabs(other->y - box.y) < other->half_height_pt + box.half_height_pt)
            return false;
    return box.x > box.half_width_pt && box.x + box.half_width_pt < panel->width_pt &&
           box.y > box.half_height_pt && box.y + box.half_height_pt < panel->height_pt;
}

/* Covers the line with small boxes, about 3 points apart. */
static void occupy_line(Arena *arena, LabelBoxes *occupied, LabelBox from, LabelBox to) {
    int steps = (int)(hypot(to.x - from.x, to.y - from.y) / 3) + 1;
    for (int i = 0; i < steps; i++)
        *ARENA_PUSH(arena, occupied->items, occupied->count) =
            (LabelBox){from.x + (to.x - from.x) * i / steps, from.y + (to.y - from.y) * i / steps, 0.2, 0.2};
}

static LabelBoxes find_occupied(const Panel *panel, Arena *arena) {
    LabelBoxes occupied = {};
    for (size_t i = 0; i < panel->layer_count; i++) {
        const Layer *layer = panel->layers[i];
        for (size_t j = 0; j < layer->count; j++) {
            if (layer->kind == LAYER_MARKS)
                *ARENA_PUSH(arena, occupied.items, occupied.count) = box_at(panel, &layer->points[j], 2);
            else if (j && (layer->kind == LAYER_LINE || layer->kind == LAYER_THIN_LINE))
                occupy_line(arena, &occupied, box_at(panel, &layer->points[j - 1], 0),
                            box_at(panel, &layer->points[j], 0));
        }
    }
    return occupied;
}

/* Tries the sides of the point in order of preference, and returns whether one was free. */
static bool place_label(const Panel *panel, const Canvas *canvas, Arena *arena, LabelBoxes *occupied,
                        ChartPoint *label) {
    static const double sides[][2] = {{1, 0},   {-1, 0},    {0, -1},    {0, 1},    {1, -0.7}, {-1, 0.7},
                                      {1, 0.7}, {-1, -0.7}, {-0.5, -1}, {0.5, -1}, {-0.5, 1}};
    LabelBox at = box_at(panel, label, 0);
    double half_width_pt = canvas_text_pt(canvas, label->text, FONT_SMALL) / 2,
           half_height_pt = canvas_note_line_pt(canvas) / 2 - 0.5;
    for (size_t i = 0; i < COUNT_OF(sides); i++) {
        LabelBox box = {at.x + sides[i][0] * (half_width_pt + 3.5), at.y + sides[i][1] * (half_height_pt + 3),
                        half_width_pt, half_height_pt};
        if (is_free(panel, *occupied, box)) {
            *ARENA_PUSH(arena, occupied->items, occupied->count) = box;
            label->x = ticks_value(&panel->x, box.x / panel->width_pt);
            label->y = ticks_value(&panel->y, box.y / panel->height_pt);
            return true;
        }
    }
    return false;
}

size_t point_labels_place(Panel *panel, const Canvas *canvas, Arena *arena) {
    LabelBoxes occupied = find_occupied(panel, arena);
    size_t unplaced = 0;
    for (size_t i = 0; i < panel->layer_count; i++) {
        Layer *layer = panel->layers[i];
        if (layer->kind != LAYER_POINT_LABELS)
            continue;
        size_t kept = 0;
        for (size_t j = 0; j < layer->count; j++)
            if (place_label(panel, canvas, arena, &occupied, &layer->points[j]))
                layer->points[kept++] = layer->points[j];
        unplaced += layer->count - kept;
        layer->count = kept;
    }
    return unplaced;
}
