/* Each winner's arithmetic rate against its arithmetic intensity, under its device's own measured limits. */
#include <math.h>

#include "report/plot/plot.h"

enum { MOST_ROOMY_PANELS = 4, MOST_SHARED_POINTS = 16 };

static const char *const main_roof = "peak/fp32";

static bool is_drawn(const SelectedResult *entry) {
    const ProblemRecord *problem = entry->result.problem;
    return entry->is_featured && !entry->absence && problem->flops > 0 && problem->bytes > 0 &&
           entry->result.trial.median_ns > 0 && !text_equal(problem->suite, "peak");
}

/* Another tool's figures have no times, from which the store works out a roofline. */
static Roofline published_roofline(const Selection *selection, const DeviceColumn *column) {
    Roofline roofline = {NAN, NAN};
    for (const BenchmarkGroup *benchmark_group = selection->benchmark_groups;
         benchmark_group && benchmark_group < selection->benchmark_groups + selection->benchmark_count;
         benchmark_group++) {
        const SelectedResult *entry = selection_featured(benchmark_group, column);
        double rate = entry ? entry->result.trial.published_rate : (double)NAN;
        if (text_equal(benchmark_group->suite, "stream"))
            roofline.bytes_per_ns = fmax(roofline.bytes_per_ns, rate);
        if (text_equal(benchmark_group->name, main_roof))
            roofline.operations_per_ns = rate;
    }
    return roofline;
}

typedef struct {
    const SelectedResult *any; /* of the device */
    SelectedResults points;
    Roofline roofline;
} Device;

typedef struct {
    const Selection *selection;
    Device *items;
    size_t count, point_count;
    double least_intensity, most_intensity;
} Devices;

static void widen(Devices *devices, double intensity) {
    devices->least_intensity = fmin(devices->least_intensity, intensity / 2);
    devices->most_intensity = fmax(devices->most_intensity, intensity * 3);
}

/* A device's benchmarks may come from several runs, and a point must not stand above the roof of another. */
static Roofline highest_roofline(const Selection *selection, const DeviceColumn *column) {
    Roofline highest = {NAN, NAN};
    SelectedResults device_runs = selection_device_runs(selection);
    for (size_t i = 0; i < device_runs.count; i++) {
        if (device_runs.items[i]->column != column)
            continue;
        Roofline roofline = selection_roofline(selection, device_runs.items[i], main_roof);
        highest = (Roofline){fmax(highest.bytes_per_ns, roofline.bytes_per_ns),
                             fmax(highest.operations_per_ns, roofline.operations_per_ns)};
    }
    return highest;
}

static void add_device(Devices *devices, Chart *chart, const Selection *selection,
                       const DeviceColumn *column) {
    Device device = {};
    for (const BenchmarkGroup *benchmark_group = selection->benchmark_groups;
         benchmark_group && benchmark_group < selection->benchmark_groups + selection->benchmark_count;
         benchmark_group++) {
        for (const SelectedResult *entry = benchmark_group->entries;
             entry && entry < benchmark_group->entries + benchmark_group->count; entry++) {
            device.any = entry->column == column && !device.any ? entry : device.any;
            if (entry->column == column && is_drawn(entry))
                *ARENA_PUSH(chart->arena, device.points.items, device.points.count) = entry;
        }
    }
    if (!device.any)
        return;
    device.roofline = column->device_run->is_by_clsweep ? highest_roofline(selection, column)
                                                        : published_roofline(selection, column);
    double ridge = device.roofline.operations_per_ns / device.roofline.bytes_per_ns;
    if (isnan(ridge)) {
        chart_add_note(chart, arena_format(chart->arena, "%s has no roofline: it lacks stream or %s.",
                                           column->name, main_roof));
        return;
    }
    widen(devices, ridge);
    for (size_t i = 0; i < device.points.count; i++)
        widen(devices,
              device.points.items[i]->result.problem->flops / device.points.items[i]->result.problem->bytes);
    devices->point_count += device.points.count;
    *ARENA_PUSH(chart->arena, devices->items, devices->count) = device;
}

static void add_roof(Chart *chart, Panel *panel, const Devices *devices, const Device *device,
                     const char *roof) {
    const SelectedResult *entry = device->any;
    Roofline roofline = device->roofline;
    if (roof != main_roof)
        roofline.operations_per_ns = selection_roofline(devices->selection, entry, roof).operations_per_ns;
    double ridge = roofline.operations_per_ns / roofline.bytes_per_ns;
    if (isnan(ridge))
        return;
    Layer *layer =
        chart_add_layer(chart, panel, roof == main_roof ? LAYER_LINE : LAYER_GUIDE, chart_pen(entry->column),
                        arena_format(chart->arena, "%s, stream and %s", entry->column->name, roof));
    const double corners[] = {devices->least_intensity,
                              fmin(fmax(ridge, devices->least_intensity), devices->most_intensity),
                              devices->most_intensity};
    for (size_t i = 0; i < COUNT_OF(corners); i++)
        chart_add_point(
            chart, panel, layer,
            (ChartPoint){.x = corners[i],
                         .y = fmin(roofline.operations_per_ns, corners[i] * roofline.bytes_per_ns)});
    if (roof != main_roof)
        chart_add_note(chart, arena_format(chart->arena, "A thin line is the limit from %s.", roof));
}

static void draw_device(Chart *chart, Panel *panel, const Devices *devices, const Device *device) {
    const DeviceColumn *column = device->any->column;
    Strings roofs = {};
    strings_add_distinct(chart->arena, &roofs, main_roof);
    for (size_t i = 0; i < device->points.count; i++) {
        const char *roof = device->points.items[i]->result.problem->roof;
        if (roof && *roof)
            strings_add_distinct(chart->arena, &roofs, roof);
    }
    chart_cite(chart, device->any);
    for (size_t i = 0; i < roofs.count; i++)
        add_roof(chart, panel, devices, device, roofs.items[i]);
    Layer *marks = chart_add_layer(chart, panel, LAYER_MARKS, chart_pen(column), column->name);
    Layer *names = chart_add_layer(chart, panel, LAYER_NAMES, chart_pen(column), "where the names stand");
    for (size_t i = 0; i < device->points.count; i++) {
        const SelectedResult *entry = device->points.items[i];
        const TrialRecord *trial = &entry->result.trial;
        double flops = entry->result.problem->flops, intensity = flops / entry->result.problem->bytes;
        chart_add_point(chart, panel, marks,
                        (ChartPoint){intensity, flops / trial->median_ns, flops / trial->ci_high_ns,
                                     flops / trial->ci_low_ns, .comment = chart_cite(chart, entry)});
        const char *name = entry->result.problem->benchmark;
        if (devices->point_count <= MOST_SHARED_POINTS && *entry->size_text)
            name = arena_format(chart->arena, "%s, %s", name, entry->size_text);
        chart_add_point(chart, panel, names,
                        (ChartPoint){intensity, flops / trial->median_ns, .colour = INK, .text = name});
    }
}

void plot_roofline(Chart *chart, const Selection *selection, const PlotOptions *options) {
    (void)options;
    Devices devices = {selection, .least_intensity = NAN, .most_intensity = NAN};
    for (size_t i = 0; i < selection->column_count; i++)
        add_device(&devices, chart, selection, &selection->columns[i]);
    bool is_shared = devices.count == 1 || devices.point_count <= MOST_SHARED_POINTS;
    Panel *panel = nullptr;
    for (const Device *device = devices.items;
         device && device < devices.items + devices.count && devices.point_count; device++) {
        if (!panel || !is_shared)
            panel = chart_add_panel(chart, is_shared ? nullptr : device->any->column->name);
        panel->x.title = "Arithmetic intensity (FLOP/B)";
        panel->y.title = "Rate (GFLOP/s)";
        panel->x.scale = panel->y.scale = SCALE_LOG;
        draw_device(chart, panel, &devices, device);
    }
    if (is_shared)
        plot_add_device_keys(chart, selection, KEY_CURVE);
    chart_add_note(chart, "Lines: each device's own best stream bandwidth and fp32 peak.");
    if (devices.point_count > MOST_SHARED_POINTS)
        chart_add_note(chart, "The data file gives each point's size.");
    chart->least_panel_pt = (devices.count > MOST_ROOMY_PANELS ? 1 : 1.4) * PLOT_PANEL_PT;
    chart->prefers_wide = !is_shared || devices.point_count > MOST_SHARED_POINTS;
}
