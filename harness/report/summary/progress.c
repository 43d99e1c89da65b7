#include "report/summary/progress.h"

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
    bool is_on, has_bar;
    double total, done, piece, start_s, drawn_s;
    const char *title;
} Progress;

static Progress progress;

static void erase(ExitCode code, const char *message) {
    (void)code, (void)message;
    fputs("\r\033[K", stderr);
}

void progress_start(double total_work) {
    progress = (Progress){.is_on = true, .total = fmax(total_work, 1), .start_s = host_now_s(), .title = ""};
    progress.has_bar = isatty(STDERR_FILENO);
    fail_set_hook(progress.has_bar ? erase : nullptr);
}

void progress_stop(void) {
    if (progress.has_bar)
        erase(EXIT_OK, "");
    progress.is_on = progress.has_bar = false;
    fail_set_hook(nullptr);
}

void progress_within(double share) {
    double now_s = host_now_s(), elapsed_s = now_s - progress.start_s;
    if (!progress.has_bar || now_s - progress.drawn_s < REDRAW_S)
        return;
    progress.drawn_s = now_s;
    double done = fmin(1, (progress.done + share * progress.piece) / progress.total);
    char left[32] = "";
    if (elapsed_s > FIRST_ESTIMATE_S && done > 0) {
        int left_s = (int)fmin(ceil(elapsed_s * (1 - done) / done), 59999);
        snprintf(left, sizeof left, "%d:%02d left", left_s / 60, left_s % 60);
    }
    struct winsize window = {};
    int columns = ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col ? window.ws_col : 80;
    int filled = (int)(done * BAR_COLUMNS), room = columns > FIXED_COLUMNS ? columns - FIXED_COLUMNS : 0;
    fprintf(stderr, "\r[%.*s%*s] %3.0f%% %-12s %.*s\033[K", filled, "####################",
            BAR_COLUMNS - filled, "", 100 * done, left, room, progress.title);
}

void progress_title(const char *title) {
    progress.title = title;
    progress.drawn_s = 0;
    if (progress.is_on && !progress.has_bar)
        fprintf(stderr, "[%3.0f%%] %s\n", 100 * (progress.done + progress.piece) / progress.total, title);
}

void progress_next(double work) {
    progress.done += progress.piece;
    progress.piece = work;
    progress_within(0);
}
