#include "sweep/snapshot.h"

#include "job/plan.h"
#include "sweep/thumbnail.h"

/* Single cells are worth a larger picture, and they pack well. */
enum { MAX_UNREDUCED_CELLS = 90000, REDUCED_SIDE_PX = 128, SMALLEST_SQUARE_PX = 8, LARGEST_SQUARE_PX = 256 };

bool snapshot_needs_run(const struct job *job)
{
    return !plan_is_timeless(job, NEEDS_PIXELS);
}

static struct look small_look(const struct job *job, const struct camera *camera)
{
    struct look look = job->look;
    look.bare = true;
    look.grid = look.graph = false;
    look.title = look.font_file = NULL;
    look.cell_px = look.reduction = look.width_px = look.height_px = 0;

    uint64_t width = rect_width(camera->home), height = rect_height(camera->home);
    uint64_t side = width > height ? width : height;
    enum view_mode mode = plan_camera_request(job->settings).mode;
    if (mode == VIEW_KEYFRAMES || camera->zooms) {
        look.width_px = look.height_px = REDUCED_SIDE_PX;
    } else if (mode != VIEW_FIXED && job->start->grid.edge == EDGE_OPEN) {
        /* Squares whose sides are powers of two can all be enlarged to one size. */
        look.width_px = SMALLEST_SQUARE_PX;
        while ((uint64_t)look.width_px < side && look.width_px < LARGEST_SQUARE_PX)
            look.width_px *= 2;
        look.height_px = look.width_px;
        look.cell_px = side <= LARGEST_SQUARE_PX;
    } else if (side <= THUMBNAIL_MAX_SIDE_PX && width * height <= MAX_UNREDUCED_CELLS) {
        look.cell_px = 1;
    } else {
        while ((side - 1) >> look.reduction >= REDUCED_SIDE_PX)
            look.reduction++;
    }
    return look;
}

static bool paint_last_frame(struct buffer *buffer, const struct job *job, const struct scene *scene,
                             struct universe *universe, struct lifegen_error *error)
{
    struct look look = small_look(job, scene->camera);
    struct renderer *renderer = renderer_open(&look, scene, error);
    struct frame frame = {0};
    bool ok = renderer && frame_init(&frame, renderer_canvas(renderer), error);
    for (frame.index = 0; ok && frame.index + 1 < scene->timeline->frames;)
        ok = renderer_advance(renderer, universe, ++frame.index, error) &&
             host_poll(job->host, universe->generation, error);
    ok = ok && renderer_paint(renderer, universe, &frame, error);
    if (ok)
        thumbnail_append(buffer, &frame);
    frame_free(&frame);
    renderer_free(renderer);
    return ok && buffer_check(buffer, error);
}

bool snapshot_append(struct buffer *buffer, const struct job *job, struct lifegen_error *error)
{
    bool needs_run = snapshot_needs_run(job);
    struct scene scene = job_scene(job);
    if (!needs_run)
        scene.timeline = &timeline_of_one_frame;
    struct camera camera = {0};
    struct camera_request request = plan_camera_request(job->settings);
    if (!needs_run || rect_is_empty(scene.camera->home))
        scene.camera = &camera;
    struct universe *universe = needs_run ? universe_clone(job->universe, error) : job->universe;
    bool ok = universe &&
              (scene.camera != &camera || camera_plan(&camera, &request, universe, scene.timeline, error)) &&
              paint_last_frame(buffer, job, &scene, universe, error);
    if (needs_run)
        universe_free(universe);
    camera_free(&camera);
    return ok;
}
