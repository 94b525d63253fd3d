/* A frame while it is painted: it hands out rows of the frame's storage. */
#pragma once

#include <string.h>

#include "render/palette.h"

struct easel {
    struct frame *frame;
    struct palette *palette;
    int rows_taken;
};

static inline uint8_t *easel_take_row(struct easel *easel)
{
    return easel->frame->storage + (size_t)easel->rows_taken++ * easel->frame->stride;
}

/* Shows the row at each height of `place`, with margin on both sides, painted over whatever spilled there. */
static inline void easel_show_row(struct easel *easel, uint8_t *row, struct rect place)
{
    const uint8_t **rows = easel->frame->rows;
    bool continues = place.top > 0 && rows[place.top - 1] == row;
    if (!continues) {
        memset(row, easel->palette->margin, place.left);
        memset(row + place.right, easel->palette->margin, easel->frame->canvas->width_px - place.right);
    }
    for (int64_t y = place.top; y < place.bottom; y++)
        rows[y] = row;
}
