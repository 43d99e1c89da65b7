#include "report/plot/plot_roofline.h"

#include <math.h>

static constexpr size_t MOST_WIDE_PANELS = 4;
/* With more points than this, each device gets a panel of its own, and labels leave out the size. */
static constexpr size_t MOST_SHARED_POINTS = 16;

static const char *const main_roof = "peak/fp32";

static bool is_drawn(const SelectedResult *selected) {
    const ProblemRecord *problem = selected->result.problem;
    return selected->is_featured && !selected->absence && problem->flops > 0 && problem->bytes > 0 &&
           selected->result.trial.median_ns > 0 && !text_equal(problem->suite, "peak");
}

/* Takes the roofline from published rates. Another tool's results have no times, from which the store could
 * compute one. */
static Roofline published_roofline(const Selection *selection, const DeviceColumn *column) {
    Roofline roofline = {NAN, NAN};
    for (const BenchmarkGroup *benchmark = selection->benchmark_groups;
         benchmark && benchmark < selection->benchmark_groups + selection->benchmark_count; benchmark++) {
        const SelectedResult *selected = selection_featured(benchmark, column);
        double rate = selected ? selected->result.trial.published_rate : (double)NAN;
        if (text_equal(benchmark->suite, "stream"))
            roofline.bytes_per_ns = fmax(roofline.bytes_per_ns, rate);
        if (text_equal(benchmark->name, main_roof))
            roofline.operations_per_ns = rate;
    }
    return roofline;
}

typedef struct {
    const SelectedResult *any_result;
    SelectedResults points;
    Roofline roofline;
} RooflineDevice;

typedef struct {
    const Selection *selection;
    RooflineDevice *items;
    size_t count, point_count;
    double least_intensity, most_intensity;
} RooflineDevices;

static void include_intensity(RooflineDevices *devices, double intensity) {
    devices->least_intensity = fmin(devices->least_intensity, intensity / 2);
    devices->most_intensity = fmax(devices->most_intensity, intensity * 3);
}

/* A device's benchmarks may come from several runs. The highest limits among them are used, so that no point
 * stands above the roof of another run. */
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

static void add_device(RooflineDevices *devices, Chart *chart, const Selection *selection,
                       const DeviceColumn *column) {
    RooflineDevice device = {};
    for (const BenchmarkGroup *benchmark = selection->benchmark_groups;
         benchmark && benchmark < selection->benchmark_groups + selection->benchmark_count; benchmark++) {
        for (const SelectedResult *selected = benchmark->results;
             selected && selected < benchmark->results + benchmark->count; selected++) {
            device.any_result =
                selected->column == column && !device.any_result ? selected : device.any_result;
            if (selected->column == column && is_drawn(selected))
                *ARENA_PUSH(chart->arena, device.points.items, device.points.count) = selected;
        }
    }
    if (!device.any_result)
        return;
    device.roofline = column->device_run->is_by_clsweep ? highest_roofline(selection, column)
                                                        : published_roofline(selection, column);
    double ridge = device.roofline.operations_per_ns / device.roofline.bytes_per_ns;
    if (isnan(ridge)) {
        chart_add_note(chart, arena_format(chart->arena, "%s has no roofline: it lacks stream or %s.",
                                           column->name, main_roof));
        return;
    }
    include_intensity(devices, ridge);
    for (size_t i = 0; i < device.points.count; i++)
        include_intensity(devices, device.points.items[i]->result.problem->flops /
                                       device.points.items[i]->result.problem->bytes);
    devices->point_count += device.points.count;
    *ARENA_PUSH(chart->arena, devices->items, devices->count) = device;
}

static void add_roof_line(Chart *chart, Panel *panel, const RooflineDevices *devices,
                          const RooflineDevice *device, const char *roof) {
    const SelectedResult *selected = device->any_result;
    Roofline roofline = device->roofline;
    if (roof != main_roof)
        roofline.operations_per_ns = selection_roofline(devices->selection, selected, roof).operations_per_ns;
    double ridge = roofline.operations_per_ns / roofline.bytes_per_ns;
    if (isnan(ridge))
        return;
    Layer *layer = chart_add_layer(
        chart, panel, roof == main_roof ? LAYER_LINE : LAYER_THIN_LINE, chart_device_style(selected->column),
        arena_format(chart->arena, "%s, stream and %s", selected->column->name, roof));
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

static void draw_device(Chart *chart, Panel *panel, const RooflineDevices *devices,
                        const RooflineDevice *device) {
    const DeviceColumn *column = device->any_result->column;
    Strings roofs = {};
    strings_add_distinct(chart->arena, &roofs, main_roof);
    for (size_t i = 0; i < device->points.count; i++) {
        const char *roof = device->points.items[i]->result.problem->roof;
        if (roof && *roof)
            strings_add_distinct(chart->arena, &roofs, roof);
    }
    chart_add_source(chart, device->any_result);
    for (size_t i = 0; i < roofs.count; i++)
        add_roof_line(chart, panel, devices, device, roofs.items[i]);
    Layer *marks = chart_add_layer(chart, panel, LAYER_MARKS, chart_device_style(column), column->name);
    Layer *labels = chart_add_layer(chart, panel, LAYER_POINT_LABELS, chart_device_style(column),
                                    "where the names stand");
    for (size_t i = 0; i < device->points.count; i++) {
        const SelectedResult *selected = device->points.items[i];
        const TrialRecord *trial = &selected->result.trial;
        double flops = selected->result.problem->flops, intensity = flops / selected->result.problem->bytes;
        chart_add_point(chart, panel, marks,
                        (ChartPoint){intensity, flops / trial->median_ns, flops / trial->ci_high_ns,
                                     flops / trial->ci_low_ns, .comment = chart_add_source(chart, selected)});
        const char *name = selected->result.problem->benchmark;
        if (devices->point_count <= MOST_SHARED_POINTS && *selected->size_text)
            name = arena_format(chart->arena, "%s, %s", name, selected->size_text);
        chart_add_point(
            chart, panel, labels,
            (ChartPoint){intensity, flops / trial->median_ns, .colour = COLOUR_TEXT, .text = name});
    }
}

void plot_roofline(Chart *chart, const Selection *selection, const PlotOptions *) {
    RooflineDevices devices = {selection, .least_intensity = NAN, .most_intensity = NAN};
    for (size_t i = 0; i < selection->column_count; i++)
        add_device(&devices, chart, selection, &selection->columns[i]);
    bool is_shared = devices.count == 1 || devices.point_count <= MOST_SHARED_POINTS;
    Panel *panel = nullptr;
    for (const RooflineDevice *device = devices.items;
         device && device < devices.items + devices.count && devices.point_count; device++) {
        if (!panel || !is_shared)
            panel = chart_add_panel(chart, is_shared ? nullptr : device->any_result->column->name);
        panel->x.title = "Arithmetic intensity (FLOP/B)";
        panel->y.title = "Rate (GFLOP/s)";
        panel->x.scale = panel->y.scale = SCALE_LOG;
        draw_device(chart, panel, &devices, device);
    }
    if (is_shared)
        plot_add_device_legend(chart, selection, LEGEND_CURVE);
    chart_add_note(chart, "Lines: each device's own best stream bandwidth and fp32 peak.");
    if (devices.point_count > MOST_SHARED_POINTS)
        chart_add_note(chart, "The data file gives each point's size.");
    chart->least_panel_pt = (devices.count > MOST_WIDE_PANELS ? 1 : 1.4) * PLOT_PANEL_PT;
    chart->prefers_wide = !is_shared || devices.point_count > MOST_SHARED_POINTS;
}
