/* Paints the frames of one run. */
#pragma once

#include "analysis/camera.h"
#include "render/font.h"
#include "render/frame.h"
#include "render/look.h"

/* What is to be shown. All of it but `start` outlives the renderer. */
struct scene {
    struct universe *start; /* the first frame; cloned where the picture needs the future */
    const struct timeline *timeline;
    const struct camera *camera;
    int64_t loop_generations; /* 0 unless the run loops: histories then warm up, so that the seam is invisible */
    const char *name;         /* for the title */
    const char *seed;
    struct font **title_font; /* optional: keeps the font from one renderer to the next, for the caller to free */
};

struct renderer;

struct renderer *renderer_open(const struct look *look, const struct scene *scene, struct lifegen_error *error);
void renderer_free(struct renderer *renderer);

const struct canvas *renderer_canvas(const struct renderer *renderer);

/* Whether a frame depends on those before it. If not, the caller may step the universe itself and skip frames. */
bool renderer_keeps_history(const struct renderer *renderer);

/* Steps the universe from frame - 1 to `frame`, watching it on the way if the colouring needs that. */
bool renderer_advance(struct renderer *renderer, struct universe *universe, int64_t frame, struct lifegen_error *error);

/* Paints the universe as frame->index: the rows, the title, and the bands apart from `changed`. */
bool renderer_paint(struct renderer *renderer, struct universe *universe, struct frame *frame,
                    struct lifegen_error *error);

/* The pixels left for cells in a picture of look->width_px by look->height_px. */
struct rect renderer_board_area(const struct look *look);
