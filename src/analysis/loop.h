/* The stretch of a run that can repeat without a seam. */
#pragma once

#include "analysis/camera.h"
#include "analysis/fate.h"

struct loop {
    struct fate fate;
    int64_t first_generation; /* for a gun, late enough that its stream has crossed the view */
    int64_t period;           /* of the picture */
    int64_t generations;      /* the least common multiple of the period and the step */
};

/* Finds the loop within `cap` generations of `start`, and plans a camera for its generations / step frames, gliding
 * with a ship. Fails as bad input, with the reason, where there is none. */
bool loop_find(struct universe *start, int64_t cap, int64_t step, const struct camera_request *request,
               struct loop *loop, struct camera *camera, struct lifegen_error *error);
