/* The colour of each block of cells. Fuller blocks are brighter, on a curve that keeps sparse cells visible. */
#pragma once

#include "base/buffer.h"
#include "kernel/translate.h"
#include "render/scheme.h"
#include "render/shade_simd.h"
#include "render/source.h"

/* With two tones, one plane: the shade between them. With more, three: red, green and blue. */
enum { MOSAIC_MAX_PLANES = 3, MOSAIC_MAX_TONED_LEVEL = 4 };

struct mosaic {
    const struct scheme *scheme;
    double usual_density; /* of the run; fixed, so that the exposure does not flicker */
    int plane_count;
    const struct shade_ops *ops;
    const struct translate_ops *tables;

    /* The blocks that were read last. Row y of plane p starts at (y * plane_count + p) * stride. */
    struct rect blocks;
    uint8_t *shades;
    size_t stride;

    struct buffer shade_room, cell_room;
};

struct mosaic mosaic_for(const struct scheme *scheme, double usual_density, enum cpu_level cpu);
void mosaic_free(struct mosaic *mosaic);

/* With `toned`, up to MOSAIC_MAX_TONED_LEVEL, every cell is read for its colour. Without, only the blocks' populations
 * are, and the cost follows the blocks. */
bool mosaic_read(struct mosaic *mosaic, struct source source, struct rect blocks, int level, bool toned,
                 struct lifegen_error *error);

/* Blends in a share of the next level up, which must cover it and start at the same left edge. */
void mosaic_fade(struct mosaic *mosaic, const struct mosaic *coarser, double share);

static inline uint8_t *mosaic_row(const struct mosaic *mosaic, int64_t y, int plane)
{
    return mosaic->shades + ((size_t)(y - mosaic->blocks.top) * mosaic->plane_count + plane) * mosaic->stride;
}
