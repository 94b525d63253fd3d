/* Which generations a run shows. The first frame is the starting board, and the last is `generations` later. */
#pragma once

#include <stdint.h>

enum pace {
    PACE_STEADY,  /* first_step each frame; the last step may be shorter */
    PACE_GROWING, /* geometrically, from first_step to last_step */
    PACE_SPREAD,  /* evenly, skipping or repeating generations */
};

struct timeline {
    enum pace pace;
    int64_t frames;
    int64_t generations;
    int64_t first_step, last_step;
};

extern const struct timeline timeline_of_one_frame;

/* Generations between frame - 1 and `frame`: 0 for the first frame, and for a repeated one. */
int64_t timeline_step_before(const struct timeline *timeline, int64_t frame);
