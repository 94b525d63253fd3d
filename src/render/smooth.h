/* Paints cells at any scale. A pixel is the mean of what it covers, so cells look even and a zoom does not shimmer. */
#pragma once

#include "render/easel.h"
#include "render/mosaic.h"
#include "render/projection.h"

struct smooth {
    struct mosaic fine, coarse;
    struct buffer room;
};

void smooth_free(struct smooth *smooth);

/* See mosaic_read for `toned`. */
bool smooth_paint(struct smooth *smooth, struct source source, const struct projection *projection, bool toned,
                  struct easel *easel, struct lifegen_error *error);
