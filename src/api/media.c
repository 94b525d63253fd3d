/* Rendering and saving. */
#include <stdlib.h>

#include "api/handle.h"
#include "base/memory.h"
#include "job/plan.h"

static bool paint(struct lifegen *life, struct renderer *renderer, struct lifegen_picture *picture,
                  struct lifegen_error *error)
{
    const struct canvas *canvas = renderer_canvas(renderer);
    size_t stride = 3 * (size_t)canvas->width_px;
    struct frame frame = {0};
    bool is_painted = frame_init(&frame, canvas, error) &&
                      reserve(&life->rgb, &life->rgb_capacity, stride * (size_t)canvas->height_px, 1, error);
    frame.census.generation = life->universe->generation;
    is_painted = is_painted && renderer_paint(renderer, life->universe, &frame, error);
    if (is_painted) {
        frame_to_rgb(&frame, life->rgb, stride);
        *picture = (struct lifegen_picture){canvas->width_px, canvas->height_px, life->rgb};
    }
    frame_free(&frame);
    return is_painted;
}

bool lifegen_render(struct lifegen *life, struct lifegen_picture *picture, struct lifegen_error *error)
{
    if (!handle_check_loaded(life, error))
        return false;
    struct job job;
    struct camera_request request = plan_camera_request(&life->settings);
    struct renderer *renderer = NULL;
    if (job_open(&job, &life->settings, &life->start, &life->host, 0, error)) {
        job.plan.timeline = timeline_of_one_frame;
        struct scene scene = job_scene(&job);
        scene.start = life->universe;
        scene.title_font = &life->title_font;
        if (camera_plan(&job.plan.camera, &request, scene.start, scene.timeline, error))
            renderer = renderer_open(&job.look, &scene, error);
    }
    bool is_painted = renderer && paint(life, renderer, picture, error);
    renderer_free(renderer);
    if (!is_painted)
        handle_drop_font(life); /* it may be the cause */
    job_close(&job);
    return is_painted;
}

/* As a command would say it: from the start, skipping what has been stepped. */
static bool describe_save(const struct lifegen *life, const char *path, struct settings *settings,
                          struct lifegen_error *error)
{
    *settings = life->settings;
    int64_t stepped = life->universe->generation - life->start.generation;
    settings->start = min_int64(settings->start, COORDINATE_LIMIT + 1 - stepped) + stepped;
    settings->given[OPTION_START] = settings->start != 0;
    if (life->start.has_soup && settings->given[OPTION_RESOLUTION] && grid_is_bounded(&life->start.grid)) {
        /* The resolution may have been set after the soup took its size. */
        settings->given[OPTION_SIZE] = true;
        settings->size = (struct dimensions){life->start.grid.width, life->start.grid.height};
    }
    return settings_set(settings, OPTION_SAVE, path, error) && settings_check(settings, error);
}

bool lifegen_save(struct lifegen *life, const char *path, struct lifegen_error *error)
{
    struct settings *settings = handle_check_loaded(life, error) ? allocate(1, sizeof *settings, error) : NULL;
    if (!settings)
        return false;
    struct job *job = &life->job;
    bool is_saved = describe_save(life, path, settings, error) &&
                    job_open(job, settings, &life->start, &life->host, 0, error) && job_check_outputs(job, error) &&
                    (job->universe = universe_clone(life->universe, error)) && job_plan(job, error) &&
                    job_record(job, error);
    handle_end_work(life, is_saved, error);
    job_close(job);
    free(settings);
    return is_saved;
}
