#include "report/plot/plot_kinds.h"

#include "report/plot/plot_compare.h"
#include "report/plot/plot_distribution.h"
#include "report/plot/plot_heatmap.h"
#include "report/plot/plot_history.h"
#include "report/plot/plot_portability.h"
#include "report/plot/plot_roofline.h"
#include "report/plot/plot_scaling.h"
#include "report/plot/plot_unroll.h"

const PlotKind plot_kinds[] = {
    {"compare", plot_compare, .needs = "a result", .takes_baseline = true, .takes_metric = true},
    {"scaling", plot_scaling, .needs = "a benchmark at two sizes or more", .most_benchmarks = 9,
     .takes_x = true, .takes_metric = true},
    {"heatmap", plot_heatmap, .needs = "a benchmark that was swept over two axes", .most_benchmarks = 1,
     .takes_x = true, .takes_y = true, .takes_metric = true},
    {"unroll", plot_unroll,
     .needs = "a benchmark that was swept over PIXELS, UNROLL or the axis that --x names",
     .most_benchmarks = 1, .takes_x = true, .takes_metric = true},
    {"roofline", plot_roofline,
     .needs = "the suites stream and peak, and a benchmark that counts bytes and flops"},
    {"distribution", plot_distribution, .needs = "a winner with its samples", .most_benchmarks = 6},
    {"history", plot_history, .needs = "a result other than the reference figures", .most_benchmarks = 3,
     .takes_metric = true},
    {"portability", plot_portability, .needs = "a benchmark that clsweep measured on two devices or more"},
    {},
};
