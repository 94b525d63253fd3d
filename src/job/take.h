/* One pass over a job's frames, into some of its outputs. Nothing is in place until its recorder is committed. */
#pragma once

#include "job/job.h"
#include "sink/recorder.h"

/* The caller sets the first group, and may run the take again with another look or quality. */
struct take {
    struct job *job;
    struct job_output *outputs[MAX_TEXTS];
    size_t count;
    struct scene scene;
    struct look look;
    enum quality quality;
    bool is_held_back; /* it may be discarded, so a stream must not see it early */

    struct destination destinations[MAX_TEXTS];
    struct recording recording;
    struct renderer *renderer;
    struct recorder *recorder;
};

struct recording take_recording(const struct job *job, const struct canvas *canvas);

/* The enum sink_needs of all its outputs. */
unsigned take_needs(const struct take *take);

/* Steps scene.start to the last frame, and leaves each output's size in it. */
bool take_run(struct take *take, struct lifegen_error *error);

/* Says whether the take could run, without running it. */
bool take_check(struct take *take, struct lifegen_error *error);

/* Discards what was not committed. */
void take_close(struct take *take);
