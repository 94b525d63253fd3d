#include "render/palette.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "render/colormap.h"
#include "render/shade_simd.h"

enum {
    MAX_CELL_COLORS = 224,
    TEXT_STEPS = 12, /* with two tones, the margin and a grid, that makes 16 colours: four bits a pixel */
    CURVE_STEPS = 12,
    UNKNOWN_INDEX = PALETTE_MAX_COLORS,
};

static uint8_t add_color(struct canvas *canvas, struct color color)
{
    int index = 0;
    while (index < canvas->color_count && memcmp(&canvas->colors[index], &color, sizeof color) != 0)
        index++;
    if (index == canvas->color_count)
        canvas->colors[canvas->color_count++] = color;
    return index;
}

/* Each step takes the shades that are nearest to it. */
static void add_ramp(struct canvas *canvas, struct ramp *ramp, struct color from, struct color to, int steps)
{
    for (int step = 0; step <= steps; step++) {
        int first = step ? (int)ceiling_divide((2 * step - 1) * (SHADE_COUNT - 1), 2 * steps) : 0;
        memset(ramp->index + first, add_color(canvas, color_mix(from, to, (double)step / steps)), SHADE_COUNT - first);
    }
}

static void add_live_ramps(struct palette *palette, struct canvas *canvas, const struct scheme *scheme,
                           struct palette_needs needs)
{
    for (int ramp = needs.coverage ? 0 : LIVE_RAMPS - 1; ramp < (needs.density ? LIVE_RAMPS : 1); ramp++) {
        for (int step = 0; step <= DENSITY_STEPS; step++) {
            struct color plain = color_mix(scheme->tones[0], scheme->tones[1], (double)step / DENSITY_STEPS);
            palette->live[ramp][step] =
                add_color(canvas, color_mix(plain, scheme->densities[step], (double)ramp / (LIVE_RAMPS - 1)));
        }
    }
}

/* With too many tones, neighbours among the later ones share a colour. */
static void add_tones(struct palette *palette, struct canvas *canvas, const struct scheme *scheme)
{
    int first_shared = 2 * MAX_CELL_COLORS - scheme->tone_count;
    palette->tone_count = scheme->tone_count;
    palette->tones_are_indexes = true;
    for (int tone = 0; tone < scheme->tone_count; tone++) {
        bool shares = tone > first_shared && (tone - first_shared) % 2;
        palette->tones[tone] = shares ? palette->tones[tone - 1] : add_color(canvas, scheme->tones[tone]);
        palette->tones_are_indexes &= palette->tones[tone] == tone;
        canvas->is_live[palette->tones[tone]] |= scheme->is_live[tone];
    }
}

static void add_blend(struct canvas *canvas, struct color from, struct color to, int steps)
{
    for (int step = 1; step < steps && canvas->color_count < MAX_CELL_COLORS; step++)
        add_color(canvas, color_mix(from, to, (double)step / steps));
}

/* Most blended pixels are part empty, so those blends come first; pairs of live tones get the room that is left. */
static void add_blends(struct canvas *canvas, const struct scheme *scheme)
{
    int tones = canvas->color_count;
    struct color ground = canvas->colors[0];
    add_blend(canvas, ground, scheme->live, 16);
    int steps = min_int(16, 1 + (MAX_CELL_COLORS - canvas->color_count) / tones);
    for (int tone = 1; tone < tones; tone++)
        add_blend(canvas, ground, canvas->colors[tone], steps);

    steps = min_int(8, 1 + (MAX_CELL_COLORS - canvas->color_count) / max_int(1, (tones - 1) * (tones - 2) / 2));
    for (int first = 1; steps > 1 && first < tones; first++) {
        for (int second = first + 1; second < tones; second++)
            add_blend(canvas, canvas->colors[first], canvas->colors[second], steps);
    }
}

bool palette_build(struct palette *palette, struct canvas *canvas, const struct scheme *scheme,
                   struct palette_needs needs, struct lifegen_error *error)
{
    *palette = (struct palette){.canvas = canvas};
    canvas->margin_color = scheme->margin;
    canvas->text_color = scheme->text;
    add_tones(palette, canvas, scheme);
    if (scheme->tone_count == 2) {
        add_live_ramps(palette, canvas, scheme, needs);
    } else if (needs.coverage || needs.density) {
        palette->nearest = allocate(1 << 3 * COARSE_BITS, 1, error);
        if (!palette->nearest)
            return false;
        memset(palette->nearest, UNKNOWN_INDEX, 1 << 3 * COARSE_BITS);
        add_blends(canvas, scheme);
        /* A pixel of one tone keeps its exact colour, however close a blend is. */
        for (int index = canvas->color_count - 1; index >= 0; index--) {
            struct color color = canvas->colors[index];
            palette->nearest[coarse_color(color.red, color.green, color.blue)] = index;
        }
    }
    canvas->cell_color_count = canvas->color_count;

    if (needs.margin)
        palette->margin = add_color(canvas, scheme->margin);
    if (needs.grid)
        palette->grid = add_color(canvas, scheme->grid);
    if (needs.text)
        add_ramp(canvas, &palette->text, scheme->margin, scheme->text, TEXT_STEPS);
    if (needs.curve)
        add_ramp(canvas, &palette->curve, scheme->margin, scheme->curve, CURVE_STEPS);
    return true;
}

void palette_free(struct palette *palette)
{
    free(palette->nearest);
}

/* The middle of a coarse colour's channel, counted from the last. */
static int channel_middle(uint32_t coarse, int channel)
{
    int level = (int)(coarse >> channel * COARSE_BITS) & ((1 << COARSE_BITS) - 1);
    return (2 * level + 1) << (7 - COARSE_BITS);
}

static int search_nearest(const struct palette *palette, uint32_t coarse)
{
    int best = 0;
    int best_distance = INT_MAX;
    for (int index = 0; index < palette->canvas->cell_color_count; index++) {
        struct color color = palette->canvas->colors[index];
        int by_red = channel_middle(coarse, 2) - color.red;
        int by_green = channel_middle(coarse, 1) - color.green;
        int by_blue = channel_middle(coarse, 0) - color.blue;
        int distance = 2 * by_red * by_red + 4 * by_green * by_green + by_blue * by_blue;
        if (distance < best_distance) {
            best_distance = distance;
            best = index;
        }
    }
    return best;
}

/* After the first rows nearly every colour is known, so all are looked up without a test and the rest found later. */
void palette_match(struct palette *palette, const uint32_t *colors, uint8_t *indexes, int count)
{
    uint8_t *nearest = palette->nearest, *end = indexes + count;
#pragma GCC unroll 8
    for (int x = 0; x < count; x++)
        indexes[x] = nearest[colors[x]];
    for (uint8_t *index = indexes; (index = memchr(index, UNKNOWN_INDEX, (size_t)(end - index)));) {
        uint32_t color = colors[index - indexes];
        if (nearest[color] == UNKNOWN_INDEX)
            nearest[color] = search_nearest(palette, color);
        *index = nearest[color];
    }
}
