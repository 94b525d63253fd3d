#include "render/smooth.h"

#include <math.h>

#include "render/resample.h"

enum { STRIP_ROWS = 128 };

/* The blocks that a pixel covers along one axis, counted from the projection's first. */
struct footprint {
    int first;
    uint16_t weights[TAP_COUNT];
};

/* What painting a row needs. */
struct brush {
    int width_px;
    const struct resample_ops *ops;
    const uint8_t *ramp;
    struct tap_set *taps;
    uint32_t *colors;
    uint8_t *mixed, *planes[MOSAIC_MAX_PLANES];
};

void smooth_free(struct smooth *smooth)
{
    mosaic_free(&smooth->fine);
    mosaic_free(&smooth->coarse);
    buffer_free(&smooth->room);
}

static struct footprint footprint_of(int pixel, double skip, double block_px)
{
    double start = skip + pixel / block_px;
    struct footprint footprint = {.first = (int)start};
    int given = 0;
    for (int tap = 0; tap < TAP_COUNT; tap++) {
        double covered = (footprint.first + tap + 1 - start) * block_px;
        int so_far = covered < 1 ? (int)(covered * TAP_TOTAL + 0.5) : TAP_TOTAL;
        footprint.weights[tap] = so_far - given;
        given = so_far;
    }
    return footprint;
}

static bool prepare_brush(struct brush *brush, struct buffer *room, const struct projection *projection,
                          struct rect blocks)
{
    brush->width_px = (int)rect_width(projection->area);
    size_t set_count = ceiling_divide(brush->width_px, SET_PX), row_px = brush->width_px + SHADE_SLACK;
    size_t size = set_count * sizeof *brush->taps + row_px * (sizeof *brush->colors + MOSAIC_MAX_PLANES) +
                  rect_width(blocks) + SHADE_SLACK;
    brush->taps = (struct tap_set *)buffer_room(room, size);
    if (!brush->taps)
        return false;
    memset(brush->taps, 0, size);
    brush->colors = (uint32_t *)(brush->taps + set_count);
    for (int plane = 0; plane < MOSAIC_MAX_PLANES; plane++)
        brush->planes[plane] = (uint8_t *)(brush->colors + row_px) + plane * row_px;
    brush->mixed = brush->planes[MOSAIC_MAX_PLANES - 1] + row_px;
    for (int x = 0; x < brush->width_px; x++) {
        struct footprint footprint = footprint_of(x, projection->skip_x, projection->block_px);
        struct tap_set *set = &brush->taps[x / SET_PX];
        uint32_t first = footprint.first + (projection->blocks.left - blocks.left);
        uint32_t *span_first = &set->firsts[x % SET_PX / SPAN_PX];
        if (x % SPAN_PX == 0)
            *span_first = first;
        set->offsets[x % SET_PX] = first - *span_first;
        for (int tap = 0; tap < TAP_COUNT; tap++)
            set->weights[tap][x % SET_PX] = footprint.weights[tap];
    }
    return true;
}

static void paint_row(const struct mosaic *mosaic, const struct brush *brush, int64_t y, const uint16_t *weights,
                      struct palette *palette, uint8_t *pixels)
{
    uint8_t *const *planes = brush->planes;
    for (int plane = 0; plane < mosaic->plane_count; plane++) {
        const uint8_t *rows[TAP_COUNT];
        for (int tap = 0; tap < TAP_COUNT; tap++)
            rows[tap] = mosaic_row(mosaic, min_int64(y + tap, mosaic->blocks.bottom - 1), plane);
        brush->ops->mix_down(rows, weights, brush->mixed, rect_width(mosaic->blocks));
        brush->ops->mix_across(brush->mixed, brush->taps, planes[plane], brush->width_px);
    }
    if (mosaic->plane_count == 1) {
        mosaic->ops->tint(planes[0], 0, DENSITY_STEPS, planes[0], brush->width_px);
        mosaic->tables->translate(brush->ramp, DENSITY_STEPS + 1, planes[0], pixels, brush->width_px);
    } else {
        mosaic->ops->coarsen(planes[0], planes[1], planes[2], brush->colors, brush->width_px);
        palette_match(palette, brush->colors, pixels, brush->width_px);
    }
}

static bool read_strip(struct smooth *smooth, struct source source, const struct projection *projection,
                       struct rect blocks, bool toned, struct lifegen_error *error)
{
    if (!mosaic_read(&smooth->fine, source, blocks, projection->level, toned, error))
        return false;
    if (projection->fade == 0)
        return true;
    if (!mosaic_read(&smooth->coarse, source, blocks_of_cells(blocks, 1), projection->level + 1, toned, error))
        return false;
    mosaic_fade(&smooth->fine, &smooth->coarse, projection->fade);
    return true;
}

bool smooth_paint(struct smooth *smooth, struct source source, const struct projection *projection, bool toned,
                  struct easel *easel, struct lifegen_error *error)
{
    struct rect area = projection->area;
    struct rect strip = projection->blocks;
    strip.left -= floor_modulo(strip.left, 2);
    strip.bottom = strip.top;
    struct brush brush = {.ops = PICK_VARIANT(resample_ops, source.universe->host->cpu)};
    if (!prepare_brush(&brush, &smooth->room, projection, strip))
        return fail_memory(error);

    brush.ramp = easel->palette->live[lround((projection->level ? 1 : projection->fade) * (LIVE_RAMPS - 1))];

    uint8_t *row = NULL;
    struct footprint above = {0};
    for (int64_t y = area.top; y < area.bottom; y++) {
        struct footprint footprint = footprint_of((int)(y - area.top), projection->skip_y, projection->block_px);
        int64_t first = min_int64(projection->blocks.top + footprint.first, projection->blocks.bottom - 1);
        if (min_int64(first + TAP_COUNT, projection->blocks.bottom) > strip.bottom) {
            strip.top = first;
            strip.bottom = min_int64(first + STRIP_ROWS, projection->blocks.bottom);
            if (!read_strip(smooth, source, projection, strip, toned, error))
                return false;
        }
        if (!row || footprint.first != above.first ||
            memcmp(footprint.weights, above.weights, sizeof above.weights) != 0) {
            row = easel_take_row(easel);
            paint_row(&smooth->fine, &brush, first, footprint.weights, easel->palette, row + area.left);
        }
        easel_show_row(easel, row, (struct rect){area.left, y, area.right, y + 1});
        above = footprint;
    }
    return true;
}
