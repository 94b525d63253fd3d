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

enum { TAP_COUNT = 3, TAP_TOTAL = 256, SHADE_SLACK = 128 };

struct shade_ops {
    void (*expose)(const float *populations, struct exposure exposure, uint8_t *shades, size_t count);
    /* Turns 1 into 255. */
    void (*saturate)(uint8_t *states, size_t count);
    /* From `from` at shade 0 to `to` at 255. It may work in place. */
    void (*tint)(const uint8_t *shades, uint8_t from, uint8_t to, uint8_t *values, size_t count);
    /* Each of `coarse` stands for two of `shades`. The share is out of TAP_TOTAL. */
    void (*fade)(uint8_t *shades, const uint8_t *coarse, int share, size_t count);
    /* The weights add up to TAP_TOTAL. */
    void (*mix_rows)(const uint8_t *const rows[TAP_COUNT], const uint16_t weights[TAP_COUNT], uint16_t *mixed,
                     size_t count);
};

DECLARE_VARIANTS(struct shade_ops, shade_ops);
