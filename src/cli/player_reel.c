#include "cli/player_reel.h"

#include <math.h>

#include "job/plan.h"

enum { MAX_CLOSE_UP_SIDE_PX = 4096 };

/* Losing the rim of a board is better than halving it. */
static const double max_overflow = 1.25;

bool reel_open(struct reel *reel, struct job *job, bool is_endless, bool has_color, struct lifegen_error *error)
{
    *reel = (struct reel){.job = job, .is_endless = is_endless, .look = job->look, .timeline = job->plan.timeline};
    reel->scene = job_scene(job);
    reel->scene.timeline = &reel->timeline;
    if (is_endless && !reel->scene.loop_generations && reel->timeline.pace == PACE_STEADY) {
        /* No short last step, since it is not the last. */
        reel->timeline.frames = max_int64(2, 1 + reel->timeline.generations / reel->timeline.first_step);
        reel->timeline.generations = (reel->timeline.frames - 1) * reel->timeline.first_step;
    }
    reel->look.bare = true;
    reel->look.graph = false;
    if (!has_color) {
        static const struct color white = {255, 255, 255};
        reel->look.color_by = COLOR_BY_STATE;
        reel->look.color_count = min_int(3, job->universe->rule->states);
        reel->look.colors[0] = reel->look.background = (struct color){0};
        reel->look.colors[1] = reel->look.colors[2] = white;
        reel->look.has_background = true;
        reel->look.grid = false;
    }
    reel->universe = universe_clone(job->universe, error);
    return reel->universe != NULL;
}

static void drop_picture(struct reel *reel)
{
    frame_free(&reel->frame);
    renderer_free(reel->renderer);
    reel->renderer = NULL;
}

void reel_close(struct reel *reel)
{
    drop_picture(reel);
    camera_free(&reel->later_camera);
    universe_free(reel->universe);
}

static bool rewind_loop(struct reel *reel, struct lifegen_error *error)
{
    universe_free(reel->universe);
    reel->universe = universe_clone(reel->job->universe, error);
    reel->index = 0;
    return reel->universe != NULL;
}

static void size_picture(struct reel *reel, int width_px, int height_px, bool close_up)
{
    struct look *look = &reel->look;
    look->width_px = width_px;
    look->height_px = height_px;
    look->cell_px = look->reduction = 0;
    if (reel->scene.camera->zooms)
        return;
    int cell_px = max_int(1, reel->job->look.cell_px);
    double width = (double)rect_width(reel->scene.camera->home);
    double height = (double)rect_height(reel->scene.camera->home);
    double most_across = close_up ? MAX_CLOSE_UP_SIDE_PX : width_px * max_overflow;
    double most_down = close_up ? MAX_CLOSE_UP_SIDE_PX : height_px * max_overflow;
    while (cell_px > 1 && (width * cell_px > most_across || height * cell_px > most_down))
        cell_px--;
    width *= cell_px;
    height *= cell_px;
    for (; width > most_across || height > most_down; look->reduction++) {
        width /= 2;
        height /= 2;
    }
    look->cell_px = look->reduction ? 0 : cell_px;
    look->width_px = max_int(width_px, (int)ceil(width));
    look->height_px = max_int(height_px, (int)ceil(height));
}

bool reel_fit(struct reel *reel, int width_px, int height_px, bool close_up, struct lifegen_error *error)
{
    drop_picture(reel);
    size_picture(reel, width_px, height_px, close_up);
    /* A loop's history is warmed up for its first frame. */
    if (reel->scene.loop_generations && reel->look.color_by != COLOR_BY_STATE && !rewind_loop(reel, error))
        return false;
    reel->scene.start = reel->universe;
    reel->renderer = renderer_open(&reel->look, &reel->scene, error);
    return reel->renderer && frame_init(&reel->frame, renderer_canvas(reel->renderer), error);
}

/* Frames the next stretch of an endless run, unless the view is the user's own or still holds all that matters. */
static bool plan_further(struct reel *reel, bool *was_reframed, struct lifegen_error *error)
{
    struct camera_request request = plan_camera_request(reel->job->settings);
    if (request.mode == VIEW_FIXED)
        return true;
    struct camera camera = {0};
    bool planned = camera_plan(&camera, &request, reel->universe, &reel->timeline, error);
    const struct camera *before = reel->scene.camera;
    if (!planned || (!before->pans && !before->zooms && rect_contains(before->home, camera.reach))) {
        camera_free(&camera);
        return planned;
    }
    drop_picture(reel);
    camera_free(&reel->later_camera);
    reel->later_camera = camera;
    reel->scene.camera = &reel->later_camera;
    *was_reframed = true;
    return true;
}

bool reel_advance(struct reel *reel, bool *was_reframed, struct lifegen_error *error)
{
    int64_t last = reel->timeline.frames - 1;
    if (reel->index == last && reel->scene.loop_generations) {
        *was_reframed |= renderer_keeps_history(reel->renderer);
        return rewind_loop(reel, error);
    }
    /* Keyframes end at their last view. */
    if (reel->index < last)
        reel->index++;
    if (!renderer_advance(reel->renderer, reel->universe, reel->index, error))
        return false;
    if (reel->index < last || !reel->is_endless || reel->scene.loop_generations || reel->job->settings->keyframes.count)
        return true;
    reel->index = 0;
    return plan_further(reel, was_reframed, error);
}

bool reel_paint(struct reel *reel, struct lifegen_error *error)
{
    reel->frame.index = reel->index;
    return renderer_paint(reel->renderer, reel->universe, &reel->frame, error) &&
           universe_population(reel->universe, &reel->frame.census.population, error);
}
