#include "job/take.h"

#include "job/stored_command.h"

struct recording take_recording(const struct job *job, const struct canvas *canvas)
{
    const struct settings *settings = job->settings;
    return (struct recording){
        .canvas = canvas,
        .rule = job->start->rule,
        .host = job->host,
        .name = job->start->name,
        .frames = job->plan.timeline.frames,
        .fps_numerator = (int)job->plan.fps.numerator,
        .fps_denominator = (int)job->plan.fps.denominator,
        .hold_ms = (int)settings->hold_ms,
        .plays = (int)settings->plays,
        .columns = (int)settings->columns,
        .quality = (enum quality)settings->quality,
    };
}

unsigned take_needs(const struct take *take)
{
    unsigned needs = 0;
    for (size_t i = 0; i < take->count; i++)
        needs |= take->outputs[i]->type->needs;
    return needs;
}

bool take_check(struct take *take, struct lifegen_error *error)
{
    take_close(take);
    if (take_needs(take) & NEEDS_PIXELS) {
        take->renderer = renderer_open(&take->look, &take->scene, error);
        if (!take->renderer)
            return false;
    }
    take->recording = take_recording(take->job, take->renderer ? renderer_canvas(take->renderer) : NULL);
    take->recording.frames = take->scene.timeline->frames;
    take->recording.quality = take->quality;
    for (size_t i = 0; i < take->count; i++) {
        take->destinations[i] = (struct destination){.type = take->outputs[i]->type, .path = take->outputs[i]->path};
        if (!recorder_check(&take->destinations[i], &take->recording, error))
            return false;
    }
    return true;
}

static bool open_recorder(struct take *take, struct lifegen_error *error)
{
    for (size_t i = 0; i < take->count; i++)
        if ((take->outputs[i]->type->needs & NEEDS_PIXELS) &&
            !stored_command_for(take->job, take->outputs[i], &take->destinations[i].provenance, error))
            return false;
    take->recorder = recorder_open(take->destinations, take->count, &take->recording, take->is_held_back, error);
    return take->recorder;
}

static bool record_frame(struct take *take, int64_t index, unsigned needs, struct lifegen_error *error)
{
    struct universe *universe = take->scene.start;
    struct frame *frame = recorder_next(take->recorder, error);
    if (!frame)
        return false;
    frame->index = index;
    frame->census = (struct census){.generation = universe->generation};
    bool is_counted = needs & NEEDS_CENSUS       ? universe_census(universe, &frame->census, error)
                      : needs & NEEDS_POPULATION ? universe_population(universe, &frame->census.population, error)
                                                 : true;
    return is_counted && (!take->renderer || renderer_paint(take->renderer, universe, frame, error)) &&
           recorder_submit(take->recorder, error);
}

static bool advance(struct take *take, int64_t index, struct lifegen_error *error)
{
    if (take->renderer)
        return renderer_advance(take->renderer, take->scene.start, index, error);
    return universe_step(take->scene.start, timeline_step_before(take->scene.timeline, index), error);
}

static bool record_frames(struct take *take, struct lifegen_error *error)
{
    struct universe *universe = take->scene.start;
    const struct timeline *timeline = take->scene.timeline;
    struct job_stage *stage = &take->job->stage;
    unsigned needs = take_needs(take);
    int64_t last = timeline->frames - 1;
    universe->planned_generation = universe->generation + timeline->generations;
    *stage = (struct job_stage){"rendering", universe->generation, timeline->generations, 0, 0};
    if (!(needs & NEEDS_EVERY_FRAME) && !(take->renderer && renderer_keeps_history(take->renderer)))
        return universe_step(universe, timeline->generations, error) && record_frame(take, last, needs, error);
    /* With a steady step, generations measure progress within a long frame too. */
    stage->frames = timeline->pace == PACE_STEADY ? 0 : timeline->frames;
    for (; stage->frame <= last; stage->frame++) {
        int64_t index = stage->frame;
        if (!host_poll(take->job->host, universe->generation, error) || (index > 0 && !advance(take, index, error)) ||
            (((needs & NEEDS_EVERY_FRAME) || index == last) && !record_frame(take, index, needs, error)))
            return false;
    }
    return true;
}

bool take_run(struct take *take, struct lifegen_error *error)
{
    if (!take_check(take, error) || !open_recorder(take, error) || !record_frames(take, error) ||
        !recorder_finish(take->recorder, take->scene.start, error))
        return false;
    for (size_t i = 0; i < take->count; i++)
        take->outputs[i]->size_bytes = recorder_size(take->recorder, i);
    return true;
}

void take_close(struct take *take)
{
    recorder_free(take->recorder);
    take->recorder = NULL;
    if (take->renderer)
        renderer_free(take->renderer);
    take->renderer = NULL;
    for (size_t i = 0; i < take->count; i++)
        provenance_free(&take->destinations[i].provenance);
}
