/* Gives every colour that can appear in a run its index in the canvas. */
#pragma once

#include "render/frame.h"
#include "render/scheme.h"

enum { SHADE_COUNT = 256, LIVE_RAMPS = 6 };

/* Indexes by shade: from one colour at shade 0 to another at the last. */
struct ramp {
    uint8_t index[SHADE_COUNT];
};

struct palette_needs {
    bool margin, text, grid, curve;
    bool coverage, density; /* a pixel may show parts of cells, or whole blocks of them */
};

struct palette {
    const struct canvas *canvas;
    uint8_t tones[RULE_MAX_STATES];
    int tone_count;
    bool tones_are_indexes;
    uint8_t margin, grid;
    struct ramp text, curve; /* on the margin */
    /* For two tones, by step. The first is a plain blend, for coverage; the last follows the colormap, for density; a
     * zoom passes through those between. */
    uint8_t live[LIVE_RAMPS][DENSITY_STEPS + 1];
    uint8_t *nearest; /* for blending more tones: an index by coarse colour, found when first needed */
};

bool palette_build(struct palette *palette, struct canvas *canvas, const struct scheme *scheme,
                   struct palette_needs needs, struct lifegen_error *error);
void palette_free(struct palette *palette);

/* The nearest cell colour to each of `count` colours, as coarse_color gives them. */
void palette_match(struct palette *palette, const uint32_t *colors, uint8_t *indexes, int count);
