/* What the planners of camera.c share. */
#pragma once

#include "analysis/camera.h"

/* How a camera moves. Each kind extends this struct, in one allocation. */
struct camera_path {
    struct view (*view)(const struct camera *camera, int64_t frame);
};

/* The cells that hold the body throughout the run, without room around them; empty if nothing lives. */
bool fit_find(struct universe *start, const struct timeline *timeline, struct rect *fit, struct lifegen_error *error);

bool follow_plan(struct camera *camera, const struct camera_request *request, struct universe *start,
                 const struct timeline *timeline, struct lifegen_error *error);

bool keyframes_plan(struct camera *camera, const struct camera_request *request, const struct universe *start,
                    const struct timeline *timeline, struct lifegen_error *error);

/* A view of a body: with room around it, and inside the grid. */
struct rect framed_view(struct rect body, const struct camera_request *request, const struct grid *grid);

/* The whole cells that a view touches. */
struct rect view_cells(struct view view);

/* The generations from one frame to a later one; to the nearest, where they are spread over the frames. */
int64_t generations_between(const struct timeline *timeline, int64_t from, int64_t to);

/* The frame to look at after this one, in a survey of about `looks`. The last is always among them. */
int64_t survey_next_frame(const struct timeline *timeline, int64_t frame, int looks);
