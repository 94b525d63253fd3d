#include "cli/progress.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/number.h"

#define FIRST_DELAY_SECONDS 0.5
#define REDRAW_SECONDS 0.1

enum { WIDEST_BAR = 30, TEXT_COLUMNS = 48, USUAL_COLUMNS = 80 };

struct progress progress_begin(bool quiet)
{
    const char *terminal = getenv("TERM");
    double now = clock_seconds();
    return (struct progress){
        .is_enabled = !quiet && isatty(STDERR_FILENO) && !(terminal && strcmp(terminal, "dumb") == 0),
        .stage_seconds = now,
        .due_seconds = now + FIRST_DELAY_SECONDS,
    };
}

static void describe_wait(char *text, size_t size, double seconds)
{
    if (seconds < 99)
        snprintf(text, size, ", %.0f s left", seconds + 0.5);
    else if (seconds < 99 * 60)
        snprintf(text, size, ", %.0f min left", seconds / 60);
    else if (seconds < 999 * 3600)
        snprintf(text, size, ", %.1f h left", seconds / 3600);
}

static void draw(const struct progress *progress, double now)
{
    struct winsize window = {0};
    int columns = ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col ? window.ws_col : USUAL_COLUMNS;
    int width = max_int(0, min_int(WIDEST_BAR, columns - TEXT_COLUMNS));
    char bar[WIDEST_BAR + 1] = "", wait[32] = "", line[160];
    memset(bar, '-', (size_t)width);
    memset(bar, '#', (size_t)(progress->fraction * width));
    if (progress->fraction > 0)
        describe_wait(wait, sizeof wait, (now - progress->stage_seconds) * (1 / progress->fraction - 1));
    snprintf(line, sizeof line, "%s [%s] %d%%%s", progress->stage, bar, (int)(100 * progress->fraction), wait);
    fprintf(stderr, "\r%.*s\033[K", columns - 1, line);
}

void progress_update(struct progress *progress, const char *stage, double fraction)
{
    if (!progress->is_enabled)
        return;
    double now = clock_seconds();
    if (stage != progress->stage)
        progress->stage_seconds = now;
    progress->stage = stage;
    progress->fraction = fraction < 0 ? 0 : fraction > 1 ? 1 : fraction;
    if (now < progress->due_seconds)
        return;
    progress->due_seconds = now + REDRAW_SECONDS;
    progress->is_drawn = true;
    draw(progress, now);
}

void progress_erase(struct progress *progress)
{
    if (progress->is_drawn)
        fputs("\r\033[K", stderr);
    progress->is_drawn = false;
}
