/* Keeps a history of the cells that the camera shows, or soon will. */
#pragma once

#include "analysis/history.h"
#include "render/layout.h"
#include "render/renderer.h"

struct tracker {
    struct history *history;
    const struct layout *layout;
    const struct camera *camera;
    const struct timeline *timeline;
    double cell_budget; /* for a window larger than the view needs */
    bool has_given_notice;
};

/* Leaves the history ready for the first frame; for a loop, as if that had been playing for long. */
bool tracker_start(struct tracker *tracker, enum history_kind kind, const struct scene *scene,
                   const struct layout *layout, struct lifegen_error *error);

/* Steps the universe to a frame from the one before. Where the view is too wide to follow, the history is empty. */
bool tracker_advance(struct tracker *tracker, struct universe *universe, int64_t frame, struct lifegen_error *error);

/* Takes a zeroed tracker too. */
void tracker_free(struct tracker *tracker);
