#include "job/plan.h"

#include <inttypes.h>

enum { DEFAULT_GENERATIONS = 300, DEFAULT_FPS = 30, LOOP_FPS = 15, SHORT_LOOP_FPS = 4, SHORT_PERIOD = 8 };

static bool fail_too_long(struct lifegen_error *error)
{
    return fail_input(error, "the run would pass generation %" PRId64 ", the last that can be counted; shorten it",
                      COORDINATE_LIMIT);
}

static bool ends_by_itself(const struct settings *settings)
{
    return settings->given[OPTION_UNTIL] || settings->given[OPTION_LOOP];
}

/* 0 if neither --frames nor --duration says. A loop's duration sets its speed instead. */
static int64_t requested_frames(const struct job *job)
{
    const struct settings *settings = job->settings;
    if (!settings->given[OPTION_DURATION] || settings->given[OPTION_LOOP])
        return settings->frames;
    int64_t divisor = 1000 * job->plan.fps.denominator;
    return max_int64(1, (settings->duration_ms * job->plan.fps.numerator + divisor / 2) / divisor);
}

static wide_int requested_generations(const struct job *job)
{
    const struct settings *settings = job->settings;
    const bool *given = settings->given;
    if (given[OPTION_GENERATIONS])
        return settings->generations;
    if (given[OPTION_FRAMES] || (given[OPTION_DURATION] && given[OPTION_STEP] && !given[OPTION_LOOP]))
        return (wide_int)(requested_frames(job) - 1) * settings->step.first;
    if (ends_by_itself(settings))
        return DEFAULT_CAP;
    int64_t rows = job->start->grid.height || settings->pattern ? job->start->grid.height : settings->size.height;
    if (job->start->rule->family == RULE_ELEMENTARY && rows)
        return rows - 1;
    bool is_animated = (job->needs & NEEDS_EVERY_FRAME) || job->output_count == 0 || given[OPTION_DURATION];
    return is_animated ? DEFAULT_GENERATIONS : 0;
}

static struct timeline even_timeline(const struct job *job, int64_t generations)
{
    const struct settings *settings = job->settings;
    int64_t step = settings->step.first;
    if (settings->given[OPTION_DURATION] && !settings->given[OPTION_STEP] && !settings->given[OPTION_LOOP])
        return (struct timeline){PACE_SPREAD, max_int64(requested_frames(job), generations ? 2 : 1), generations, 1, 1};
    return (struct timeline){PACE_STEADY, ceiling_divide(generations, step) + 1, generations, step, step};
}

static bool plan_growing(struct job *job, int64_t room, struct lifegen_error *error)
{
    struct timeline *timeline = &job->plan.timeline;
    struct step_range step = job->settings->step;
    int64_t frames = requested_frames(job);
    *timeline = (struct timeline){PACE_GROWING, frames ? frames : DEFAULT_GENERATIONS + 1, 0, step.first, step.last};
    for (int64_t frame = 1; frame < timeline->frames; frame++) {
        int64_t generations = timeline_step_before(timeline, frame);
        if (generations > room - timeline->generations)
            return fail_too_long(error);
        timeline->generations += generations;
    }
    return true;
}

bool plan_is_timeless(const struct job *job, unsigned needs)
{
    const struct settings *settings = job->settings;
    bool shows_the_run = settings->color_by != COLOR_BY_STATE || settings->view.mode == VIEW_FOLLOW ||
                         settings->given[OPTION_GRAPH] || settings->given[OPTION_CAMERA] ||
                         settings->given[OPTION_LOOP];
    return !(needs & NEEDS_EVERY_FRAME) && !((needs & NEEDS_PIXELS) && shows_the_run);
}

static bool check_frame_count(const struct job *job, struct lifegen_error *error)
{
    int64_t frames = job->plan.timeline.frames;
    return frames <= MAX_FRAMES || plan_is_timeless(job, job->needs) ||
           fail_input(error,
                      "the run would have %" PRId64 " frames, and the limit is %d; raise --step, or use --duration",
                      frames, MAX_FRAMES);
}

bool plan_length(struct job *job, struct lifegen_error *error)
{
    const struct settings *settings = job->settings;
    struct plan *plan = &job->plan;
    plan->fps = settings->given[OPTION_FPS] ? settings->fps : (struct fraction){DEFAULT_FPS, 1};
    if (settings->start > COORDINATE_LIMIT - job->start->generation)
        return fail_too_long(error);
    plan->first_generation = job->start->generation + settings->start;
    int64_t room = COORDINATE_LIMIT - plan->first_generation;
    if (settings->step.first != settings->step.last)
        return plan_growing(job, room, error);
    wide_int generations = requested_generations(job);
    if (generations > room)
        return fail_too_long(error);
    plan->timeline = even_timeline(job, (int64_t)generations);
    return ends_by_itself(settings) || check_frame_count(job, error);
}

struct camera_request plan_camera_request(const struct settings *settings)
{
    struct look look = settings_look(settings);
    struct rect area = settings->given[OPTION_RESOLUTION] ? renderer_board_area(&look) : (struct rect){0};
    return (struct camera_request){
        .aspect = rect_is_empty(area) ? 0 : (double)rect_width(area) / (double)rect_height(area),
        .mode = settings->given[OPTION_CAMERA] ? VIEW_KEYFRAMES : settings->view.mode,
        .fixed = settings->view.fixed,
        .pad = settings->given[OPTION_PAD] ? settings->pad : -1,
        .keyframes = settings->keyframes.items,
        .keyframe_count = settings->keyframes.count,
    };
}

bool plan_fits_view(const struct job *job)
{
    const bool *given = job->settings->given;
    if (given[OPTION_VIEW] || given[OPTION_CAMERA])
        return job->settings->view.mode == VIEW_FIT;
    return !grid_is_bounded(&job->start->grid);
}

static void begin_stage(struct job *job, const char *name, int64_t generations)
{
    job->stage = (struct job_stage){name, job->universe->generation, generations, 0, 0};
}

bool plan_step_to(struct job *job, int64_t generation, const char *stage, struct lifegen_error *error)
{
    /* The search for the fate may have come part of the way already. */
    if (job->ending && job->ending->generation > job->universe->generation && job->ending->generation <= generation) {
        universe_free(job->universe);
        job->universe = job->ending;
        job->ending = NULL;
    }
    begin_stage(job, stage, generation - job->universe->generation);
    return job->stage.generations == 0 || universe_step(job->universe, job->stage.generations, error);
}

static bool plan_settling(struct job *job, struct lifegen_error *error)
{
    struct plan *plan = &job->plan;
    int64_t cap = plan->timeline.generations;
    begin_stage(job, "settling", cap);
    plan->has_fate = fate_find_ending(job->universe, cap, &plan->fate, &job->ending, error);
    if (plan->has_fate && plan->fate.kind != FATE_UNSETTLED)
        plan->timeline =
            even_timeline(job, min_int64(cap, plan->fate.settled_at - plan->first_generation + plan->fate.period));
    return plan->has_fate;
}

static bool choose_loop_rate(struct job *job, struct lifegen_error *error)
{
    enum { LARGEST_TERM = 1000000, FASTEST_FPS = 1000 };
    const struct settings *settings = job->settings;
    struct plan *plan = &job->plan;
    if (!settings->given[OPTION_DURATION]) {
        if (!settings->given[OPTION_FPS])
            plan->fps = (struct fraction){plan->loop.period <= SHORT_PERIOD ? SHORT_LOOP_FPS : LOOP_FPS, 1};
        return true;
    }
    int64_t frames = min_int64(plan->timeline.frames, MAX_FRAMES);
    int64_t divisor = greatest_common_divisor(1000 * frames, settings->duration_ms);
    plan->fps = (struct fraction){1000 * frames / divisor, settings->duration_ms / divisor};
    return (plan->fps.numerator <= min_int64(LARGEST_TERM, FASTEST_FPS * plan->fps.denominator) &&
            plan->fps.denominator <= LARGEST_TERM) ||
           fail_input(error, "the loop's %" PRId64 " frames do not suit that --duration; set --fps or --step instead",
                      plan->timeline.frames);
}

static bool plan_loop(struct job *job, struct lifegen_error *error)
{
    struct plan *plan = &job->plan;
    struct camera_request request = plan_camera_request(job->settings);
    int64_t cap = plan->timeline.generations, step = job->settings->step.first;
    begin_stage(job, "finding the loop", cap);
    if (!loop_find(job->universe, cap, step, &request, &plan->loop, &plan->camera, error))
        return false;
    plan->has_fate = true;
    plan->fate = plan->loop.fate;
    plan->first_generation = plan->loop.first_generation;
    plan->timeline = even_timeline(job, plan->loop.generations - step);
    /* A generation in the title would jump at the seam. */
    snprintf(job->loop_title, sizeof job->loop_title, "{name}, period %" PRId64, plan->loop.period);
    if (job->look.title && !job->settings->given[OPTION_TITLE])
        job->look.title = job->loop_title;
    return check_frame_count(job, error) && choose_loop_rate(job, error) &&
           plan_step_to(job, plan->first_generation, "skipping", error);
}

static bool paints_frames(const struct job *job)
{
    bool paints = job->output_count == 0 && (job->needs & NEEDS_PIXELS);
    for (size_t i = 0; i < job->output_count; i++) {
        unsigned needs = job->outputs[i].type->needs;
        paints |= (needs & NEEDS_PIXELS) && !plan_is_timeless(job, needs);
    }
    return paints;
}

bool job_plan(struct job *job, struct lifegen_error *error)
{
    const struct settings *settings = job->settings;
    struct plan *plan = &job->plan;
    if (!job->universe)
        job->universe = start_universe(job->start, (enum engine)settings->engine, job->host, error);
    if (!job->universe || !plan_step_to(job, plan->first_generation, "skipping", error))
        return false;
    if (settings->given[OPTION_LOOP])
        return plan_loop(job, error);
    if ((settings->given[OPTION_UNTIL] && !plan_settling(job, error)) || !check_frame_count(job, error))
        return false;
    struct camera_request request = plan_camera_request(settings);
    begin_stage(job, "framing", plan->timeline.generations);
    return !paints_frames(job) || camera_plan(&plan->camera, &request, job->universe, &plan->timeline, error);
}

struct scene job_scene(const struct job *job)
{
    return (struct scene){
        .start = job->universe,
        .timeline = &job->plan.timeline,
        .camera = &job->plan.camera,
        .loop_generations = job->plan.loop.generations,
        .name = job->start->name,
        .seed = job->seed_text,
    };
}
