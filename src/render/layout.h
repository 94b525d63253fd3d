/* How large a picture is, and where its parts lie. */
#pragma once

#include "analysis/camera.h"
#include "render/look.h"

enum { PICTURE_MAX_SIDE_PX = 65535, PICTURE_MAX_PIXELS = 1 << 28 };

struct layout {
    int width_px, height_px;
    struct rect title, board, graph; /* the first and last may be empty */
    int font_px;
    double scale; /* pixels a cell, unless the camera zooms */
    int cell_px;  /* the same where it is fixed and whole, else 0 */
};

bool layout_plan(struct layout *layout, const struct look *look, const struct camera *camera, const struct grid *grid,
                 struct lifegen_error *error);
