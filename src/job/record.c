/* Shares a job's outputs out among takes, runs them, and puts the files in place together.
 *
 * An output must come out the same whatever else the run saves, or its stored command would not make it again. So an
 * animation under --max-size has a take of its own, and stills have one that sees the last generation alone. */
#include "base/memory.h"
#include "job/budget.h"
#include "job/plan.h"

enum { FRAMES_TAKE, LAST_GENERATION_TAKE, FIRST_BUDGETED_TAKE };

static bool has_budget(const struct job *job, const struct job_output *output)
{
    return job->settings->given[OPTION_MAX_SIZE] && (output->type->uses & USES_TIMING);
}

static void share_outputs(struct job *job)
{
    job->take_count = FIRST_BUDGETED_TAKE;
    for (size_t i = 0; i < job->output_count; i++) {
        struct job_output *output = &job->outputs[i];
        size_t shared = plan_is_timeless(job, output->type->needs) ? LAST_GENERATION_TAKE : FRAMES_TAKE;
        struct take *take = &job->takes[has_budget(job, output) ? job->take_count++ : shared];
        take->job = job;
        take->scene = job_scene(job);
        take->look = job->look;
        take->quality = (enum quality)job->settings->quality;
        take->outputs[take->count++] = output;
    }
}

/* Beside an animation, a still keeps its view; on its own, it is framed for the generation that it shows. */
static bool aim_at_one_frame(struct take *take, struct lifegen_error *error)
{
    struct job *job = take->job;
    struct camera *camera = &job->still_camera;
    struct camera_request request = plan_camera_request(job->settings);
    if (plan_fits_view(job) && !rect_is_empty(job->plan.camera.home))
        request = (struct camera_request){.mode = VIEW_FIXED, .fixed = job->plan.camera.home, .pad = -1};
    take->scene.timeline = &timeline_of_one_frame;
    take->scene.start = job->universe;
    take->scene.camera = camera;
    camera_free(camera);
    return !(take_needs(take) & NEEDS_PIXELS) ||
           camera_plan(camera, &request, job->universe, &timeline_of_one_frame, error);
}

static bool run_takes(struct job *job, struct lifegen_error *error)
{
    struct take *frames = &job->takes[FRAMES_TAKE], *last = &job->takes[LAST_GENERATION_TAKE];
    int64_t generations = job->plan.timeline.generations;
    /* A still that cannot be saved should say so before the run, not after it. */
    if (last->count && generations > 0 && !plan_fits_view(job) &&
        !(aim_at_one_frame(last, error) && take_check(last, error)))
        return false;
    for (size_t i = FIRST_BUDGETED_TAKE; i < job->take_count; i++)
        if (!budget_run(&job->takes[i], (uint64_t)job->settings->max_size_bytes, error))
            return false;
    take_close(last);
    return (!frames->count || take_run(frames, error)) &&
           plan_step_to(job, job->plan.first_generation + generations, "running", error) &&
           (!last->count || (aim_at_one_frame(last, error) && take_run(last, error))) &&
           host_poll(job->host, job->universe->generation, error);
}

bool job_prepare(struct job *job, struct lifegen_error *error)
{
    job->takes = allocate(FIRST_BUDGETED_TAKE + job->output_count, sizeof *job->takes, error);
    if (!job->takes)
        return false;
    share_outputs(job);
    return run_takes(job, error);
}

bool job_commit(struct job *job, struct lifegen_error *error)
{
    struct recorder *recorders[FIRST_BUDGETED_TAKE + MAX_TEXTS] = {0};
    size_t count = 0;
    for (size_t i = 0; i < job->take_count; i++)
        if (job->takes[i].recorder)
            recorders[count++] = job->takes[i].recorder;
    return recorder_commit_together(recorders, count, error);
}

bool job_record(struct job *job, struct lifegen_error *error)
{
    return job_prepare(job, error) && job_commit(job, error);
}
