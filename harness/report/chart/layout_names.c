#include <math.h>

#include "report/chart/layout.h"
#include "report/chart/ticks.h"

/* In points from the plotting area's lower left corner. */
typedef struct {
    double x, y, half_width, half_height;
} Box;

typedef struct {
    Box *items;
    size_t count;
} Boxes;

static Box box_at(const Panel *panel, const ChartPoint *point, double half_pt) {
    return (Box){panel->width_pt * ticks_fraction(&panel->x, point->x),
                 panel->height_pt * ticks_fraction(&panel->y, point->y), half_pt, half_pt};
}

static bool is_free(const Panel *panel, Boxes taken, Box box) {
    for (const Box *other = taken.items; other && other < taken.items + taken.count; other++)
        if (fabs(other->x - box.x) < other->half_width + box.half_width &&
            fabs(other->y - box.y) < other->half_height + box.half_height)
            return false;
    return box.x > box.half_width && box.x + box.half_width < panel->width_pt && box.y > box.half_height &&
           box.y + box.half_height < panel->height_pt;
}

static void take_line(Arena *arena, Boxes *taken, Box from, Box to) {
    int steps = (int)(hypot(to.x - from.x, to.y - from.y) / 3) + 1;
    for (int i = 0; i < steps; i++)
        *ARENA_PUSH(arena, taken->items, taken->count) =
            (Box){from.x + (to.x - from.x) * i / steps, from.y + (to.y - from.y) * i / steps, 0.2, 0.2};
}

static Boxes drawn_in(const Panel *panel, Arena *arena) {
    Boxes taken = {};
    for (size_t i = 0; i < panel->layer_count; i++) {
        const Layer *layer = panel->layers[i];
        for (size_t j = 0; j < layer->count; j++) {
            if (layer->kind == LAYER_MARKS)
                *ARENA_PUSH(arena, taken.items, taken.count) = box_at(panel, &layer->points[j], 2);
            else if (j && (layer->kind == LAYER_LINE || layer->kind == LAYER_GUIDE))
                take_line(arena, &taken, box_at(panel, &layer->points[j - 1], 0),
                          box_at(panel, &layer->points[j], 0));
        }
    }
    return taken;
}

static bool place_name(const Panel *panel, const Canvas *canvas, Arena *arena, Boxes *taken,
                       ChartPoint *name) {
    static const double sides[][2] = {{1, 0},   {-1, 0},    {0, -1},    {0, 1},    {1, -0.7}, {-1, 0.7},
                                      {1, 0.7}, {-1, -0.7}, {-0.5, -1}, {0.5, -1}, {-0.5, 1}};
    Box at = box_at(panel, name, 0);
    double half_width = canvas_text_pt(canvas, name->text, FONT_SMALL) / 2,
           half_height = canvas_note_pt(canvas) / 2 - 0.5;
    for (size_t i = 0; i < COUNT_OF(sides); i++) {
        Box box = {at.x + sides[i][0] * (half_width + 3.5), at.y + sides[i][1] * (half_height + 3),
                   half_width, half_height};
        if (is_free(panel, *taken, box)) {
            *ARENA_PUSH(arena, taken->items, taken->count) = box;
            name->x = ticks_value(&panel->x, box.x / panel->width_pt);
            name->y = ticks_value(&panel->y, box.y / panel->height_pt);
            return true;
        }
    }
    return false;
}

size_t layout_names(Panel *panel, const Canvas *canvas, Arena *arena) {
    Boxes taken = drawn_in(panel, arena);
    size_t unplaced = 0;
    for (size_t i = 0; i < panel->layer_count; i++) {
        Layer *layer = panel->layers[i];
        if (layer->kind != LAYER_NAMES)
            continue;
        size_t kept = 0;
        for (size_t j = 0; j < layer->count; j++)
            if (place_name(panel, canvas, arena, &taken, &layer->points[j]))
                layer->points[kept++] = layer->points[j];
        unplaced += layer->count - kept;
        layer->count = kept;
    }
    return unplaced;
}
