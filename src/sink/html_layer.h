/* One part of a page's picture, the board or the graph, recorded as what changed since the frame before. */
#pragma once

#include "base/buffer.h"
#include "render/frame.h"
#include "sink/html_habits.h"

/* Along one axis, block k covers the pixels from k * run_px - shift_px, counted from the layer's edge. */
struct html_axis {
    int run_px, shift_px, count;
};

/* The caller sets the first two and zeroes the rest. */
struct html_layer {
    enum band_role band;
    struct rect area;
    struct html_axis across, down;
    uint8_t *blocks;  /* a palette index each, as the player now has them */
    uint8_t *live;    /* whether each shows a live cell */
    uint8_t *changes; /* room for one row */
    size_t capacity;  /* of `blocks`, whose storage those two share */
    struct html_habits *habits;
    uint64_t blocks_recorded; /* the player's work since the layer last forgot */
    int index_bits; /* 1, 2, 4 or 8: enough for every index so far, which may be far fewer than the palette has */
};

/* Makes the next record one that needs none before it. Call it before the first. */
bool html_layer_forget(struct html_layer *layer, struct lifegen_error *error);

/* Appends a line of numbers: whether to clear the layer first, whether its blocks have habits, the bits an index, both
 * axes, and a rectangle of blocks. Then, for each row of that rectangle, what to add to each index beyond its habit,
 * packed from the low bits up. */
bool html_layer_record(struct html_layer *layer, const struct frame *frame, struct buffer *record,
                       struct lifegen_error *error);

void html_layer_free(struct html_layer *layer);
