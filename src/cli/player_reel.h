/* The frames that the terminal player shows: a job's own, and as many after them as the user watches. */
#pragma once

#include "job/job.h"

struct reel {
    struct job *job;
    bool is_endless;
    struct look look;
    struct timeline timeline;
    struct camera later_camera; /* takes over from the job's when an endless pattern moves on */
    struct scene scene;
    struct universe *universe;
    int64_t index; /* within the timeline */
    struct renderer *renderer;
    struct frame frame;
};

/* Close it even on failure. Without colour, palette index 0 is the dead and no other is. */
bool reel_open(struct reel *reel, struct job *job, bool is_endless, bool has_color, struct lifegen_error *error);
void reel_close(struct reel *reel);

/* Sizes the picture for a window. It is reduced until it nearly fits, or with `close_up` only as far as it must be. */
bool reel_fit(struct reel *reel, int width_px, int height_px, bool close_up, struct lifegen_error *error);

static inline bool reel_has_ended(const struct reel *reel)
{
    return !reel->is_endless && reel->index == reel->timeline.frames - 1;
}

/* `*was_reframed` says that reel_fit must be called again before painting. */
bool reel_advance(struct reel *reel, bool *was_reframed, struct lifegen_error *error);

bool reel_paint(struct reel *reel, struct lifegen_error *error);
