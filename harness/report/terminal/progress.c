#include "report/terminal/progress.h"

#include <math.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/host.h"

static constexpr int BAR_COLUMNS = 20;
static constexpr int FIXED_COLUMNS = BAR_COLUMNS + 25;
static constexpr double REDRAW_S = 0.1;
static constexpr double FIRST_ESTIMATE_S = 2;

typedef struct {
    bool has_bar;
    double total_work, done_work, problem_work;
    double start_s, drawn_s;
    const char *title;
} ProgressState;

static ProgressState progress;

/* This is also the hook that runs before any message is printed. */
static void erase_bar(ExitCode, const char *) {
    fputs("\r\033[K", stderr);
}

static void start_progress(double total_work) {
    progress = (ProgressState){.total_work = fmax(total_work, 1), .start_s = host_now_s(), .title = ""};
    progress.has_bar = isatty(STDERR_FILENO);
    fail_set_hook(progress.has_bar ? erase_bar : nullptr);
}

static void stop_progress(void) {
    if (progress.has_bar)
        erase_bar(EXIT_OK, "");
    progress.has_bar = false;
    fail_set_hook(nullptr);
}

static void update_bar(double fraction) {
    double now_s = host_now_s(), elapsed_s = now_s - progress.start_s;
    if (!progress.has_bar || now_s - progress.drawn_s < REDRAW_S)
        return;
    progress.drawn_s = now_s;
    double done = fmin(1, (progress.done_work + fraction * progress.problem_work) / progress.total_work);
    char time_left[32] = "";
    if (elapsed_s > FIRST_ESTIMATE_S && done > 0) {
        int left_s = (int)fmin(ceil(elapsed_s * (1 - done) / done), 59999);
        snprintf(time_left, sizeof time_left, "%d:%02d left", left_s / 60, left_s % 60);
    }
    struct winsize window = {};
    int columns = ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col ? window.ws_col : 80;
    int filled = (int)(done * BAR_COLUMNS),
        title_columns = columns > FIXED_COLUMNS ? columns - FIXED_COLUMNS : 0;
    fprintf(stderr, "\r[%.*s%*s] %3.0f%% %-12s %.*s\033[K", filled, "####################",
            BAR_COLUMNS - filled, "", 100 * done, time_left, title_columns, progress.title);
}

static void begin_benchmark(const char *title) {
    progress.title = title;
    progress.drawn_s = 0;
    if (!progress.has_bar)
        fprintf(stderr, "[%3.0f%%] %s\n",
                100 * (progress.done_work + progress.problem_work) / progress.total_work, title);
}

static void begin_problem(double work) {
    progress.done_work += progress.problem_work;
    progress.problem_work = work;
    update_bar(0);
}

const ProgressCallbacks progress_on_stderr = {.start = start_progress,
                                              .begin_benchmark = begin_benchmark,
                                              .begin_problem = begin_problem,
                                              .update = update_bar,
                                              .stop = stop_progress};
