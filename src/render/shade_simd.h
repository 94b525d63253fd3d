/* The inner loops of shading. Each may read and write up to SHADE_SLACK items past `count`. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "base/variant.h"

/* From a population to a shade: a flattening rise from `least` at one cell to 255 at `full` cells. */
struct exposure {
    float least, full;
    float knee; /* the larger, the straighter */
};

enum { WHOLE_SHARE = 256, SHADE_SLACK = 128, COARSE_BITS = 6 };

/* A colour as one number, with COARSE_BITS a channel. */
static inline uint32_t coarse_color(uint8_t red, uint8_t green, uint8_t blue)
{
    unsigned dropped = 8 - COARSE_BITS;
    return (uint32_t)(red >> dropped << 2 * COARSE_BITS | green >> dropped << COARSE_BITS | blue >> dropped);
}

struct shade_ops {
    void (*expose)(const float *populations, struct exposure exposure, uint8_t *shades, size_t count);
    /* Turns 1 into 255. */
    void (*saturate)(uint8_t *states, size_t count);
    /* From `from` at shade 0 to `to` at 255. It may work in place. */
    void (*tint)(const uint8_t *shades, uint8_t from, uint8_t to, uint8_t *values, size_t count);
    /* Each of `coarse` stands for two of `shades`. The share is out of WHOLE_SHARE. */
    void (*fade)(uint8_t *shades, const uint8_t *coarse, int share, size_t count);
    void (*coarsen)(const uint8_t *red, const uint8_t *green, const uint8_t *blue, uint32_t *colors, size_t count);
};

DECLARE_VARIANTS(struct shade_ops, shade_ops);
