/* Winners over time: a panel for each benchmark, and in it one series of each device. */
#include <math.h>

#include "report/figures.h"
#include "report/plot.h"

enum { MOST_MARKS = 40 };

typedef struct {
    const Entry *entry;
    PastSeries past;
    const char *size;
} Track;

typedef struct {
    Track *items;
    size_t count;
} Tracks;

static Tracks tracks_of(Arena *arena, const Selection *selection, const Topic *topic) {
    const Filter *filter = selection->filter;
    Tracks tracks = {0};
    for (const Subject *subject = selection->subjects;
         subject < selection->subjects + selection->subject_count; subject++) {
        const Entry *entry = selection_featured(topic, subject);
        if (!entry || subject->is_reference)
            continue;
        PastSeries past =
            survey_series(subject->store, arena, &entry->result,
                          filter->labels.count || filter->runs.count ? entry->result.run->label : NULL,
                          filter->sizes.count ? entry->result.problem->size : NULL);
        bool has_winner = false;
        for (size_t i = 0; i < past.count; i++)
            has_winner |= rate_of(&past.items[i].problem, &past.items[i].winner).value > 0;
        if (has_winner)
            *ARENA_PUSH(arena, tracks.items, tracks.count) = (Track){
                entry, past, figure_settings(arena, store_settings(subject->store, arena, past.size))};
    }
    return tracks;
}

static Rate latest_rate(const Track *track) {
    const PastResult *latest = &track->past.items[track->past.count - 1];
    return rate_of(&latest->problem, &latest->winner);
}

/* Rates in one unit share a panel; times do only at one size. */
static bool share_panel(const Track *left, const Track *right) {
    Rate rate = latest_rate(left);
    return text_equal(rate.unit, latest_rate(right).unit) &&
           (!text_equal(rate.unit, "ns") || text_equal(left->size, right->size));
}

static void add_track(Chart *chart, Panel *panel, const Track *track) {
    const Subject *subject = track->entry->subject;
    Layer *layer = chart_add_layer(
        chart, panel, track->past.count > MOST_MARKS ? LAYER_TREND : LAYER_CURVE, chart_pen(subject),
        arena_format(chart->arena, "%s, %s, label '%s'", subject->name, track->size, track->past.label));
    chart_cite(chart, track->entry);
    for (const PastResult *past = track->past.items; past < track->past.items + track->past.count; past++) {
        Rate rate = rate_of(&past->problem, &past->winner);
        bool is_alike = text_equal(rate.unit, latest_rate(track).unit);
        chart_add_point(chart, panel, layer,
                        (Point){round(past->time_s), is_alike ? rate.value : (double)NAN,
                                is_alike ? rate.low : (double)NAN, rate.high,
                                .comment = arena_format(chart->arena, "%s, run %lld (%s)", past->started_at,
                                                        (long long)past->run, past->run_uuid)});
    }
}

static void add_panel(Chart *chart, const Topic *topic, Tracks tracks, const PlotOptions *options) {
    Panel *panel = chart_add_panel(chart, topic->name);
    panel->x.scale = SCALE_DATES;
    panel->x.title = "Date (UTC)";
    Strings sizes = {0};
    for (const Track *track = tracks.items; track < tracks.items + tracks.count; track++) {
        if (share_panel(tracks.items, track)) {
            add_track(chart, panel, track);
            filter_add_distinct(chart->arena, &sizes, track->size);
        }
    }
    Text subtitle = {0};
    for (size_t i = 0; i < sizes.count; i++)
        text_add(&subtitle, "%s%s", i ? "; " : "", sizes.items[i]);
    panel->subtitle = text_finish(&subtitle, chart->arena);
    if (sizes.count > 1)
        chart_add_note(chart,
                       "Where a panel names several sizes, they differ by device, in the order of the key.");
    plot_finish_rates(chart, panel, options, latest_rate(tracks.items).unit);
}

void plot_history(Chart *chart, const Selection *selection, const PlotOptions *options) {
    size_t drawn = 0;
    for (size_t i = 0; i < selection->topic_count && plot_takes_more(options, drawn); i++) {
        Tracks tracks = tracks_of(chart->arena, selection, &selection->topics[i]);
        for (size_t first = 0; first < tracks.count; first++) {
            size_t earlier = 0;
            while (!share_panel(&tracks.items[earlier], &tracks.items[first]))
                earlier++;
            if (earlier == first)
                add_panel(chart, &selection->topics[i], (Tracks){tracks.items + first, tracks.count - first},
                          options);
        }
        drawn += tracks.count > 0;
    }
    plot_add_device_keys(chart, selection, KEY_CURVE);
}
