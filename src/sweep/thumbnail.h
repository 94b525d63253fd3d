/* A small picture of a job's last frame, as text that the journal and the gallery can hold as it is:
 * WIDTH,HEIGHT,COLOURS,PIXELS. docs/sweeps.md gives the details, and gallery.js reads it too. */
#pragma once

#include "render/frame.h"

enum { THUMBNAIL_MAX_SIDE_PX = 512 };

struct thumbnail {
    int width_px, height_px;
    struct color colors[PALETTE_MAX_COLORS];
    int color_count;
    const char *pixels; /* within the text */
};

void thumbnail_append(struct buffer *buffer, const struct frame *frame);

/* False for an empty text, or a damaged one. */
bool thumbnail_parse(const char *text, struct thumbnail *thumbnail);

/* A colour's index for each pixel, in row order. Damage gives wrong pixels, but never an index without a colour. */
void thumbnail_unpack(const struct thumbnail *thumbnail, uint8_t *indexes);
