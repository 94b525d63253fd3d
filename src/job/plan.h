/* Which generations a job shows, how fast, and through what camera. */
#pragma once

#include "job/job.h"

/* What the settings alone say. Under --until and --loop that is the cap, and job_plan finds the rest. */
bool plan_length(struct job *job, struct lifegen_error *error);

/* Whether the run's last generation is all that a sink with these needs depends on. */
bool plan_is_timeless(const struct job *job, unsigned needs);

/* Whether the camera depends on the cells, not only on the options. */
bool plan_fits_view(const struct job *job);

struct camera_request plan_camera_request(const struct settings *settings);

/* Steps the job's universe to `generation`, as a stage of that name. */
bool plan_step_to(struct job *job, int64_t generation, const char *stage, struct lifegen_error *error);
