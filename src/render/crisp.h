/* Paints cells that are a whole number of pixels: each row of cells once, in pure colours. */
#pragma once

#include "base/buffer.h"
#include "render/easel.h"
#include "render/projection.h"
#include "render/source.h"

bool crisp_paint(struct source source, const struct projection *projection, struct buffer *scratch, struct easel *easel,
                 struct lifegen_error *error);
