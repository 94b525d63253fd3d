#include "analysis/timeline.h"

#include <math.h>

#include "base/number.h"

const struct timeline timeline_of_one_frame = {.frames = 1, .first_step = 1, .last_step = 1};

static int64_t growing_step(const struct timeline *timeline, int64_t frame)
{
    if (frame == 1)
        return timeline->first_step;
    if (frame == timeline->frames - 1)
        return timeline->last_step;
    double growth = (double)timeline->last_step / (double)timeline->first_step;
    return llround((double)timeline->first_step * pow(growth, (double)(frame - 1) / (double)(timeline->frames - 2)));
}

/* Skipped generations are rounded to the nearest; repeated ones each get an equal share of the frames. */
static int64_t spread_offset(const struct timeline *timeline, int64_t frame)
{
    if (timeline->generations < timeline->frames)
        return (int64_t)((wide_int)frame * (timeline->generations + 1) / timeline->frames);
    int64_t steps = timeline->frames - 1;
    return (int64_t)(((wide_int)frame * timeline->generations + steps / 2) / steps);
}

int64_t timeline_step_before(const struct timeline *timeline, int64_t frame)
{
    if (frame == 0)
        return 0;
    if (timeline->pace == PACE_GROWING)
        return growing_step(timeline, frame);
    if (timeline->pace == PACE_SPREAD)
        return spread_offset(timeline, frame) - spread_offset(timeline, frame - 1);
    return min_int64(timeline->first_step, timeline->generations - (frame - 1) * timeline->first_step);
}
