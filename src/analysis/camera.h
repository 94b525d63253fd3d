/* Which part of the universe each frame shows. */
#pragma once

#include "analysis/timeline.h"
#include "universe/universe.h"

/* Cells to show, centred in the picture and as large as fits; a height of 0 leaves the width to decide.
 * `left` and `top` count from the anchor, since a double cannot tell far cells apart. */
struct view {
    int64_t anchor_x, anchor_y;
    double left, top, width, height;
};

enum view_mode {
    VIEW_DEFAULT, /* the whole board, or a fit where there is none */
    VIEW_FIT,
    VIEW_FOLLOW,
    VIEW_FIXED,
    VIEW_KEYFRAMES,
};

struct keyframe {
    bool at_percent;
    double percent; /* of the frames */
    int64_t generation;
    int64_t x, y; /* the view's centre */
    double width;
};

struct camera_request {
    enum view_mode mode;
    struct rect fixed;
    int64_t pad;   /* cells around a fitted view; negative to choose */
    double aspect; /* width over height of the pixels for cells; 0 where the picture takes the view's shape */
    const struct keyframe *keyframes;
    size_t keyframe_count;
};

struct camera {
    struct rect home;  /* the cells that the picture is sized for; for a camera at rest, exactly its view */
    struct rect reach; /* holds every view */
    bool pans, zooms;
    struct camera_path *path;
};

/* Where the plan needs the future, it runs a clone of `start`. Memory does not grow with the frames. */
bool camera_plan(struct camera *camera, const struct camera_request *request, struct universe *start,
                 const struct timeline *timeline, struct lifegen_error *error);

/* A camera that starts at `first` and has moved by (dx, dy) after `frames` frames. */
bool camera_glide(struct camera *camera, struct rect first, int64_t dx, int64_t dy, int64_t frames,
                  struct lifegen_error *error);

struct view camera_view(const struct camera *camera, int64_t frame);

/* Takes a zeroed camera too. */
void camera_free(struct camera *camera);
