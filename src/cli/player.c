#include "cli/player.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "cli/player_reel.h"
#include "cli/terminal_screen.h"

enum { MAX_FPS = 4000, MAX_DRAWS_PER_SECOND = 60, STATUS_BYTES = FRAME_TITLE_BYTES + 256 };

static const double min_fps = 0.25;
static const double poll_seconds = 0.05;

struct player {
    struct reel reel;
    struct screen screen;
    struct buffer out;
    char status[STATUS_BYTES];
    double fps;
    double due_seconds; /* when the next frame should show */
    int pan_x, pan_y;   /* pixels from the middle of a picture that is larger than the screen */
    bool is_paused, is_close_up, has_quit;
    bool needs_fitting, needs_clearing, needs_drawing;
};

static bool overflows(const struct player *player)
{
    const struct canvas *canvas = player->reel.frame.canvas;
    return canvas->width_px > player->screen.width_px || canvas->height_px > player->screen.height_px;
}

static void draw_status(struct player *player)
{
    const struct reel *reel = &player->reel;
    char scale[48] = "";
    if (reel->look.reduction)
        (void)snprintf(scale, sizeof scale, "  1:%llu", 1ULL << reel->look.reduction);
    char pace[32] = "paused";
    if (!player->is_paused)
        (void)snprintf(pace, sizeof pace, "%.4g fps", player->fps);
    char status[STATUS_BYTES];
    (void)snprintf(status, sizeof status, "%s%s%s alive  %s%s  | q quit  space %s%s%s", reel->frame.title,
                   reel->frame.title[0] ? "  " : "", count_to_text(reel->frame.census.population).digits, pace, scale,
                   player->is_paused ? "play  n step" : "pause  +/- speed", overflows(player) ? "  arrows" : "",
                   reel->look.reduction || player->is_close_up ? "  z zoom" : "");
    if (strcmp(status, player->status) == 0)
        return;
    memcpy(player->status, status, sizeof status);
    buffer_printf(&player->out, "\033[%d;1H%s\033[K", player->screen.rows + 1, status);
}

/* Keeps the screen inside the picture, and returns where it starts. */
static int pan_within(int *pan, int picture_px, int screen_px)
{
    int spare = picture_px - screen_px;
    int start = max_int(0, min_int(spare, spare / 2 + *pan));
    *pan = start - spare / 2;
    return start;
}

/* One write a frame, which terminals that know mode 2026 also show at one instant. */
static bool draw(struct player *player, struct lifegen_error *error)
{
    struct screen *screen = &player->screen;
    struct reel *reel = &player->reel;
    buffer_append_text(&player->out, "\033[?2026h");
    if (player->needs_clearing) {
        struct screen before = *screen;
        player->status[0] = '\0';
        if (!screen_reset(screen, terminal_size(), &player->out, error))
            return false;
        player->needs_fitting |= screen->width_px != before.width_px || screen->height_px != before.height_px;
    }
    if (player->needs_fitting && !reel_fit(reel, screen->width_px, screen->height_px, player->is_close_up, error))
        return false;
    player->needs_clearing = player->needs_fitting = player->needs_drawing = false;
    if (!reel_paint(reel, error))
        return false;
    int left = pan_within(&player->pan_x, reel->frame.canvas->width_px, screen->width_px);
    int top = pan_within(&player->pan_y, reel->frame.canvas->height_px, screen->height_px);
    screen_draw(screen, &reel->frame, left, top, &player->out);
    draw_status(player);
    buffer_append_text(&player->out, "\033[?2026l");
    return terminal_write(&player->out, error);
}

static bool advance(struct player *player, struct lifegen_error *error)
{
    const struct camera *camera = player->reel.scene.camera;
    struct rect home = camera->home;
    player->needs_drawing = true;
    if (!reel_advance(&player->reel, &player->needs_fitting, error))
        return false;
    /* Another framing may have another palette. */
    player->needs_clearing |= !rect_equal(home, player->reel.scene.camera->home);
    return true;
}

/* Runs the frames that are due, drawing only the last. A run that cannot keep up slows down and builds no backlog. */
static bool catch_up(struct player *player, struct lifegen_error *error)
{
    double now = clock_seconds();
    player->due_seconds = fmax(player->due_seconds, now - 2.0 / MAX_DRAWS_PER_SECOND);
    while (player->due_seconds <= now && !reel_has_ended(&player->reel) && !player->needs_fitting &&
           clock_seconds() < now + poll_seconds) {
        if (!advance(player, error))
            return false;
        player->due_seconds += 1 / player->fps;
    }
    return true;
}

static bool obey(struct player *player, int key, struct lifegen_error *error)
{
    player->needs_drawing = true;
    switch (key) {
    case 'q':
    case 'Q':
    case KEY_HANG_UP:
        player->has_quit = true;
        return true;
    case 'n':
    case '\n':
    case '\r':
        player->is_paused = true;
        return reel_has_ended(&player->reel) || advance(player, error);
    case ' ':
        player->is_paused = !player->is_paused;
        break;
    case '+':
    case '=':
    case '-':
        if (key == '-' ? player->fps / 2 >= min_fps : player->fps * 2 <= MAX_FPS)
            player->fps *= key == '-' ? 0.5 : 2;
        break;
    case 'z':
        player->is_close_up = !player->is_close_up;
        player->needs_fitting = player->needs_clearing = true;
        return true;
    default:
        player->pan_x += ((key == KEY_RIGHT) - (key == KEY_LEFT)) * (1 + player->screen.width_px / 8);
        player->pan_y += ((key == KEY_DOWN) - (key == KEY_UP)) * (1 + player->screen.height_px / 8);
        return true;
    }
    player->due_seconds = clock_seconds() + 1 / player->fps;
    return true;
}

static bool play(struct player *player, struct lifegen_error *error)
{
    const struct job *job = player->reel.job;
    double hold_seconds = (double)job->settings->hold_ms / 1000;
    double drawn_seconds = 0;
    player->due_seconds = clock_seconds() + 1 / player->fps;
    while (!player->has_quit) {
        player->needs_clearing |= terminal_was_disturbed();
        if (player->needs_drawing || player->needs_clearing) {
            drawn_seconds = clock_seconds();
            if (!draw(player, error))
                return false;
        }
        if (!host_poll(job->host, player->reel.universe->generation, error))
            return false;
        bool has_ended = reel_has_ended(&player->reel);
        if (has_ended && clock_seconds() >= drawn_seconds + hold_seconds)
            break;
        bool is_running = !player->is_paused && !has_ended;
        double wait_seconds = fmax(player->due_seconds, drawn_seconds + 1.0 / MAX_DRAWS_PER_SECOND) - clock_seconds();
        int key = terminal_wait_for_key(is_running ? fmin(wait_seconds, poll_seconds) : poll_seconds);
        if (key != KEY_NONE ? !obey(player, key, error) : is_running && !catch_up(player, error))
            return false;
    }
    return true;
}

/* A run that has ended by itself leaves its last picture behind. */
static bool print_last_frame(struct player *player, struct lifegen_error *error)
{
    const struct frame *frame = &player->reel.frame;
    screen_print(&player->screen, frame->canvas, &player->out);
    if (frame->title[0])
        buffer_printf(&player->out, "%s\n", frame->title);
    return terminal_write(&player->out, error);
}

bool player_run(struct job *job, bool has_length, struct lifegen_error *error)
{
    const char *no_color = getenv("NO_COLOR");
    struct player player = {.fps = (double)job->plan.fps.numerator / (double)job->plan.fps.denominator,
                            .is_paused = job->settings->given[OPTION_PAUSED],
                            .needs_clearing = true};
    player.screen.style = job->settings->style;
    player.screen.has_color = player.screen.style == STYLE_BLOCKS && !(no_color && no_color[0]);

    bool played = reel_open(&player.reel, job, !has_length, player.screen.has_color, error) && terminal_take(error);
    if (played) {
        played = play(&player, error);
        terminal_give_back();
    }
    played = played && (player.has_quit || print_last_frame(&player, error));
    reel_close(&player.reel);
    screen_free(&player.screen);
    buffer_free(&player.out);
    return played;
}
