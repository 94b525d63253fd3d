/* A picture as palette indexes, in horizontal bands. Equal rows share storage, so a picture of 8-pixel cells is
 * painted once in 8 rows, and a sink can work once a distinct row. */
#pragma once

#include "base/color.h"
#include "universe/universe.h"

enum {
    PALETTE_MAX_COLORS = 255, /* the next index is free for transparency */
    FRAME_ROW_SLACK = 64,     /* bytes after each row that may be read, or overwritten while painting it */
    FRAME_TITLE_BYTES = 1024,
};

enum band_role { BAND_TITLE, BAND_BOARD, BAND_FOOTER, BAND_COUNT };

/* What every frame of a run shares. */
struct canvas {
    int width_px, height_px;
    struct rect board;                       /* the pixels that show cells */
    struct color colors[PALETTE_MAX_COLORS]; /* only those that can appear: two for a bare two-state run */
    int color_count;
    int cell_color_count;             /* the cells' tones and their blends, which come first */
    bool is_live[PALETTE_MAX_COLORS]; /* roughly: whether a cell of that colour counts for its neighbours */
    struct color margin_color, text_color;
    int cell_px; /* the side of a cell, or 0 where that is no fixed whole number */
    bool pans;   /* the view moves, by any number of pixels */
    bool has_grid;
    bool has_graph;        /* in the footer, which is otherwise plain margin */
    int max_distinct_rows; /* in one frame */
};

/* Whole rows of the frame. A band may have none. */
struct band {
    int top_px, height_px;
    /* Each row is one colour from origin_px + k * run_px for run_px pixels, for every k, negative too.
     * A run_px of 1 promises nothing. In a board of whole-pixel cells and no grid, a cell starts at origin_px. */
    int origin_px, run_px;
    struct rect changed; /* frame pixels; holds all that differ from the frame before, and the whole band at first */
};

struct frame {
    int64_t index;
    struct census census; /* always the generation; the rest as far as a sink needs it */

    /* The rest is set only if a sink needs pixels. */
    const struct canvas *canvas;
    const uint8_t **rows; /* height_px of them; the same pointer twice means the same pixels */
    struct band bands[BAND_COUNT];
    char title[FRAME_TITLE_BYTES];

    uint8_t *storage; /* max_distinct_rows rows, `stride` apart */
    size_t stride;
};

/* With no canvas, the frame holds no pixels. */
bool frame_init(struct frame *frame, const struct canvas *canvas, struct lifegen_error *error);
void frame_free(struct frame *frame);

/* Sets each band's `changed`. `previous` is NULL for the first frame. */
void frame_find_changes(struct frame *frame, const struct frame *previous);

/* Packed 24-bit RGB, with rows `stride` bytes apart. */
void frame_to_rgb(const struct frame *frame, uint8_t *rgb, size_t stride);
