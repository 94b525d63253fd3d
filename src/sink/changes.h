#pragma once

#include "render/frame.h"

/* The one rectangle that an animation format redraws. A frame that changes nothing still needs a pixel. */
static inline struct rect area_to_redraw(const struct frame *frame)
{
    struct rect area = {0};
    for (int band = 0; band < BAND_COUNT; band++)
        area = rect_union(area, frame->bands[band].changed);
    return rect_is_empty(area) ? (struct rect){0, 0, 1, 1} : area;
}
