#include "render/smooth.h"

#include <math.h>

enum { STRIP_ROWS = 128 };

/* The blocks that a pixel covers along one axis, counted from the projection's first. */
struct footprint {
    int first;
    uint16_t weights[TAP_COUNT];
};

/* What painting a row needs. */
struct brush {
    int width_px;
    const struct ramp *ramp;
    uint64_t *weights; /* for each pixel, in 16-bit lanes from the top down */
    uint32_t *firsts;
    uint16_t *mixed;
    uint8_t *planes[MOSAIC_MAX_PLANES];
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
    size_t width = rect_width(projection->area);
    size_t mixed_count = rect_width(blocks) + SHADE_SLACK;
    size_t pixel_bytes = sizeof *brush->weights + sizeof *brush->firsts + MOSAIC_MAX_PLANES;
    brush->weights = (uint64_t *)buffer_room(room, width * pixel_bytes + mixed_count * sizeof *brush->mixed);
    if (!brush->weights)
        return false;
    brush->width_px = (int)width;
    brush->firsts = (uint32_t *)(brush->weights + width);
    brush->mixed = (uint16_t *)(brush->firsts + width);
    for (int plane = 0; plane < MOSAIC_MAX_PLANES; plane++)
        brush->planes[plane] = (uint8_t *)(brush->mixed + mixed_count) + plane * width;
    memset(brush->mixed, 0, mixed_count * sizeof *brush->mixed);
    for (int x = 0; x < brush->width_px; x++) {
        struct footprint footprint = footprint_of(x, projection->skip_x, projection->block_px);
        brush->firsts[x] = footprint.first + (projection->blocks.left - blocks.left);
        brush->weights[x] = (uint64_t)footprint.weights[0] << 48 | (uint64_t)footprint.weights[1] << 32 |
                            (uint64_t)footprint.weights[2] << 16;
    }
    return true;
}

/* One multiplication is the whole weighted sum: it lands in the top lane, and no lane below can carry. */
static inline uint8_t weighted_sum(const uint16_t *shades, uint64_t weights)
{
    uint64_t lanes = shades[0] | (uint64_t)shades[1] << 16 | (uint64_t)shades[2] << 32 | (uint64_t)shades[3] << 48;
    return (lanes * weights + (UINT64_C(1) << 55)) >> 56;
}

/* Writes shades, or with a ramp their palette indexes. */
static void mix_across(const struct brush *brush, const struct ramp *ramp, uint8_t *pixels)
{
    const uint16_t *mixed = brush->mixed;
    const uint32_t *firsts = brush->firsts;
    const uint64_t *weights = brush->weights;
    size_t width = brush->width_px;
    if (ramp) {
#pragma GCC unroll 4
        for (size_t x = 0; x < width; x++)
            pixels[x] = ramp->index[weighted_sum(mixed + firsts[x], weights[x])];
    } else {
#pragma GCC unroll 4
        for (size_t x = 0; x < width; x++)
            pixels[x] = weighted_sum(mixed + firsts[x], weights[x]);
    }
}

static void paint_row(const struct mosaic *mosaic, const struct brush *brush, int64_t y, const uint16_t *weights,
                      struct palette *palette, uint8_t *pixels)
{
    for (int plane = 0; plane < mosaic->plane_count; plane++) {
        const uint8_t *rows[TAP_COUNT];
        for (int tap = 0; tap < TAP_COUNT; tap++)
            rows[tap] = mosaic_row(mosaic, min_int64(y + tap, mosaic->blocks.bottom - 1), plane);
        mosaic->ops->mix_rows(rows, weights, brush->mixed, rect_width(mosaic->blocks));
        if (mosaic->plane_count == 1)
            mix_across(brush, brush->ramp, pixels);
        else
            mix_across(brush, NULL, brush->planes[plane]);
    }
    if (mosaic->plane_count > 1)
        palette_match(palette, brush->planes, pixels, brush->width_px);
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
    struct brush brush;
    if (!prepare_brush(&brush, &smooth->room, projection, strip))
        return fail_memory(error);

    brush.ramp = &easel->palette->live[lround((projection->level ? 1 : projection->fade) * (LIVE_RAMPS - 1))];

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
